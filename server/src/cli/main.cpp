#include "reprise/main.hpp"

#include <filesystem>
#include <system_error>

#include "cli/command.hpp"
#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/log.hpp"
#include "file/status.hpp"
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
    if (program.find_game(game.name) != &game) {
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
    add_play_commands(line);
    add_replay_commands(line);
    add_serve_commands(line);
    add_view_command(line);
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
