#pragma once

#include <reprise/game.hpp>

namespace reprise::test {

/// Games of different kinds, each with a planted bug:
///
///   plates   throws once ten unmarked places in a room are stood on in order. Any other of the
///            ten starts over, and AI walkers and timers keep the state busy.
///   lamps    the same with triggers, whose progress lies in a row for each
///   safe     has no pawns. Ten typed commands in order break an invariant; a wrong one starts over
///   grind    a count that rises only in one corner wraps round after 255
///   levers   crashes on a jump with three far levers up, each of which drops again after a while
///   relay    hangs if a player leaves while holding a baton that another has handed over
///   gap      a room with one gap in its wall, at the end of a winding way
///   shallow  has three bugs at the press of a key, one of them a crash, and `plates` behind them
///   fickle   throws only in a process that has gone back in time, which no replay does
std::vector<Game> trap_games();
Game shallow_game();
const Game& trap_game(std::string_view name);

}  // namespace reprise::test
