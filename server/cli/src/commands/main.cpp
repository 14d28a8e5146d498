#include "reprise/main.hpp"

#include <filesystem>
#include <system_error>

#include "commands/commands.hpp"
#include "console/log.hpp"
#include "file/status.hpp"
#include "process/interrupt.hpp"
#include "reprise/io_error.hpp"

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

Exit report_failure(const std::exception& error, Exit code) {
  report_error(error.what(), {{"exit_code", static_cast<int>(code)}});
  return code;
}

Exit run_command_line(int argc, char** argv, const std::vector<Game>& games,
                      const std::vector<BrainType>& brains) {
  try {
    CommandLine line;
    // In the order in which `--help` lists them.
    for (const auto add :
         {add_demo_command, add_games_command, add_run_command, add_bot_command,
          add_tournament_command, add_serve_command, add_token_command, add_info_command,
          add_state_command, add_export_command, add_view_command, add_verify_command,
          add_diff_command, add_check_command, add_fork_command, add_shrink_command,
          add_bless_command}) {
      add(line);
    }
    return line.run(describe_program(argc > 0 ? argv[0] : "reprise", games, brains), argc, argv);
  } catch (const InputError& error) {
    return report_failure(error, Exit::usage);
  } catch (const ReplayError& error) {
    return report_failure(error, static_cast<Exit>(exit_code_of(error.status)));
  } catch (const IoError& error) {
    return report_failure(error, Exit::io_failed);
  } catch (const std::system_error& error) {
    return report_failure(error, Exit::io_failed);
  } catch (const Interrupted& error) {
    return report_failure(error, Exit::interrupted);
  } catch (const std::exception& error) {
    return report_failure(error, Exit::bug);
  }
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv, const std::vector<Game>& games,
         const std::vector<BrainType>& brains) {
  return static_cast<int>(cli::run_command_line(argc, argv, games, brains));
}

}  // namespace reprise
