#pragma once

#include "options/command.hpp"

namespace reprise::cli {

using AddCommand = void (*)(CommandLine& line);

/// `reprise::main`, with one more command unless that is null.
Exit run_command_line(int argc, char** argv, const std::vector<Game>& games,
                      const std::vector<BrainType>& brains, AddCommand add_another);

// Each is defined in the file that bears its name.

void add_demo_command(CommandLine& line);
void add_games_command(CommandLine& line);
void add_run_command(CommandLine& line);
void add_bot_command(CommandLine& line);
void add_tournament_command(CommandLine& line);
void add_serve_command(CommandLine& line);
void add_token_command(CommandLine& line);
void add_info_command(CommandLine& line);
void add_state_command(CommandLine& line);
void add_export_command(CommandLine& line);
void add_view_command(CommandLine& line);
void add_verify_command(CommandLine& line);
void add_diff_command(CommandLine& line);
void add_check_command(CommandLine& line);
void add_explore_command(CommandLine& line);
void add_fork_command(CommandLine& line);
void add_shrink_command(CommandLine& line);
void add_bless_command(CommandLine& line);
void add_path_command(CommandLine& line);

}  // namespace reprise::cli
