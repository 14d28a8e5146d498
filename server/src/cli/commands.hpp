#pragma once

// Each folder of commands adds its own. `--help` lists them in the order in which main.cpp calls
// these.

namespace reprise::cli {

class CommandLine;

/// demo, games, run, bot and tournament
void add_play_commands(CommandLine& line);
/// verify, info, state, export, diff, fork, shrink, bless and check
void add_replay_commands(CommandLine& line);
/// serve and token
void add_serve_commands(CommandLine& line);
/// view
void add_view_command(CommandLine& line);

}  // namespace reprise::cli
