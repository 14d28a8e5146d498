#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "playback/games.hpp"

namespace reprise {
struct BrainType;
}  // namespace reprise

namespace reprise::cli {

/// What the process exits with. A command may also throw, and `reprise::main` prints the message.
enum class Exit : std::uint8_t {
  success = 0,
  check_failed = 1,   ///< a replay diverged, two replays differ, a game is not deterministic
  usage = 2,          ///< InputError: wrong usage, setting, script or level
  bad_replay = 3,     ///< a replay is incomplete, damaged or incompatible
  io_failed = 4,      ///< IoError, std::system_error: the network, the disk or a bot process
  bug = 5,            ///< ContractError, or any other exception
  interrupted = 130,  ///< Interrupted: Ctrl-C came before the command had finished
};

/// What this binary was built with.
struct Program {
  std::string name;  ///< as it was typed, for hints that can be pasted
  std::string path;  ///< of the executable, for running it again
  std::span<const Game> games;
  std::span<const BrainType> brains;  ///< its own, and not the built-in ones
};

}  // namespace reprise::cli
