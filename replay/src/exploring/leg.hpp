#pragma once

// A trail through a match is a few legs. Each is a seed from which its input is made again.

#include <bitset>
#include <string>
#include <vector>

#include "reprise/input/bindings.hpp"
#include "reprise/setup.hpp"
#include "reprise/state/handles.hpp"

namespace reprise::exploring {

/// The kinds of input that a leg may use, as bits. The game's actions come first, by index.
namespace moves {
inline constexpr std::size_t first_command = Bindings::max_actions;
inline constexpr std::size_t command_kinds = 32;  ///< further ones share these
inline constexpr std::size_t turning = first_command + command_kinds;
inline constexpr std::size_t text = turning + 1;
inline constexpr std::size_t coming_and_going = text + 1;
inline constexpr std::size_t count = coming_and_going + 1;
}  // namespace moves
using MoveSet = std::bitset<moves::count>;

struct Leg {
  bool recorded = false;  ///< its input is that of the origin's replay, and is not made up
  std::uint64_t seed = 0;
  MoveSet moves{};
  SeatId lead = 0;  ///< who acts, alone or among others; anyone, if this seat is empty
  Tick until = 0;   ///< it ends when the match has played so many ticks
};

struct Trail {
  std::size_t origin = 0;
  std::vector<Leg> legs{};
};

}  // namespace reprise::exploring
