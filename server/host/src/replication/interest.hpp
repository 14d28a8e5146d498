#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "replication/holding.hpp"
#include "replication/ranking.hpp"
#include "snapshot/row_delta.hpp"

namespace reprise {

/// Chooses the entities that one connection is brought up to date on, when not all fit its budget.
/// The rest stay as the last snapshot left them: stale, or not yet sent.
///
/// On each snapshot, an entity that is behind adds its priority to its claim. The largest claims
/// are met and start again from nothing, so every entity has its turn.
class Interest {
 public:
  /// What is remembered of one connection between snapshots.
  struct Backlog {
    struct Claim {
      std::uint32_t key = 0;
      double size = 0;
    };
    std::vector<Claim> claims;  ///< of the entities that the last snapshot left behind; keys rise
    std::vector<Vec3> viewpoints;
  };
  struct Request {
    Holding baseline;
    Holding previous;        ///< the last snapshot sent: on a lossy link, newer than the baseline
    const Capture& capture;  ///< of the simulation as it stands
    Seats seats;
    std::size_t fill_to = 0;   ///< the bytes that the payload may take
    std::size_t at_least = 0;  ///< the bytes that others get, whatever its own players cost
  };

  /// The simulation and the layout must outlive this.
  Interest(const Simulation& simulation, const StateLayout& layout);

  /// `rows` come as all that the connection may see. Holds back those that do not fit, and gives
  /// their number.
  std::size_t trim(const Request& request, Backlog& backlog, RowChoice& rows);

 private:
  static constexpr std::uint32_t no_change = UINT32_MAX;

  /// A row that is not the same in the baseline, the previous snapshot and the capture.
  struct Change {
    std::size_t row = 0;
    std::uint32_t table = 0;
    std::uint32_t subject = 0;
    std::uint32_t next = no_change;  ///< of the same subject
    bool behind = false;             ///< `previous` is not `current`
    const std::byte* baseline = nullptr;
    const std::byte* previous = nullptr;
    const std::byte* current = nullptr;
  };
  /// An entity, as one connection has it. Its rows are brought up to date together.
  struct Subject {
    double claim = 0;
    /// What it costs even to leave it as it is, until the client acknowledges that.
    std::ptrdiff_t repeat = 0;
    std::uint32_t first_change = no_change;
    bool behind = false;
    bool held = true;          ///< in the previous snapshot
    bool acknowledged = true;  ///< held in the baseline
    bool chosen = false;
  };
  struct Turn {
    bool deferred = false;
    double claim = 0;
    std::uint32_t subject = 0;

    bool operator<(const Turn& other) const;
  };
  struct Queue {
    std::vector<Turn> turns;  ///< a heap, since few of many are served
    std::ptrdiff_t spent = 0;
    bool served = false;

    void clear();
    void pop();
    bool affords(std::ptrdiff_t bytes, std::ptrdiff_t limit) const;
  };

  void survey(const Capture& capture);
  void compare(const Request& request, const RowChoice& visible);
  void note(Change change);
  std::ptrdiff_t line_up(const Request& request, Backlog& backlog);
  void admit(std::ptrdiff_t limit);
  void refresh(std::ptrdiff_t limit);
  std::size_t hold_back(const Capture& capture, Backlog& backlog, RowChoice& rows) const;
  std::ptrdiff_t cost(const Subject& subject);
  std::ptrdiff_t cost(std::size_t table, const std::byte* from, const std::byte* to);

  const StateLayout* layout_;
  std::size_t entities_;
  Ranking ranking_;
  std::uint64_t surveyed_ = 0;
  std::vector<std::uint32_t> subject_of_;  ///< for each row of the capture

  std::vector<Subject> subjects_;  ///< as in the table `Entity`, and then the match itself
  std::vector<Change> changes_;    ///< rows rise
  Queue arrivals_;
  Queue updates_;
  RowEncoder encoder_;
  std::vector<std::byte> scratch_;
};

}  // namespace reprise
