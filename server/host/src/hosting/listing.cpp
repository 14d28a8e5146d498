#include "hosting/listing.hpp"

#include <algorithm>

#include "reprise/error.hpp"

namespace reprise::hosting {

int Listing::free_seats() const {
  return label.capacity() -
         static_cast<int>(std::ranges::count(places_, Vacancy::none, &Place::vacancy));
}

std::optional<std::string> Listing::reserve(std::span<wire::SeatRequest> requests) {
  const std::scoped_lock lock(mutex_);
  const std::string match = "match " + in_quotes(label.name);
  if (const int room = free_seats(); room < std::ssize(requests)) {
    return match + (room <= 0 ? " is full" : " has room for only " + std::to_string(room));
  }
  for (const wire::SeatRequest& request : requests) {
    if (request.seat != no_seat && request.seat >= places_.size()) {
      return match + " has no seat " + std::to_string(request.seat) + "; its seats are 0 to " +
             std::to_string(places_.size() - 1);
    }
    if (request.seat != no_seat && places_[request.seat].vacancy == Vacancy::none) {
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
      const auto lowest = std::ranges::min_element(places_, {}, &Place::vacancy);
      lowest->vacancy = Vacancy::none;
      request.seat = static_cast<SeatId>(lowest - places_.begin());
    }
  }
  return std::nullopt;
}

void Listing::show(const Player& player) {
  const std::scoped_lock lock(mutex_);
  places_[player.seat] = {Vacancy::none, player};
}

void Listing::remove(SeatId seat, Vacancy vacancy) {
  const std::scoped_lock lock(mutex_);
  places_[seat] = {vacancy, std::nullopt};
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
