#include "hosting/seating.hpp"

#include <algorithm>
#include <set>

#include "access/keys.hpp"
#include "game/user_text.hpp"
#include "text/utf8.hpp"

namespace reprise::hosting {

void Seating::restore(const HeldSeats& held, Instant now) {
  join_count_ = held.join_count;
  for (const std::string& user : held.banned) {
    match_.listing.ban(user);
  }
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
    show(seat);
    // A crash may have come between a ban and its exit.
    if (holder.exit || match_.listing.is_banned(seat.user())) {
      queue_exit(seat, holder.exit.value_or(""));
    }
  }
}

wire::Secret Seating::secret_for(std::uint64_t join_number, Tick joined, SeatId id,
                                 const std::string& name) const {
  const Environment& environment = match_.context.environment;
  // A fixed line-up can be reclaimed only after a crash, and so only if it is recorded.
  if (match_.terms.fixed_line_up && environment.storage == nullptr) {
    return {};
  }
  return seat_secret(environment.key, {match_.listing.label.id, join_number, joined, id, name});
}

Seat& Seating::add(SeatId id, const HeldSeats::Holder& holder) {
  const wire::Secret secret = secret_for(holder.join_number, holder.joined, id, holder.name);
  const auto place = std::ranges::lower_bound(seats_, id, {}, &Seat::id);
  return **seats_.insert(place, std::make_unique<Seat>(id, holder, secret));
}

std::vector<Seat*> Seating::take(const Arrival& arrival,
                                 const std::function<void(std::span<Seat* const>)>& let_go) {
  const std::string address = arrival.peer->connection().address();
  const std::vector<wire::SeatRequest>& requests = arrival.hello.seats;
  std::vector<Seat*> seats;
  if (arrival.reclaims()) {
    for (const wire::SeatRequest& request : requests) {
      seats.push_back(&claimed_by(request));
    }
  } else if (!arrival.spectates()) {
    check_entry(arrival);
  }
  if (arrival.returns) {
    // The device that had the seat must not take it back.
    Seat& seat = *seats.emplace_back(find(requests.front().seat));
    seat.renew(join_count_, secret_for(join_count_, seat.joined(), seat.id(), seat.name()));
    ++join_count_;
    note_join(seat);
  }
  let_go(seats);
  for (Seat* seat : seats) {
    seat->come_back();
    show(*seat);
    match_.context.metrics.reconnects.add();
    report(HostEvent::Kind::reconnected, *seat, {}, address);
  }
  while (seats.size() < requests.size()) {
    seats.push_back(&join(requests[seats.size()], seats.empty() ? arrival.user : User(), address));
  }
  return seats;
}

/// Much may have happened since the listing gave its word, on another thread.
void Seating::check_entry(const Arrival& arrival) {
  const std::string& match = match_.listing.label.name;
  Seat* own = arrival.returns ? find(arrival.hello.seats.front().seat) : nullptr;
  try {
    if (match_.listing.is_banned(arrival.user_id())) {
      throw ban_refusal(match);
    }
    // A paused match plays no tick, so the user would be leaving for as long as it waits for them.
    if (own != nullptr && own->user() == arrival.user_id() && match_.paused() &&
        !match_.terms.fixed_line_up) {
      own->withdraw_leave();
    }
    const bool is_own =
        own != nullptr && own->user() == arrival.user_id() && own->state() != Seat::State::leaving;
    if (match_.terms.fixed_line_up && !gathering_line_up() && !is_own) {
      throw Refusal(wire::Farewell::match_full,
                    "match " + in_quotes(match) + " is in step mode, and has begun");
    }
    if (arrival.returns && !is_own) {  // Every client retries this code.
      throw Refusal(wire::Farewell::timed_out, "this user is still leaving; connect again");
    }
    if (is_own) {
      check_return(*own);
    }
  } catch (const Refusal&) {
    for (const auto& request : std::span(arrival.hello.seats).subspan(arrival.returns ? 1 : 0)) {
      forget(request.seat);
    }
    throw;
  }
}

Seat& Seating::join(const wire::SeatRequest& request, User user, const std::string& address) {
  std::string name = request.name;
  const std::vector<ExpectedUser>& roster = match_.listing.label.booking.roster;
  if (request.seat < roster.size() && roster[request.seat].user.id == user.id) {
    const ExpectedUser& expected = roster[request.seat];
    name = expected.name.empty() ? name : expected.name;
    user.team = expected.user.team ? expected.user.team : user.team;
    user.loadout = expected.user.loadout.empty() ? user.loadout : expected.user.loadout;
  }
  Seat& seat = add(request.seat, {.name = name,
                                  .joined = match_.simulation.ticks(),
                                  .join_number = join_count_++,
                                  .user = spell_user(user)});
  queue_join(seat);
  note_join(seat);
  show(seat);
  report(HostEvent::Kind::joined, seat, {}, address);
  return seat;
}

void Seating::note_join(const Seat& seat) const {
  const auto note = [&](chunk::Note::Kind kind, const std::string& text) {
    match_.recorder.note_for({kind, seat.joined(), seat.id(), seat.join_number(), text});
  };
  if (!seat.recorded_user().empty()) {
    note(chunk::Note::Kind::identified, seat.recorded_user());
  }
  note(chunk::Note::Kind::joined, seat.name());
}

void Seating::show(const Seat& seat) const {
  match_.listing.show({seat.id(), seat.name(), seat.state() == Seat::State::present, seat.user()});
}

void Seating::queue_join(const Seat& seat) {
  if (match_.simulation.seat_taken(seat.id())) {  // by a player who has forfeited
    changes_.push_back({SeatChange::Verb::leave, seat.id(), {}});
  }
  changes_.push_back({SeatChange::Verb::join, seat.id(), seat.name()});
  if (!seat.recorded_user().empty()) {
    changes_.push_back({SeatChange::Verb::user, seat.id(), seat.recorded_user()});
  }
}

Seat& Seating::claimed_by(const wire::SeatRequest& request) {
  Seat* seat = find(request.seat);
  if (seat == nullptr || seat->state() == Seat::State::leaving ||
      !same_secret(seat->secret(), request.secret)) {
    throw Refusal(wire::Farewell::seat_lost, "seat " + std::to_string(request.seat) +
                                                 " was given up, or the secret is not its own");
  }
  check_return(*seat);
  return *seat;
}

void Seating::check_return(const Seat& seat) const {
  if (match_.terms.fixed_line_up && seat.state() == Seat::State::present) {
    throw Refusal(
        wire::Farewell::seat_lost,
        "in step mode, a seat cannot change its connection: if that is lost, it forfeits");
  }
  seat.need_room(0);
}

void Seating::disconnect(Seat& seat, const std::string& why, Instant now) {
  if (match_.terms.fixed_line_up) {
    exit(seat, why, true);
    return;
  }
  seat.go_away(now, true);
  show(seat);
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
    show(seat);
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
  if (!gathering_line_up()) {
    return !seats_.empty() && std::ranges::all_of(seats_, &Seat::has_answer);
  }
  // One with a roster is asked only once its wait is over.
  const MatchLabel& label = match_.listing.label;
  return std::ssize(seats_) >= (label.booking.roster.empty() ? label.capacity() : 1);
}

void Seating::collect(TickRecord& record) {
  if (match_.simulation.ticks() == 0) {
    std::ranges::stable_sort(changes_, {}, &SeatChange::seat);
  }
  if (gathering_line_up()) {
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
  const auto found = std::ranges::lower_bound(seats_, id, {}, &Seat::id);
  return found == seats_.end() || (*found)->id() != id ? nullptr : found->get();
}

Seat* Seating::find_user(const std::string& user) const {
  const auto found = std::ranges::find(seats_, user, &Seat::user);
  return found == seats_.end() ? nullptr : found->get();
}

bool Seating::roster_is_present() const {
  return std::ranges::all_of(match_.listing.held_seats(), [this](SeatId id) {
    const Seat* seat = find(id);
    return seat != nullptr && seat->state() == Seat::State::present;
  });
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
                 .address = address,
                 .user = seat.user()});
}

}  // namespace reprise::hosting
