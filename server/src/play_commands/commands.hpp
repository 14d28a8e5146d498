#pragma once

namespace reprise::cli {

class CommandLine;

void add_demo_command(CommandLine& line);
void add_games_command(CommandLine& line);
void add_run_command(CommandLine& line);
void add_bot_command(CommandLine& line);
void add_tournament_command(CommandLine& line);

}  // namespace reprise::cli
