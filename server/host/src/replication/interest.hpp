#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "replication/backlog.hpp"
#include "replication/drafts.hpp"

namespace reprise {

/// Chooses the entities that one connection is brought up to date on, when not all fit its budget.
/// The rest stay as the last snapshot left them: stale, or not yet sent. Its work grows with what
/// changes, and not with the size of the world.
///
/// On each snapshot, an entity that is behind adds its priority to its claim. The largest claims
/// are met and start again from nothing, so every entity has its turn.
class Interest {
 public:
  struct Request {
    std::uint64_t baseline = 0;  ///< a capture's number; 0 for none
    Holding previous;            ///< what the backlog last followed
    Holding current;             ///< of the simulation as it stands
    Seats seats;
    std::size_t fill_to = 0;   ///< the bytes that the payload may take
    std::size_t at_least = 0;  ///< the bytes that others get, whatever its own players cost
  };

  /// The simulation and the layout must outlive this.
  Interest(const Simulation& simulation, const StateLayout& layout);

  /// Notes a snapshot that held all that the connection may see.
  void note_whole(Holding previous, Holding sent, Seats seats, Backlog& backlog);
  /// Writes the rows that fit, and gives the number of those that are left waiting.
  std::size_t write(const Request& request, Backlog& backlog, PayloadWriter& out);
  /// Writes all that the client holds after the last snapshot, as if it had had nothing.
  void write_again(Holding last, Seats seats, const Backlog& backlog, PayloadWriter& out);

 private:
  using Entry = Backlog::Entry;
  using Draft = Drafts::Draft;

  struct Share {
    std::ptrdiff_t spent = 0;
    bool served = false;

    bool affords(std::ptrdiff_t bytes, std::ptrdiff_t limit) const;
  };

  Entry& entry_for(std::uint32_t key, Holding previous, Seats seats, Backlog& backlog);
  void follow(const Request& request, Backlog& backlog);
  void await(std::uint32_t key, std::uint64_t tables, const Request& request, Backlog& backlog);
  void rank_arrivals(const Request& request, Backlog& backlog);
  std::ptrdiff_t line_up(const Request& request, Backlog& backlog);
  void admit(std::ptrdiff_t limit, const Request& request, Backlog& backlog);
  void refresh(std::ptrdiff_t limit, const Request& request, Backlog& backlog);
  void choose(std::uint32_t key, Entry& entry, PortraitPointer portrait, const Draft& chosen,
              const Backlog& backlog);

  const StateLayout* layout_;
  Portraits portraits_;
  Ranking ranking_;
  Drafts drafts_;

  // For one payload.
  std::vector<std::uint32_t> urgent_;
  std::vector<Turn> turns_;  ///< a heap, since few of many are served
  Share arrivals_;
  Share updates_;
  /// What it takes even to leave an entity as it is, until the client acknowledges that.
  boost::unordered_flat_map<std::uint32_t, Draft> repeats_;
  std::size_t stale_rows_ = 0;
};

}  // namespace reprise
