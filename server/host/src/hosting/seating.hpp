#pragma once

#include <memory>

#include "file/reader.hpp"
#include "hosting/context.hpp"
#include "hosting/listing.hpp"
#include "hosting/seat.hpp"

namespace reprise::hosting {

/// The seats of one match, and the tick records that they add up to.
class Seating {
 public:
  Seating(Context& context, Listing& listing, const Simulation& simulation)
      : context_(context), listing_(listing), simulation_(simulation) {}

  /// After a crash: every player is away, and has let go of everything.
  void restore(std::span<const ReplaySummary::Stay> joins, Instant now);

  /// Takes a seat that the listing has reserved.
  Seat& join(const wire::SeatRequest& request, const std::string& address);
  /// The seat that this request holds the secret of. Throws Refusal.
  Seat& claimed_by(const wire::SeatRequest& request);
  void reconnect(Seat& seat, const std::string& address);
  // After these two, the seat may be gone.
  void disconnect(Seat& seat, const std::string& why, Instant now);
  void exit(Seat& seat, const std::string& why, bool forfeit);
  /// Gives up the seats whose grace has run out.
  void expire(Instant now);

  /// Fills the next tick's record with what is due.
  void collect_due(TickRecord& record);
  /// For step mode: the joins, or one answer from each seat.
  void collect_answers(TickRecord& record);
  bool all_answered() const;
  /// Call it after a tick that was collected, to free the seats that were left.
  void after_tick();

  Seat* find(SeatId id) const;
  std::size_t size() const { return seats_.size(); }

 private:
  Seat& add(SeatId id, const std::string& name, Tick joined, std::uint64_t number);
  void report(HostEvent::Kind kind, const Seat& seat, const std::string& detail,
              const std::string& address = {}) const;
  void forget(SeatId id, bool freed);
  bool stepping() const { return context_.config.step.enabled; }

  Context& context_;
  Listing& listing_;
  const Simulation& simulation_;
  std::vector<std::unique_ptr<Seat>> seats_;  ///< in seat order
  std::vector<SeatChange> joins_;             ///< for the next tick, in order of their numbers
  std::vector<SeatId> exits_;
  std::uint64_t join_count_ = 0;
};

}  // namespace reprise::hosting
