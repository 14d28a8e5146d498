#pragma once

#include <span>

#include "reprise/game.hpp"

namespace reprise::test {

struct Shout {
  enum class Reach : std::uint8_t { all, self, team };

  std::int32_t number = 0;
  Reach reach = Reach::all;
  std::int32_t echoes = 1;
  List<ActorId, 200> crowd;
};
REPRISE_ENUM(Shout::Reach, all, self, team)
REPRISE_COMMAND(Shout, number, reach, echoes, crowd)

struct Echo {
  SeatId seat = 0;
  std::int32_t number = 0;
  Shout::Reach reach = Shout::Reach::all;
};
REPRISE_EVENT(Echo, seat, number, reach)
REPRISE_REPLICATE(Echo, seat, number)

struct Spark {
  std::int32_t number = 0;
};
REPRISE_EVENT(Spark, number)

/// One game, "tally": each press of Space scores a point. The command "throw" throws, and "finish"
/// ends the match. A Shout makes Echoes for those in its reach, and a droppable Spark for all.
/// Even seats are one team, and odd ones the other.
std::span<const Game> tally_games();

}  // namespace reprise::test
