#include "hosting/seating.hpp"

#include <algorithm>

#include "access/keys.hpp"
#include "hosting/peer.hpp"
#include "text/utf8.hpp"

namespace reprise::hosting {

void Seating::restore(std::span<const ReplaySummary::Stay> joins, Instant now) {
  const MatchResult result = simulation_.result();
  for (const ReplaySummary::Stay& stay : joins) {
    const std::uint64_t number = join_count_++;
    const bool forfeited = std::ranges::any_of(result.standings, [&](const Standing& standing) {
      return standing.seat == stay.seat && standing.forfeited;
    });
    if (stay.left || (forfeited && simulation_.seat_taken(stay.seat))) {
      listing_.remove(stay.seat, !simulation_.seat_taken(stay.seat));
      continue;
    }
    Seat& seat = add(stay.seat, stay.name, stay.joined, number);
    seat.assume_held();
    seat.go_away(now);
    listing_.show({seat.id(), seat.name(), false});
  }
}

Seat& Seating::add(SeatId id, const std::string& name, Tick joined, std::uint64_t number) {
  wire::Secret secret;
  if (!stepping()) {
    secret = seat_secret(context_.environment.key, {listing_.label.id, number, joined, id, name});
  }
  const auto place = std::ranges::lower_bound(seats_, id, {}, &Seat::id);
  return **seats_.insert(place, std::make_unique<Seat>(id, name, std::move(secret)));
}

Seat& Seating::join(const wire::SeatRequest& request, const std::string& address) {
  Seat& seat = add(request.seat, request.name, simulation_.ticks(), join_count_++);
  joins_.push_back({SeatChange::Verb::join, seat.id(), seat.name()});
  listing_.show({seat.id(), seat.name(), true});
  report(HostEvent::Kind::joined, seat, {}, address);
  return seat;
}

Seat& Seating::claimed_by(const wire::SeatRequest& request) {
  Seat* seat = find(request.seat);
  if (seat == nullptr || seat->state() == Seat::State::leaving ||
      !same_secret(seat->secret(), request.secret)) {
    throw Refusal(wire::Farewell::seat_lost, "seat " + std::to_string(request.seat) +
                                                 " was given up, or the secret is not its own");
  }
  seat->need_room(0);
  return *seat;
}

void Seating::reconnect(Seat& seat, const std::string& address) {
  seat.come_back();
  listing_.show({seat.id(), seat.name(), true});
  context_.metrics.reconnects.add();
  report(HostEvent::Kind::reconnected, seat, {}, address);
}

void Seating::disconnect(Seat& seat, const std::string& why, Instant now) {
  if (stepping()) {
    exit(seat, why, true);
    return;
  }
  seat.go_away(now);
  listing_.show({seat.id(), seat.name(), false});
  report(HostEvent::Kind::dropped, seat, why);
}

void Seating::exit(Seat& seat, const std::string& why, bool forfeit) {
  const bool before_start = stepping() && simulation_.ticks() == 0;
  report(forfeit && !before_start ? HostEvent::Kind::forfeited : HostEvent::Kind::left, seat, why);
  if (before_start) {
    std::erase_if(joins_, [&](const SeatChange& change) { return change.seat == seat.id(); });
    forget(seat.id(), true);
  } else {
    seat.exit(forfeit ? printable(why, max_command_bytes) : "");
  }
}

void Seating::expire(Instant now) {
  for (const auto& seat : seats_) {
    if (seat->state() == Seat::State::away &&
        now - seat->away_since() >= context_.config.limits.grace) {
      exit(*seat, "did not come back in time", false);
    }
  }
}

void Seating::collect_due(TickRecord& record) {
  record.clear();
  record.changes.swap(joins_);
  const Tick tick = simulation_.ticks();
  for (const auto& seat : seats_) {
    if (seat->play(tick, record, context_.metrics)) {
      exits_.push_back(seat->id());
    }
  }
}

void Seating::collect_answers(TickRecord& record) {
  record.clear();
  if (simulation_.ticks() == 0) {
    std::ranges::sort(joins_, {}, &SeatChange::seat);
    record.changes.swap(joins_);
    return;
  }
  for (const auto& seat : seats_) {
    if (seat->play_answer(record)) {
      exits_.push_back(seat->id());
    }
  }
}

bool Seating::all_answered() const { return std::ranges::all_of(seats_, &Seat::has_answer); }

void Seating::after_tick() {
  for (const SeatId id : exits_) {
    forget(id, !stepping() && !simulation_.seat_taken(id));
  }
  exits_.clear();
}

void Seating::forget(SeatId id, bool freed) {
  std::erase_if(seats_, [id](const auto& seat) { return seat->id() == id; });
  listing_.remove(id, freed);
}

Seat* Seating::find(SeatId id) const {
  const auto found = std::ranges::find(seats_, id, &Seat::id);
  return found == seats_.end() ? nullptr : found->get();
}

void Seating::report(HostEvent::Kind kind, const Seat& seat, const std::string& detail,
                     const std::string& address) const {
  context_.report({.kind = kind,
                   .match = listing_.label.name,
                   .detail = detail,
                   .seat = seat.id(),
                   .player = seat.name(),
                   .address = address,
                   .ticks = simulation_.ticks()});
}

}  // namespace reprise::hosting
