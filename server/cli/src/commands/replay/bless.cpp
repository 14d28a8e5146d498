#include "commands/commands.hpp"
#include "commands/replay/batch.hpp"
#include "commands/replay/ignore_option.hpp"
#include "commands/replay/replay_files.hpp"
#include "commands/replay/setting_changes.hpp"
#include "file/game_error.hpp"
#include "io/files.hpp"
#include "io/quantities.hpp"
#include "playback/old_commands.hpp"
#include "reprise/game.hpp"

namespace reprise::cli {
namespace {

struct BlessArguments {
  std::vector<std::string> paths;
  std::vector<std::string> settings;
  std::vector<std::string> ignored;
  bool dry_run = false;
  BatchOptions batch;
};

/// How a new header would differ from the recorded one.
std::vector<std::string> header_changes(const ReplayHeader& header, const Simulation& simulation) {
  std::vector<std::string> changes;
  const auto compare = [&](const std::string& what, std::uint32_t before, std::uint32_t after) {
    if (before != after) {
      changes.push_back(what + " was " + std::to_string(before) + ", now " + std::to_string(after));
    }
  };
  compare("the rules version", header.setup.rules_version, simulation.setup().rules_version);
  compare("the engine's rules version", header.setup.engine_rules, simulation.setup().engine_rules);
  compare("the tick rate", static_cast<std::uint32_t>(header.tick_rate),
          static_cast<std::uint32_t>(simulation.game().tick_rate));
  if (header.setup.settings != simulation.setup().settings) {
    changes.emplace_back("the settings changed");
  }
  if (header.description.tables != simulation.description().tables ||
      !Projection(header.description, simulation).identical()) {
    changes.emplace_back("the declared state changed");
  }
  return changes;
}

/// Plays all the input, with the tick that threw if the recording ended on one.
void record_again(ReplayReader& reader, Simulation& simulation, ReplaySink sink, Pulse& pulse) {
  ReplayWriter writer(simulation, std::move(sink),
                      {.trace = reader.header().traced, .metadata = reader.header().metadata});
  const auto play = [&](TickRecord record) {
    salvage_commands(record, simulation.description());
    const Tick tick = simulation.ticks();
    pulse.beat(tick);
    if (const auto error = error_from([&] { writer.step(simulation, record); })) {
      refuse_crash(tick, *error);
    }
  };
  for (reader.seek(0); !simulation.over() && reader.next();) {
    play(reader.record());
  }
  if (!simulation.over() && reader.ending()->fault) {
    play(reader.ending()->fault->record);
  }
  writer.finish(simulation);
}

FileReport bless_file(const Program& program, const BlessArguments& arguments,
                      const SettingChanges& settings, const std::string& path, Pulse& pulse) {
  const Source source = Source::file(path);
  ReplayReader reader(source);
  const ReplaySummary summary = summarise(reader);
  if (summary.status != ReplayStatus::ok) {
    return FileReport::of(path, {summary.status, summary.problem + "; it is left as it is"});
  }
  VerifyOptions options{{settings.for_replay(source), true, arguments.ignored}};
  options.on_tick = [&](Tick tick, std::optional<Tick> divergence) {
    pulse.beat(tick, divergence);
  };
  Simulation simulation = simulation_for(reader.header(), program.games, options.playback);
  Verdict verdict = verify_replay(source, program.games, options);
  std::vector<std::string> changes = header_changes(reader.header(), simulation);
  const Ending& ending = *reader.ending();
  if (verdict.status == ReplayStatus::ok && verdict.verbatim && changes.empty() && !ending.fault) {
    FileReport report = FileReport::of(path, verdict);
    report.label = "unchanged";
    return report;
  }
  if (verdict.status == ReplayStatus::crashed || verdict.status == ReplayStatus::incomplete) {
    return FileReport::of(path, verdict);
  }

  if (arguments.dry_run) {
    record_again(reader, simulation, [](ByteView) {}, pulse);
  } else {
    OutputFile file(path, OutputFile::Mode::atomic);
    record_again(reader, simulation, [&file](ByteView bytes) { file.write(bytes); }, pulse);
    file.close();
  }

  if (simulation.ticks() < summary.ticks) {
    changes.push_back("the input of its last " +
                      counted(summary.ticks - simulation.ticks(), "tick") + " is dropped");
  }
  for (const std::string& change : changes) {
    verdict.message += (verdict.message.empty() ? "" : "; ") + change;
  }
  if (!ending.fault && simulation.result() != ending.result) {
    verdict.recorded_result = ending.result;
    verdict.actual_result = simulation.result();
  }
  verdict.ticks = simulation.ticks();
  verdict.hash = simulation.hash();
  FileReport report = FileReport::of(path, verdict);
  report.headline.insert(0, verdict.status == ReplayStatus::diverged ? "it diverged " : "");
  report.label = arguments.dry_run ? "to bless" : "blessed";
  report.json += R"(, "blessed": true)";
  report.exit = Exit::success;
  return report;
}

Exit bless_files(const Program& program, const BlessArguments& arguments) {
  const std::vector<std::string> files = find_replays(arguments.paths);
  const SettingChanges settings(program, arguments.settings, files);
  check_ignored(program, arguments.ignored, files);
  const Judge bless = [&](const std::string& path, Pulse& pulse) {
    return bless_file(program, arguments, settings, path, pulse);
  };
  return print_reports(judge_files(files, arguments.batch, "blessing", bless), arguments.batch);
}

}  // namespace

void add_bless_command(CommandLine& line) {
  Command& command =
      line.add("bless", "Record replays again from their own input, after an intended change",
               "bless replays/ --dry-run\n"
               "bless replays/");
  command.notes =
      "Each file is replaced whole or not at all, and moves to this build's newest rules.\n"
      "One that is cut short or damaged, or on which the game throws, is left as it is.";
  auto& arguments = command.keep<BlessArguments>();
  command.argument("PATH", arguments.paths, "Replays, or folders of them").required();
  command.option("--set KEY=VALUE", arguments.settings, "Change a recorded setting");
  declare_ignore_option(command, arguments.ignored);
  command.flag("--dry-run", arguments.dry_run, "Show what would change, and write nothing");
  arguments.batch.declare(command);
  command.run = [&arguments](const Program& program) { return bless_files(program, arguments); };
}

}  // namespace reprise::cli
