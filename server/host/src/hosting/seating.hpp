#pragma once

#include <memory>

#include "hosting/held_seats.hpp"
#include "hosting/match_parts.hpp"
#include "hosting/seat.hpp"

namespace reprise::hosting {

/// The seats of one match, and the tick records that they add up to. Each join and exit is noted
/// in the replay as it is decided, since its tick may be long in coming.
class Seating {
 public:
  explicit Seating(const MatchParts& match) : match_(match) {}

  /// After a crash: every player is away.
  void restore(const HeldSeats& held, Instant now);

  /// Gives a client the seats that the listing has reserved, and those that are its own already.
  /// `let_go` takes each of the latter from the connection that has it. Throws Refusal.
  std::vector<Seat*> take(const Arrival& arrival,
                          const std::function<void(std::span<Seat* const>)>& let_go);
  // After these two, the seat may be gone.
  void disconnect(Seat& seat, const std::string& why, Instant now);
  void exit(Seat& seat, const std::string& why, bool forfeit);
  /// Takes a player who has forfeited out of the result. False if that seat has none.
  bool clear_forfeit(SeatId id);
  /// Gives up the seats whose grace has run out.
  void expire(Instant now);
  /// So much time does not count against any seat's grace.
  void extend_grace(Instant time);

  /// Whether the line-up is whole, or after tick 0 whether every seat has answered.
  bool ready() const;
  void collect(TickRecord& record);
  /// Call it after each tick, to free the seats that were left.
  void after_tick();

  Seat* find(SeatId id) const;
  Seat* find_user(const std::string& user) const;
  /// Whether all for whom a seat is held are connected.
  bool roster_is_present() const;
  bool empty() const { return seats_.empty(); }
  /// Whether anyone is in a seat, or may come back to one.
  bool attended() const;
  bool any_away() const;
  void report(HostEvent::Kind kind, const Seat& seat, const std::string& detail,
              const std::string& address = {}) const;

 private:
  Seat& add(SeatId id, const HeldSeats::Holder& holder);
  wire::Secret secret_for(std::uint64_t join_number, Tick joined, SeatId id,
                          const std::string& name) const;
  void check_entry(const Arrival& arrival);
  Seat& join(const wire::SeatRequest& request, User user, const std::string& address);
  Seat& claimed_by(const wire::SeatRequest& request);
  void check_return(const Seat& seat) const;
  void note_join(const Seat& seat) const;
  void show(const Seat& seat) const;
  void queue_join(const Seat& seat);
  void queue_exit(Seat& seat, const std::string& forfeit);
  void forget(SeatId id);
  bool gathering_line_up() const {
    return (match_.terms.fixed_line_up && match_.simulation.ticks() == 0) || match_.listing.waiting;
  }

  const MatchParts& match_;
  std::vector<std::unique_ptr<Seat>> seats_;  ///< in seat order
  std::vector<SeatChange> changes_;           ///< for the next tick, ahead of the seats' own
  std::vector<SeatId> exits_;
  std::uint64_t join_count_ = 0;
};

}  // namespace reprise::hosting
