#include <cstdio>

#include "checks/cache_trial.hpp"
#include "checks/determinism.hpp"
#include "checks/last_inputs.hpp"
#include "checks/random_input.hpp"
#include "commands/commands.hpp"
#include "commands/replay/batch.hpp"
#include "commands/replay/replay_files.hpp"
#include "json/json_value.hpp"
#include "options/match_options.hpp"
#include "playback/old_commands.hpp"
#include "process/child_process.hpp"
#include "reprise/game.hpp"
#include "reprise/io_error.hpp"
#include "world/inspection.hpp"

namespace reprise::cli {
namespace {

constexpr int random_input_seconds = 60;
constexpr double fresh_process_seconds = 24 * 3600;

struct CheckArguments {
  std::vector<std::string> paths;
  MatchOptions match;
  std::optional<int> players;
  std::string out;
  BatchOptions batch;
};

FieldDifference field_from(const JsonValue& field) {
  const bool of_entity = !field["entity"].is_null();
  return {of_entity ? Scope::entity : Scope::match,
          of_entity ? static_cast<std::uint32_t>(field["entity"].integer()) : 0,
          field["owner"].text(),
          field["component"].text(),
          field["field"].text(),
          field["expected"].dump(),
          field["actual"].dump()};
}

/// A new process has other addresses, another id and another clock, and no match behind it.
void compare_with_fresh_process(const Program& program, const CheckArguments& arguments,
                                const std::string& recording, Tick from, Verdict& verdict) {
  const std::string process =
      from == 0 ? "a fresh process"
                : "a fresh process that starts at the keyframe before tick " + std::to_string(from);
  const ProcessResult result = run_process(
      {.arguments = {program.path, "verify", "--json", "--from", std::to_string(from), "--timeout",
                     std::to_string(arguments.batch.workers.timeout), "--", recording}},
      seconds_from_now(fresh_process_seconds));
  if (result.exit_code == 0) {
    return;
  }
  if (result.exit_code != static_cast<int>(Exit::check_failed)) {
    throw IoError("a fresh process could not rerun the match: " + result.errors + result.output);
  }
  const JsonValue file = JsonValue::parse(result.output)["files"][0];
  verdict.tick = verdict.fields_tick =
      file.has("tick") ? static_cast<Tick>(file["tick"].integer()) : 0;
  if (!file.has("fields")) {
    verdict.status = ReplayStatus::crashed;
    verdict.message = "in " + process + ", " + file["message"].text();
    return;
  }
  verdict.status = ReplayStatus::diverged;
  verdict.message = process + " gets another state from the same input";
  verdict.evidence = Evidence::first_run;
  verdict.difference.total = static_cast<std::uint64_t>(file["fields_total"].integer());
  for (const JsonValue& field : file["fields"].items()) {
    verdict.difference.fields.push_back(field_from(field));
  }
}

/// Tick 0, and a few keyframes. A value that is worked out once and kept is the same in every
/// process that starts at 0, and only one that seeks or resumes finds another.
std::vector<Tick> starts_in(const std::string& recording, Tick ticks) {
  constexpr std::size_t most_keyframes = 4;
  std::vector<IndexEntry> index = ReplayReader(Source::file(recording)).keyframes();
  std::erase_if(index,
                [&](const IndexEntry& entry) { return entry.ticks == 0 || entry.ticks >= ticks; });
  const std::size_t stride = (index.size() + most_keyframes - 1) / most_keyframes;
  std::vector<Tick> starts{0};
  for (std::size_t at = 0; at < index.size(); at += stride) {
    starts.push_back(index[at].ticks);
  }
  return starts;
}

Verdict check_match(const Program& program, const CheckArguments& arguments,
                    const std::string& recording, Simulation& simulation, const InputFeed& feed,
                    Pulse& pulse) {
  OutputFile file(recording);
  ReplayWriter writer(simulation, [&file](ByteView bytes) { file.write(bytes); }, {.trace = true});
  const InputFeed bounded = [&](const Simulation& match, TickRecord& record) {
    return match.ticks() < arguments.match.ticks.value_or(UINT32_MAX) && feed(match, record);
  };
  Verdict verdict = check_each_tick_twice(
      simulation, bounded, writer, [&](Tick tick, std::optional<Tick>) { pulse.beat(tick); });
  file.close();
  pulse.rest();
  if (verdict.status == ReplayStatus::ok && verdict.ticks == 0) {
    return {ReplayStatus::incomplete, "there are no ticks to check"};
  }
  if (verdict.status == ReplayStatus::ok) {
    for (const Tick from : starts_in(recording, verdict.ticks)) {
      if (!verdict.tick) {
        compare_with_fresh_process(program, arguments, recording, from, verdict);
      }
    }
    // That process drops no cache, so it also finds one that is read too seldom for the trial.
    if (const auto caches = inspection::game_caches(simulation); verdict.tick && !caches.empty()) {
      verdict.message += "; " + blame_caches(caches);
    }
  }
  if (verdict.tick) {
    verdict.inputs = inputs_before(Source::file(recording), *verdict.tick);
  }
  return verdict;
}

Verdict check_replay(const Program& program, const CheckArguments& arguments,
                     const std::string& path, const std::string& recording, Pulse& pulse) {
  ReplayReader reader(Source::file(path));
  Simulation simulation = simulation_for(reader.header(), program.games);
  const InputFeed feed = [&](const Simulation& match, TickRecord& record) {
    return next_input(reader, match, record);
  };
  Verdict verdict = check_match(program, arguments, recording, simulation, feed, pulse);
  if (!verdict.tick && reader.status() != ReplayStatus::ok) {
    verdict.status = reader.status();
    verdict.message = reader.problem();
  }
  return verdict;
}

Verdict check_random_input(const Program& program, const CheckArguments& arguments,
                           const std::string& recording, Pulse& pulse) {
  Simulation simulation(choose_game(program.games, arguments.match.game),
                        arguments.match.setup(program));
  const Tick ticks = arguments.match.ticks.value_or(
      static_cast<Tick>(random_input_seconds * simulation.game().tick_rate));
  RandomInput input(simulation.setup().seed, arguments.players.value_or(4));
  const InputFeed feed = [&](const Simulation& match, TickRecord& record) {
    input.next(match, record);
    return match.ticks() < ticks;
  };
  return check_match(program, arguments, recording, simulation, feed, pulse);
}

std::vector<std::string> subjects_of(const Program& program, const CheckArguments& arguments) {
  const MatchOptions& match = arguments.match;
  if (arguments.paths.empty()) {
    for (const std::string& level : match.levels) {
      refuse_to_overwrite(level, arguments.out);
    }
    return {choose_game(program.games, match.game).name + " with random input, seed " +
            std::to_string(match.seed.value_or(0))};
  }
  if (!match.game.empty() || match.seed || match.bots || match.engine_rules ||
      !match.settings.empty() || !match.levels.empty() || arguments.players ||
      !arguments.out.empty()) {
    reject(
        "a replay brings its own match and input: it takes no --players or --out, and of the "
        "match options only --ticks");
  }
  return find_replays(arguments.paths);
}

Exit check_games(const Program& program, const CheckArguments& arguments) {
  // Made here, so that it goes even if a worker crashes.
  const ScratchFolder scratch;
  const Judge check = [&](const std::string& subject, Pulse& pulse) {
    const std::string temporary = scratch.path(hash_text(std::hash<std::string>()(subject)));
    const Verdict verdict =
        arguments.paths.empty()
            ? check_random_input(program, arguments,
                                 arguments.out.empty() ? temporary : arguments.out, pulse)
            : check_replay(program, arguments, subject, temporary, pulse);
    std::remove(temporary.c_str());
    return FileReport::of(subject, verdict);
  };
  return print_reports(
      judge_files(subjects_of(program, arguments), arguments.batch, "checking", check),
      arguments.batch);
}

}  // namespace

void add_check_command(CommandLine& line) {
  Command& command = line.add("check", "Look for state that a game keeps outside its world",
                              "check --game arena --bots 4 --seed 7\n"
                              "check match.rpl");
  command.notes =
      "Plays each tick, goes back, drops every cache, plays it again and compares; then compares\n"
      "with fresh processes, from the start and from keyframes. With no replay it plays a\n"
      "minute of seeded random input.";
  auto& arguments = command.keep<CheckArguments>();
  command.argument("PATH", arguments.paths, "Replays, or folders of them, whose input to play");
  arguments.match.declare(command);
  command.option("--players N", arguments.players, "Seats that get random input (default 4)")
      .range(0, max_seats);
  command.option("--out FILE", arguments.out, "Keep the random match as a traced replay");
  arguments.batch.declare(command);
  command.run = [&arguments](const Program& program) { return check_games(program, arguments); };
}

}  // namespace reprise::cli
