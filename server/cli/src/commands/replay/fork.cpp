#include "editing/fork.hpp"

#include "commands/commands.hpp"
#include "commands/replay/replay_files.hpp"
#include "io/files.hpp"
#include "options/local_play.hpp"
#include "process/interrupt.hpp"
#include "reprise/error.hpp"

namespace reprise::cli {
namespace {

struct ForkArguments {
  std::string path;
  Tick tick = 0;
  std::string out;
  std::optional<Tick> ticks;
  bool trace = false;
  LocalPlayOptions play;
};

Exit play_fork(const Program& program, const ForkArguments& arguments) {
  if (arguments.ticks && *arguments.ticks <= arguments.tick) {
    reject("--ticks counts from the start of the match, so it must be more than --tick");
  }
  refuse_to_overwrite(arguments.path, arguments.out);
  refuse_to_overwrite(arguments.play.script, arguments.out);
  const Source source = Source::file(arguments.path);
  catch_interrupts();
  OutputFile file(arguments.out, OutputFile::Mode::atomic);
  std::optional<ForkedMatch> fork;
  about_replay(arguments.path, [&] {
    fork = fork_replay(
        source, program.games, arguments.tick, [&file](ByteView bytes) { file.write(bytes); },
        arguments.trace);
  });

  LocalPlan plan = arguments.play.plan(program, fork->simulation, arguments.ticks);
  for (const BrainChoice& brain : plan.brains) {
    refuse_to_overwrite(brain.argument, arguments.out);
  }
  LocalPlayers match(fork->simulation, std::move(plan));
  try {
    play_out(match, &fork->writer);
  } catch (...) {
    file.close();  // It reproduces what the game threw.
    throw;
  }
  file.close();
  return report_match(match, arguments.out, arguments.play.json);
}

}  // namespace

void add_fork_command(CommandLine& line) {
  Command& command = line.add("fork", "Keep a replay's past, and play another future",
                              "fork match.rpl --tick 600 --brain chase --out fork.rpl\n"
                              "fork match.rpl --tick 600 --script moves.txt --out fork.rpl");
  command.notes =
      "A script's ticks are the match's, and its lines up to --tick are skipped, so an exported\n"
      "script can be edited and played. Keys that were held stay held. Brains take over the seats\n"
      "that the script leaves alone.";
  auto& arguments = command.keep<ForkArguments>();
  command.argument("FILE", arguments.path, "A replay").required();
  command.option("--tick N", arguments.tick, "The last tick to keep").required();
  command.option("--out FILE", arguments.out, "The new replay").required();
  command.option("--ticks N", arguments.ticks, "Stop after so many ticks in all");
  command.flag("--trace", arguments.trace, "Also record the state after every tick");
  arguments.play.declare(command);
  command.run = [&arguments](const Program& program) { return play_fork(program, arguments); };
}

}  // namespace reprise::cli
