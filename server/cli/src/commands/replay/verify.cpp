#include "commands/commands.hpp"
#include "commands/replay/ignore_option.hpp"
#include "commands/replay/junit.hpp"
#include "commands/replay/other_build.hpp"
#include "commands/replay/replay_files.hpp"
#include "commands/replay/setting_changes.hpp"
#include "reprise/error.hpp"

namespace reprise::cli {
namespace {

struct VerifyArguments {
  std::vector<std::string> paths;
  std::vector<std::string> settings;
  std::vector<std::string> ignored;
  std::string against;
  std::string junit;
  std::optional<std::string> shard;
  Tick from = 0;
  bool allow_incomplete = false;
  bool current_rules = false;
  bool every_tick = false;
  BatchOptions batch;
};

FileReport verify_file(const Program& program, const VerifyArguments& arguments,
                       const SettingChanges& changes, const std::string& path, Pulse& pulse) {
  const Source source = Source::file(path);
  VerifyOptions options{{changes.for_replay(source), arguments.current_rules, arguments.ignored}};
  options.from = arguments.from;
  options.on_tick = [&](Tick tick, std::optional<Tick> divergence) {
    pulse.beat(tick, divergence);
  };
  if (!arguments.against.empty()) {
    options.other_build = [&](Tick tick, bool traced) {
      pulse.rest();
      return cut_by_other_build(arguments.against, path, tick, traced);
    };
  }
  Verdict verdict = verify_replay(source, program.games, options);
  const bool has_gaps = arguments.every_tick && verdict.coverage.unchecked != 0;
  if (has_gaps && verdict.status == ReplayStatus::ok) {
    verdict.status = ReplayStatus::incomplete;
  }
  FileReport report = FileReport::of(path, verdict);
  if (arguments.allow_incomplete && report.status == ReplayStatus::incomplete && !has_gaps &&
      report.ticks > report.unchecked) {
    report.exit = Exit::success;
  }
  return report;
}

Exit verify_files(const Program& program, const VerifyArguments& arguments) {
  std::vector<std::string> files = find_replays(arguments.paths);
  const SettingChanges changes(program, arguments.settings, files);
  check_ignored(program, arguments.ignored, files);
  std::optional<OutputFile> junit;
  if (!arguments.junit.empty()) {
    for (const std::string& file : files) {
      refuse_to_overwrite(file, arguments.junit);
    }
    // As when a shell expands `--junit *.rpl`.
    if (arguments.junit.ends_with(".rpl")) {
      reject("--junit writes XML, and " + quoted_path(arguments.junit) + " is a replay's name");
    }
    junit.emplace(arguments.junit, OutputFile::Mode::atomic);
  }
  if (arguments.shard) {
    files = shard_of(files, *arguments.shard);
  }
  if (!arguments.against.empty()) {
    check_other_build(arguments.against);
  }

  const std::vector<FileReport> reports =
      judge_files(files, arguments.batch, "verifying", [&](const std::string& path, Pulse& pulse) {
        return verify_file(program, arguments, changes, path, pulse);
      });
  const Exit exit = print_reports(reports, arguments.batch);
  if (junit) {
    junit->write(bytes_of(junit_report(reports)));
    junit->close();
  }
  return exit;
}

}  // namespace

void add_verify_command(CommandLine& line) {
  Command& command = line.add("verify", "Rerun replays, and compare every tick with the recording",
                              "verify match.rpl\n"
                              "verify replays/ --junit report.xml --shard 1/4\n"
                              "verify replays/ --set damage=30\n"
                              "verify replays/ --ignore Appearance.colour\n"
                              "verify match.rpl --against ./old-build");
  auto& arguments = command.keep<VerifyArguments>();
  command.argument("PATH", arguments.paths, "Replays, or folders of them").required();
  command.option("--set KEY=VALUE", arguments.settings, "See what another setting would change");
  declare_ignore_option(command, arguments.ignored);
  command.option("--against BINARY", arguments.against,
                 "The build that recorded them, to get the fields of the diverging tick itself");
  command.option("--from TICK", arguments.from, "Start at the keyframe before this tick");
  command.option("--junit FILE", arguments.junit, "Also write a JUnit XML report");
  command.option("--shard I/N", arguments.shard, "Take one of N shares; count from 0 or from 1");
  command.flag("--allow-incomplete", arguments.allow_incomplete,
               "Pass a replay that is cut short if what it holds matches");
  command.flag("--every-tick", arguments.every_tick,
               "Call a replay incomplete if any of its ticks could not be compared");
  command.flag("--current-rules", arguments.current_rules,
               "Play under this build's newest rules, whichever were recorded");
  command.flag("--profile", arguments.batch.profile, "Print the time of each phase and system");
  arguments.batch.declare(command);
  command.run = [&arguments](const Program& program) { return verify_files(program, arguments); };
}

}  // namespace reprise::cli
