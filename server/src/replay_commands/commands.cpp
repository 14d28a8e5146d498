#include "replay_commands/commands.hpp"

#include "cli/commands.hpp"

namespace reprise::cli {

void add_replay_commands(CommandLine& line) {
  add_verify_command(line);
  add_info_command(line);
  add_state_command(line);
  add_export_command(line);
  add_diff_command(line);
  add_fork_command(line);
  add_shrink_command(line);
  add_bless_command(line);
  add_check_command(line);
}

}  // namespace reprise::cli
