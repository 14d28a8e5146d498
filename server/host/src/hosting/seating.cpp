#include "hosting/seating.hpp"

#include <algorithm>
#include <set>

#include "access/keys.hpp"
#include "text/utf8.hpp"

namespace reprise::hosting {

void Seating::restore(const HeldSeats& held, Instant now) {
  join_count_ = held.join_count;
  std::set<SeatId> forfeited;
  for (const Standing& standing : match_.simulation.result().standings) {
    if (standing.forfeited && standing.seat) {
      forfeited.insert(*standing.seat);
    }
  }
  for (int id = 0; id < match_.simulation.seat_count(); ++id) {
    forget(static_cast<SeatId>(id));
  }
  for (const auto& [id, holder] : held.holders) {
    const bool has_played = holder.joined < match_.simulation.ticks();
    if (has_played && forfeited.contains(id)) {
      continue;
    }
    Seat& seat = add(id, holder);
    if (has_played) {
      seat.assume_held();
    } else {
      queue_join(seat);
    }
    seat.go_away(now, !match_.terms.fixed_line_up);
    match_.listing.show({id, seat.name(), false});
    if (holder.exit) {
      queue_exit(seat, *holder.exit);
    }
  }
}

Seat& Seating::add(SeatId id, const HeldSeats::Holder& holder) {
  const Environment& environment = match_.context.environment;
  // A fixed line-up can be reclaimed only after a crash, and so only if it is recorded.
  wire::Secret secret;
  if (!match_.terms.fixed_line_up || environment.storage != nullptr) {
    secret = seat_secret(environment.key, {match_.listing.label.id, holder.join_number,
                                           holder.joined, id, holder.name});
  }
  const auto place = std::ranges::lower_bound(seats_, id, {}, &Seat::id);
  return **seats_.insert(place, std::make_unique<Seat>(id, holder, std::move(secret)));
}

Seat& Seating::join(const wire::SeatRequest& request, const std::string& address) {
  Seat& seat = add(request.seat, {request.name, match_.simulation.ticks(), join_count_++});
  queue_join(seat);
  match_.recorder.note({.kind = chunk::Note::Kind::joined,
                        .seat = seat.id(),
                        .join_number = seat.join_number(),
                        .text = seat.name()});
  match_.listing.show({seat.id(), seat.name(), true});
  report(HostEvent::Kind::joined, seat, {}, address);
  return seat;
}

void Seating::queue_join(const Seat& seat) {
  if (match_.simulation.seat_taken(seat.id())) {  // by a player who has forfeited
    changes_.push_back({SeatChange::Verb::leave, seat.id(), {}});
  }
  changes_.push_back({SeatChange::Verb::join, seat.id(), seat.name()});
}

Seat& Seating::claimed_by(const wire::SeatRequest& request) {
  Seat* seat = find(request.seat);
  if (seat == nullptr || seat->state() == Seat::State::leaving ||
      !same_secret(seat->secret(), request.secret)) {
    throw Refusal(wire::Farewell::seat_lost, "seat " + std::to_string(request.seat) +
                                                 " was given up, or the secret is not its own");
  }
  if (match_.terms.fixed_line_up && seat->state() == Seat::State::present) {
    throw Refusal(wire::Farewell::seat_lost, "in step mode, a seat whose link is lost forfeits");
  }
  seat->need_room(0);
  return *seat;
}

void Seating::reconnect(Seat& seat, const std::string& address) {
  seat.come_back();
  match_.listing.show({seat.id(), seat.name(), true});
  match_.context.metrics.reconnects.add();
  report(HostEvent::Kind::reconnected, seat, {}, address);
}

void Seating::disconnect(Seat& seat, const std::string& why, Instant now) {
  if (match_.terms.fixed_line_up) {
    exit(seat, why, true);
    return;
  }
  seat.go_away(now, true);
  match_.listing.show({seat.id(), seat.name(), false});
  report(HostEvent::Kind::dropped, seat, why);
}

void Seating::exit(Seat& seat, const std::string& why, bool forfeit) {
  const bool forfeits = forfeit && !gathering_line_up();
  const std::string reason = forfeits ? printable(why, max_command_bytes) : "";
  match_.recorder.note({.kind = chunk::Note::Kind::exited,
                        .seat = seat.id(),
                        .join_number = seat.join_number(),
                        .text = reason});
  report(forfeits ? HostEvent::Kind::forfeited : HostEvent::Kind::left, seat, why);
  queue_exit(seat, reason);
}

void Seating::queue_exit(Seat& seat, const std::string& forfeit) {
  if (gathering_line_up()) {
    std::erase_if(changes_, [&](const SeatChange& change) { return change.seat == seat.id(); });
    forget(seat.id());
  } else {
    seat.exit(forfeit);
  }
}

bool Seating::clear_forfeit(SeatId id) {
  if (!match_.listing.free_if_forfeited(id)) {
    return false;
  }
  changes_.push_back({SeatChange::Verb::leave, id, {}});
  return true;
}

void Seating::expire(Instant now) {
  // Backwards, since an exit may take its seat out of the list.
  for (std::size_t at = seats_.size(); at-- > 0;) {
    Seat& seat = *seats_[at];
    if (seat.state() == Seat::State::away &&
        now - seat.away_since() >= match_.context.config.limits.grace) {
      exit(seat, "did not come back in time", match_.terms.fixed_line_up);
    }
  }
}

void Seating::extend_grace(Instant time) {
  for (const auto& seat : seats_) {
    seat->extend_grace(time);
  }
}

bool Seating::ready() const {
  return gathering_line_up() ? std::ssize(seats_) >= match_.listing.label.capacity()
                             : !seats_.empty() && std::ranges::all_of(seats_, &Seat::has_answer);
}

void Seating::collect(TickRecord& record) {
  if (gathering_line_up()) {
    std::ranges::sort(changes_, {}, &SeatChange::seat);
    record.changes.swap(changes_);
    return;
  }
  record.changes.swap(changes_);
  const Tick tick = match_.simulation.ticks();
  for (const auto& seat : seats_) {
    if (match_.terms.answer_within ? seat->play_answer(record)
                                   : seat->play(tick, record, match_.context.metrics)) {
      exits_.push_back(seat->id());
    }
  }
}

void Seating::after_tick() {
  for (const SeatId id : exits_) {
    forget(id);
  }
  exits_.clear();
}

void Seating::forget(SeatId id) {
  using Vacancy = Listing::Vacancy;
  std::erase_if(seats_, [id](const auto& seat) { return seat->id() == id; });
  if (match_.terms.fixed_line_up && !gathering_line_up()) {
    match_.listing.remove(id, Vacancy::none);
  } else {
    match_.listing.remove(id,
                          match_.simulation.seat_taken(id) ? Vacancy::forfeited : Vacancy::free);
  }
}

Seat* Seating::find(SeatId id) const {
  const auto found = std::ranges::find(seats_, id, &Seat::id);
  return found == seats_.end() ? nullptr : found->get();
}

bool Seating::any_away() const {
  return std::ranges::count(seats_, Seat::State::away, &Seat::state) != 0;
}

bool Seating::attended() const {
  return std::ranges::any_of(
      seats_, [](const auto& seat) { return seat->state() != Seat::State::leaving; });
}

void Seating::report(HostEvent::Kind kind, const Seat& seat, const std::string& detail,
                     const std::string& address) const {
  match_.report({.kind = kind,
                 .detail = detail,
                 .seat = seat.id(),
                 .player = seat.name(),
                 .address = address});
}

}  // namespace reprise::hosting
