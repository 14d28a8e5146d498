#pragma once

#include <reprise/reprise.hpp>

namespace reprise::test {

/// Lights a spark at a place, which then flies along +Z. Any seat may send it.
struct Light {
  Fixed x;
};
REPRISE_COMMAND(Light, x)

struct Lit {
  SeatId seat = 0;
  Fixed x;
};
REPRISE_NAMED(Lit, "lit", seat, x)

/// The first seat to press Space has it.
struct Claimed {
  SeatId seat = 0;
};
REPRISE_NAMED(Claimed, "claimed", seat)

struct SparkCount {
  std::int32_t lit = 0;
  bool claimed = false;
};
REPRISE_COMPONENT(SparkCount, lit, claimed)
REPRISE_REPLICATE(SparkCount, lit, claimed)

/// Walkers on a floor, who light sparks by command.
Game sparks_game();

}  // namespace reprise::test
