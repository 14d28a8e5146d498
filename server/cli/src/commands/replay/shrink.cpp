#include "editing/shrink.hpp"

#include <filesystem>

#include "commands/commands.hpp"
#include "commands/replay/replay_files.hpp"
#include "console/progress.hpp"
#include "console/terminal.hpp"
#include "io/quantities.hpp"
#include "json/json_writer.hpp"
#include "playback/player.hpp"
#include "process/child_process.hpp"
#include "process/interrupt.hpp"
#include "process/workers.hpp"
#include "reprise/error.hpp"

namespace reprise::cli {
namespace {

/// What a shell exits with for a command that it cannot run, or cannot find.
constexpr int shell_cannot_run = 126;
constexpr int shell_cannot_find = 127;

struct ShrinkArguments {
  std::string path;
  std::string out;
  std::string command;
  double timeout = 60;
  std::uint32_t tries = 20'000;
  bool json = false;
};

struct OutOfTries {};

/// Records candidates with this build, and runs the user's command on them.
class Trials {
 public:
  Trials(const Program& program, const ShrinkArguments& arguments, const ReplayHeader& header)
      : program_(&program), arguments_(&arguments), header_(&header), command_(arguments.command) {
    const std::string word = shell_quoted(candidate_);
    for (std::size_t at = 0; (at = command_.find("{}", at)) != std::string::npos;
         at += word.size()) {
      command_.replace(at, 2, word);
    }
  }

  /// Learns how the whole input fails. Rejects a command that does not fail on it.
  void begin(const Script& whole) {
    if (const std::string death = record(whole); !death.empty()) {
      throw ReplayError(ReplayStatus::crashed, "this build cannot record it: game code " + death);
    }
    const ProcessResult result = run_command();
    if (!result.exit_code) {
      reject("the --while command took more than " + as_duration(arguments_->timeout) +
             "; raise --timeout");
    }
    if (result.exit_code == shell_cannot_run || result.exit_code == shell_cannot_find) {
      reject("the --while command cannot be run: " +
             printable(result.errors.substr(0, result.errors.find('\n'))));
    }
    if (result.exit_code == 0) {
      reject(
          "the --while command does not fail on this replay once this build has recorded it "
          "again; for a divergence, use --while 'OLD_BINARY verify {}'");
    }
    exit_code_ = *result.exit_code;
    keep_candidate();
  }

  bool fails(const Script& candidate) {
    if (tries_ >= arguments_->tries) {
      throw OutOfTries();
    }
    const bool same = record(candidate).empty() && run_command().exit_code == exit_code_;
    if (same) {
      keep_candidate();
    }
    return same;
  }

  /// The last recording on which the command failed.
  Source best() const { return Source::file(best_); }
  int exit_code() const { return exit_code_; }
  std::uint32_t tries() const { return tries_; }

 private:
  /// Gives how the worker died, if it did.
  std::string record(const Script& script) const {
    const auto work = [&](Pulse& pulse) {
      Simulation simulation = simulation_for(*header_, program_->games);
      OutputFile file(candidate_);
      ReplayWriter writer(simulation, [&file](ByteView bytes) { file.write(bytes); },
                          {.trace = header_->traced, .metadata = header_->metadata});
      record_script(simulation, script, writer, [&](Tick tick) { pulse.beat(tick); });
      file.close();
      return std::string();
    };
    return run_worker(arguments_->timeout, work).death;
  }

  ProcessResult run_command() {
    ++tries_;
    return run_process({.arguments = shell_command(command_), .output_limit = 4096},
                       seconds_from_now(arguments_->timeout));
  }

  void keep_candidate() const { std::filesystem::rename(candidate_, best_); }

  const Program* program_;
  const ShrinkArguments* arguments_;
  const ReplayHeader* header_;
  ScratchFolder folder_;
  std::string candidate_ = folder_.path("candidate.rpl");
  std::string best_ = folder_.path("best.rpl");
  std::string command_;
  int exit_code_ = 0;
  std::uint32_t tries_ = 0;
};

std::string size_of(std::size_t entries, Tick ticks) {
  return counted(entries, "input line") + " in " + counted(ticks, "tick");
}

std::string script_of(const Script& script, const Bindings& bindings) {
  std::string text;
  ScriptPrinter printer(bindings);
  TickRecord record;
  for (Tick tick = 0; tick < script.ticks; ++tick, record.clear()) {
    script.append_to(record, tick);
    printer.print(text, tick, record);
  }
  ScriptPrinter::print_end(text, script.ticks - 1);
  return text;
}

/// Gives whether the search ran to its end.
bool search(Script& best, Trials& trials) {
  StatusLine status;
  try {
    shrink(best, [&](const Script& candidate) {
      if (status.due()) {
        status.show("shrinking: " + size_of(best.entries.size(), best.ticks) + " after " +
                    counted(trials.tries(), "try", "tries"));
      }
      return trials.fails(candidate);
    });
    return true;
  } catch (const OutOfTries&) {
    return false;
  } catch (const Interrupted&) {
    return false;
  }
}

void shrink_replay(const Program& program, const ShrinkArguments& arguments) {
  constexpr std::size_t most_lines_shown = 40;
  if (arguments.command.find("{}") == std::string::npos) {
    reject("the --while command needs {} where the replay goes, as in 'OLD_BINARY verify {}'");
  }
  refuse_to_overwrite(arguments.path, arguments.out);
  ReplayReader reader(Source::file(arguments.path));
  Script best = input_of(reader);
  if (best.ticks == 0) {
    refuse_missing_tick(reader, 0);
  }
  simulation_for(reader.header(), program.games);
  const std::size_t entries_before = best.entries.size();
  const Tick ticks_before = best.ticks;

  catch_interrupts();
  OutputFile file(arguments.out, OutputFile::Mode::atomic);
  Trials trials(program, arguments, reader.header());
  trials.begin(best);
  const bool minimal = search(best, trials);
  const Source smallest = trials.best();
  smallest.copy(smallest.size, [&file](ByteView bytes) { file.write(bytes); });
  file.close();

  std::string text;
  if (arguments.json) {
    JsonWriter json(text);
    json.begin_object().field("replay", arguments.out).field("input_lines", best.entries.size());
    json.field("ticks", best.ticks).field("input_lines_before", entries_before);
    json.field("ticks_before", ticks_before).field("exit_code", trials.exit_code());
    json.field("tries", trials.tries()).field("minimal", minimal).end_object();
    print_line(text);
    return;
  }
  print_line("From " + size_of(entries_before, ticks_before) + " to " +
             styled(Style::bold, size_of(best.entries.size(), best.ticks)) + ", in " +
             counted(trials.tries(), "try", "tries") + ": " + printable(arguments.out) +
             (minimal ? "" : "\nThe search was stopped early; shrink the result to go on."));
  if (best.entries.size() <= most_lines_shown) {
    print('\n' + script_of(best, reader.header().bindings));
  }
}

}  // namespace

void add_shrink_command(CommandLine& line) {
  Command& command = line.add("shrink", "Cut a replay down to the least input that still fails",
                              "shrink match.rpl --out small.rpl --while './old-build verify {}'");
  command.notes =
      "This build records each candidate afresh, so for a divergence have the command verify it\n"
      "with the other build. Ctrl-C keeps the smallest so far.";
  auto& arguments = command.keep<ShrinkArguments>();
  command.argument("FILE", arguments.path, "A replay").required();
  command.option("--out FILE", arguments.out, "The small replay").required();
  command
      .option("--while COMMAND", arguments.command,
              "A shell command that must go on failing with the same exit code; {} is the file")
      .required();
  command.option("--timeout SECONDS", arguments.timeout, "How long the command may take")
      .range(0.1, 86400);
  command.option("--tries N", arguments.tries, "Stop after running the command so many times");
  command.json_flag(arguments.json);
  command.run = [&arguments](const Program& program) {
    about_replay(arguments.path, [&] { shrink_replay(program, arguments); });
    return interrupted() ? Exit::interrupted : Exit::success;
  };
}

}  // namespace reprise::cli
