#include "hosting/listing.hpp"

#include <algorithm>
#include <utility>

#include "reprise/error.hpp"

namespace reprise::hosting {

Listing::Listing(MatchLabel given)
    : label(std::move(given)), places_(static_cast<std::size_t>(label.seat_count)) {
  for (std::size_t seat = 0; seat < std::min(label.booking.roster.size(), places_.size()); ++seat) {
    places_[seat].user = label.booking.roster[seat].user.id.view();
    places_[seat].held = true;
  }
}

int Listing::free_seats() const {
  return label.capacity() -
         static_cast<int>(std::ranges::count(places_, Vacancy::none, &Place::for_others));
}

std::optional<SeatId> Listing::place_of(const std::string& user) const {
  const auto found = user.empty() || banned_.contains(user)
                         ? places_.end()
                         : std::ranges::find(places_, user, &Place::user);
  return found == places_.end() ? std::nullopt
                                : std::optional(static_cast<SeatId>(found - places_.begin()));
}

Listing::Reservation Listing::reserve(std::span<wire::SeatRequest> requests,
                                      const std::string& user) {
  const std::scoped_lock lock(mutex_);
  const std::optional<SeatId> own = place_of(user);
  if (std::optional<std::string> problem = reserve_free(requests.subspan(own ? 1 : 0))) {
    return {std::move(problem)};
  }
  requests.front().seat = own.value_or(requests.front().seat);
  Place& place = places_[requests.front().seat];
  place.user = user;
  return {.returns = std::exchange(place.vacancy, Vacancy::none) == Vacancy::none && own};
}

std::optional<std::string> Listing::reserve_free(std::span<wire::SeatRequest> requests) {
  const std::string match = "match " + in_quotes(label.name);
  if (const int room = free_seats(); std::max(room, 0) < std::ssize(requests)) {
    return match + (room <= 0 ? " is full" : " has room for only " + std::to_string(room));
  }
  for (const wire::SeatRequest& request : requests) {
    if (request.seat != no_seat && request.seat >= places_.size()) {
      return match + " has no seat " + std::to_string(request.seat) + "; its seats are 0 to " +
             std::to_string(places_.size() - 1);
    }
    if (request.seat != no_seat && places_[request.seat].for_others() == Vacancy::none) {
      return "seat " + std::to_string(request.seat) + " of " + match + " is taken";
    }
  }
  for (const wire::SeatRequest& request : requests) {
    if (request.seat != no_seat) {
      places_[request.seat].vacancy = Vacancy::none;
    }
  }
  for (wire::SeatRequest& request : requests) {
    if (request.seat == no_seat) {
      const auto lowest = std::ranges::min_element(places_, {}, &Place::for_others);
      lowest->vacancy = Vacancy::none;
      request.seat = static_cast<SeatId>(lowest - places_.begin());
    }
  }
  return std::nullopt;
}

bool Listing::has_place_for(const std::string& user) const {
  const std::scoped_lock lock(mutex_);
  return place_of(user).has_value();
}

std::vector<SeatId> Listing::held_seats() const {
  const std::scoped_lock lock(mutex_);
  std::vector<SeatId> seats;
  for (std::size_t seat = 0; seat < places_.size(); ++seat) {
    if (places_[seat].held) {
      seats.push_back(static_cast<SeatId>(seat));
    }
  }
  return seats;
}

bool Listing::ban(const std::string& user) {
  const std::scoped_lock lock(mutex_);
  if (banned_.size() >= max_bans && !banned_.contains(user)) {
    return false;
  }
  if (const std::optional<SeatId> seat = place_of(user)) {
    places_[*seat].user.clear();
    places_[*seat].held = false;
  }
  banned_.insert(user);
  return true;
}

bool Listing::is_banned(const std::string& user) const {
  const std::scoped_lock lock(mutex_);
  return banned_.contains(user);
}

void Listing::show(const Player& player) {
  const std::scoped_lock lock(mutex_);
  Place& place = places_[player.seat];
  place = {Vacancy::none, player, player.user, place.held};
}

void Listing::remove(SeatId seat, Vacancy vacancy) {
  const std::scoped_lock lock(mutex_);
  Place& place = places_[seat];
  place = {vacancy, std::nullopt, place.held ? place.user : "", place.held};
}

bool Listing::free_if_forfeited(SeatId seat) {
  const std::scoped_lock lock(mutex_);
  if (seat >= places_.size() || places_[seat].vacancy != Vacancy::forfeited) {
    return false;
  }
  places_[seat].vacancy = Vacancy::free;
  return true;
}

bool Listing::add_spectator(std::size_t limit) {
  const std::scoped_lock lock(mutex_);
  const bool has_room = spectators_ < limit;
  spectators_ += has_room ? 1 : 0;
  return has_room;
}

void Listing::remove_spectator() {
  const std::scoped_lock lock(mutex_);
  --spectators_;
}

Listing::Attendance Listing::attendance() const {
  const std::scoped_lock lock(mutex_);
  Attendance now{.free_seats = std::max(free_seats(), 0), .spectators = spectators_};
  for (const Place& place : places_) {
    if (place.player) {
      now.players.push_back(*place.player);
    }
  }
  return now;
}

}  // namespace reprise::hosting
