#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "replication/difference.hpp"

namespace reprise {

/// Chooses the entities that one connection is sent when they do not all fit its budget.
///
/// A client holds an entity whole and up to date, or not at all, so nothing that it shows is stale.
/// What stands still costs nothing once it is held, so scenery and scores stream in, nearest first,
/// and stay. What moves costs on every snapshot, so it is held out to a horizon, where the money
/// ends.
class Interest {
 public:
  struct Allowance {
    std::size_t steady = 0;   ///< what can be spent on every snapshot
    std::size_t fill_to = 0;  ///< up to what this one may be filled with newcomers
    std::size_t at_most = 0;  ///< what this one may grow to, sooner than take anything away
  };

  /// The simulation and the layout must outlive this.
  Interest(const Simulation& simulation, const StateLayout& layout);

  /// Strikes out of `rows` what does not fit, and says whether there was any. `capture` is of the
  /// simulation as it stands. `previous` is the last snapshot sent, which on a lossy link is newer
  /// than the baseline. `viewpoints` follow the seats' pawns, and stay while there are none.
  bool trim(Holding baseline, Holding previous, const Capture& capture, Seats seats,
            Allowance allowance, std::vector<Vec3>& viewpoints, RowChoice& rows);

 private:
  struct RowPlace {
    std::uint32_t table = 0;
    std::uint32_t index = 0;
  };
  struct Subject {
    std::uint32_t key = 0;
    SeatId owner = no_seat;
    bool placed = false;
    bool moves = false;
    Vec3 centre;
    Vec3 half_size;
    std::vector<RowPlace> rows;
  };
  struct Candidate {
    double distance = 0;
    std::size_t subject = 0;
    bool held = false;
    bool chosen = false;
    bool beyond_horizon = false;
  };

  void survey(const Capture& capture);
  void place(Subject& subject) const;
  void rank(Holding previous, Seats seats, std::vector<Vec3>& viewpoints);
  std::size_t cost(const Subject& subject, Holding baseline, Holding wanted, Seats seats);

  const Simulation* simulation_;
  const StateLayout* layout_;
  std::size_t entities_;
  std::uint64_t surveyed_ = 0;
  std::vector<Subject> subjects_;
  std::vector<Candidate> candidates_;
  RowEncoder encoder_;
  std::vector<std::byte> scratch_;
};

}  // namespace reprise
