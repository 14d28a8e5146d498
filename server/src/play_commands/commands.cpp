#include "play_commands/commands.hpp"

#include "cli/commands.hpp"

namespace reprise::cli {

void add_play_commands(CommandLine& line) {
  add_demo_command(line);
  add_games_command(line);
  add_run_command(line);
  add_bot_command(line);
  add_tournament_command(line);
}

}  // namespace reprise::cli
