#pragma once

// Each is defined in the file that bears its name.

#include "options/command.hpp"

namespace reprise::cli {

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

}  // namespace reprise::cli
