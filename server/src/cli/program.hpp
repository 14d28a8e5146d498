#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace reprise {
class Game;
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

  /// The first game for an empty name. Rejects an unknown one, and gives the nearest.
  const Game& game(std::string_view game_name) const;
  /// Null if this binary lacks the game.
  const Game* find_game(std::string_view game_name) const;
};

/// The version of Reprise, such as "0.1.0".
std::string_view version();

}  // namespace reprise::cli
