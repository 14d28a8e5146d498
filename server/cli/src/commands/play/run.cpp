#include "commands/commands.hpp"
#include "file/writer.hpp"
#include "io/files.hpp"
#include "io/map_file.hpp"
#include "options/local_play.hpp"
#include "options/match_options.hpp"
#include "process/interrupt.hpp"

namespace reprise::cli {
namespace {

struct RunOptions {
  MatchOptions match;
  LocalPlayOptions play;
  std::string out;
  bool trace = false;
  bool profile = false;
};

void protect_inputs(const RunOptions& options, const MatchSetup& setup, const LocalPlan& plan) {
  refuse_to_overwrite(options.play.script, options.out);
  for (const std::string& level : options.match.levels) {
    refuse_to_overwrite(level, options.out);
  }
  for (const Level& level : setup.levels) {
    refuse_to_overwrite(map_path(level.source, level), options.out);
  }
  for (const BrainChoice& brain : plan.brains) {
    refuse_to_overwrite(brain.argument, options.out);
  }
}

Exit run_match(const Program& program, const RunOptions& options) {
  if (options.trace && options.out.empty()) {
    reject("--trace adds to a recording, so it needs --out FILE");
  }
  Simulation simulation(choose_game(program.games, options.match.game),
                        options.match.setup(program));
  LocalPlan plan = options.play.plan(program, simulation, options.match.ticks);
  protect_inputs(options, simulation.setup(), plan);
  catch_interrupts();  // before any brain's process starts
  LocalPlayers match(simulation, std::move(plan));
  const auto profile = options.profile ? std::make_unique<Profile>() : nullptr;
  if (options.out.empty()) {
    play_out(match, nullptr, profile.get());
    return report_match(match, "", options.play.json, profile.get());
  }

  OutputFile file(options.out);
  ReplayWriter writer(simulation, [&file](ByteView bytes) { file.write(bytes); },
                      {.trace = options.trace});
  play_out(match, &writer, profile.get());
  // A full disk costs the recording, and not the result.
  const Exit exit = report_match(match, options.out, options.play.json, profile.get());
  file.close();
  return exit;
}

}  // namespace

void add_run_command(CommandLine& line) {
  Command& command = line.add("run", "Play a match with no sockets, at full speed",
                              "run --brain chase --brain wander --bots 2 --out match.rpl\n"
                              "run --script moves.txt --seed 7 --json");
  auto& options = command.keep<RunOptions>();
  options.match.declare(command);
  command.option("--out FILE", options.out, "Record the match in this replay");
  command.flag("--trace", options.trace, "Also record the state after every tick");
  command.flag("--profile", options.profile, "Print the time of each phase and system");
  options.play.declare(command);
  command.run = [&options](const Program& program) { return run_match(program, options); };
}

}  // namespace reprise::cli
