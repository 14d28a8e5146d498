#pragma once

// What `run` and `fork` share.
//
//   LocalPlayers match(simulation, options.plan(program, simulation, ticks));
//   play_out(match, &writer);
//   file.close();
//   return report_match(match, path, options.json);

#include <optional>
#include <string>
#include <vector>

#include "matches/local_players.hpp"
#include "options/program.hpp"
#include "platform/profile.hpp"

namespace reprise::cli {

class Command;

struct LocalPlayOptions {
  std::string script;  ///< a path
  std::vector<std::string> brains;
  BotOptions bots;
  bool json = false;

  /// Declares --script, --brain, the options of brains, and --json.
  void declare(Command& command);
  /// Looks up the brains, and reads the script for play from where the simulation stands: its
  /// ticks are the match's, and earlier lines are skipped.
  LocalPlan plan(const Program& program, const Simulation& simulation,
                 std::optional<Tick> ticks) const;
};

/// Plays to the end, or until Ctrl-C, under a status line. Finishes the writer, if there is one.
void play_out(LocalPlayers& match, ReplayWriter* writer, Profile* profile = nullptr);

/// Prints the result and any forfeits, and gives the exit code. `replay` may be empty.
Exit report_match(const LocalPlayers& match, const std::string& replay, bool json,
                  const Profile* profile = nullptr);

}  // namespace reprise::cli
