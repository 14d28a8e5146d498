#include "reprise/main.hpp"

#include <csignal>
#include <filesystem>
#include <system_error>

#include "commands/commands.hpp"
#include "options/failure.hpp"

namespace reprise {
namespace cli {
namespace {

Program describe_program(const char* name, const std::vector<Game>& games,
                         const std::vector<BrainType>& brains) {
  if (games.empty()) {
    fail("reprise::main needs at least one game");
  }
  std::error_code error;
  const std::string path = std::filesystem::read_symlink("/proc/self/exe", error);
  Program program{name, error ? name : path, games, brains};
  for (const Game& game : games) {
    if (find_game(program.games, game.name) != &game) {
      fail("reprise::main was given two games named " + in_quotes(game.name));
    }
  }
  return program;
}

}  // namespace

Exit run_command_line(int argc, char** argv, const std::vector<Game>& games,
                      const std::vector<BrainType>& brains, AddCommand add_another) {
  // A file that is too large should fail a write, which is then reported and tidied up.
  std::signal(SIGXFSZ, SIG_IGN);
  return reporting_failure([&] {
    CommandLine line;
    // In the order in which `--help` lists them.
    for (const auto add :
         {add_demo_command,       add_games_command,  add_run_command,     add_bot_command,
          add_tournament_command, add_serve_command,  add_token_command,   add_info_command,
          add_state_command,      add_export_command, add_view_command,    add_verify_command,
          add_diff_command,       add_check_command,  add_explore_command, add_fork_command,
          add_shrink_command,     add_bless_command,  add_another,         add_path_command}) {
      if (add != nullptr) {
        add(line);
      }
    }
    return line.run(describe_program(argc > 0 ? argv[0] : "reprise", games, brains), argc, argv);
  });
}

}  // namespace cli

int main(int argc, char** argv, const std::vector<Game>& games,
         const std::vector<BrainType>& brains) {
  return static_cast<int>(cli::run_command_line(argc, argv, games, brains, nullptr));
}

}  // namespace reprise
