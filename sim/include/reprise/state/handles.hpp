#pragma once

#include <compare>
#include <cstdint>
#include <iosfwd>

namespace reprise {

/// Ticks count from 0.
using Tick = std::uint32_t;

/// A place at the match that input arrives through. Seats count from 0 and outlive levels.
using SeatId = std::uint16_t;
inline constexpr SeatId no_seat = 0xFFFF;
inline constexpr int max_seats = 1024;

/// Names an actor or a controller. Ids count up and are never used twice in a match, so they sort
/// in spawn order and a stale one reaches nothing. Zero means none.
struct EntityId {
  std::uint32_t value = 0;

  constexpr explicit operator bool() const { return value != 0; }
  friend constexpr auto operator<=>(EntityId, EntityId) = default;
};

/// Each converts to an `EntityId`, and neither to the other.
struct ActorId : EntityId {};
struct ControllerId : EntityId {};

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, EntityId id) {
  return out << id.value;
}

/// Names a timer, for `World::cancel`. Zero means none.
struct TimerId {
  std::uint32_t value = 0;

  constexpr explicit operator bool() const { return value != 0; }
  friend constexpr auto operator<=>(TimerId, TimerId) = default;
};

}  // namespace reprise
