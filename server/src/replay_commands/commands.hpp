#pragma once

#include "cli/command.hpp"

namespace reprise::cli {

void add_verify_command(CommandLine& line);
void add_info_command(CommandLine& line);
void add_state_command(CommandLine& line);
void add_export_command(CommandLine& line);
void add_diff_command(CommandLine& line);
void add_fork_command(CommandLine& line);
void add_shrink_command(CommandLine& line);
void add_bless_command(CommandLine& line);
void add_check_command(CommandLine& line);

}  // namespace reprise::cli
