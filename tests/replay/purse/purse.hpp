#pragma once

#include <reprise/game.hpp>

namespace reprise::test {

/// Walkers who collect a coin with KeyC, each worth a point, until one has `goal`. KeyX curses,
/// which does nothing in the original. The variants are what a developer might do to it:
///
///   original
///   richer            a coin is worth two in a sprinting jump, once the purse holds three
///   second-wins       the goal's winner is the other player
///   rebound           KeyV collects
///   added-field, reordered, renamed    refactorings
///   new-component     another, which also declares an event, action, setting and random stream
///   removed-field     `Purse.spent` is gone
///   gift, plain-gift  takes the command Gift, with and without its `notes`
///   version-2         coins are worth two under rules 2, and rules 1 are kept
///   only-version-2    the same, without rules 1
///   static-counter    every fifth coin of the process is worth two
///   process-id        purses start with the id of the process
///   throws, aborts, hangs    on a curse
Game purse_game(std::string_view variant = "original");

}  // namespace reprise::test
