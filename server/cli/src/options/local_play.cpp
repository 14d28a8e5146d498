#include "options/local_play.hpp"

#include "console/log.hpp"
#include "console/profile_report.hpp"
#include "console/progress.hpp"
#include "console/terminal.hpp"
#include "io/files.hpp"
#include "io/quantities.hpp"
#include "json/state_json.hpp"
#include "options/brain_options.hpp"
#include "options/command.hpp"
#include "options/scoreboard.hpp"
#include "process/interrupt.hpp"
#include "reprise/game.hpp"

namespace reprise::cli {
namespace {

Script script_from_here(const std::string& path, const Simulation& simulation) {
  ScriptContext context{.seat_count = simulation.seat_count(),
                        .first_tick = simulation.ticks(),
                        .description = &simulation.description()};
  for (int seat = 0; seat < simulation.seat_count(); ++seat) {
    if (simulation.seat_taken(static_cast<SeatId>(seat))) {
      context.taken.push_back(static_cast<SeatId>(seat));
    }
  }
  Script script = read_script(path, simulation.game().bindings, context);
  if (script.skipped > 0) {
    log_info("skipped the script's lines for ticks that are past", {{"lines", script.skipped}});
  }
  return script;
}

std::string time_played(const Simulation& simulation) {
  return counted(simulation.ticks(), "tick") + " (" +
         as_duration(static_cast<double>(simulation.ticks()) / simulation.game().tick_rate) + ')';
}

std::string match_as_json(const LocalPlayers& match, const std::string& replay,
                          const Profile* profile) {
  const Simulation& simulation = match.simulation();
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("game", simulation.game().name).field("seed", simulation.setup().seed);
  json.field("ticks", simulation.ticks()).field("hash", hash_text(simulation.hash()));
  write_result(json.key("result"), simulation.result());
  write_forfeits(json.key("forfeits"), match.forfeits());
  json.field("replay", replay.empty() ? std::nullopt : std::optional(replay));
  if (profile != nullptr) {
    write_profile(json, *profile);
  }
  json.end_object();
  return text + '\n';
}

std::string match_as_text(const LocalPlayers& match, const std::string& replay) {
  const Simulation& simulation = match.simulation();
  return styled(Style::bold, simulation.game().name) + ", seed " +
         std::to_string(simulation.setup().seed) +
         (simulation.over() ? ": over after " : ": stopped after ") + time_played(simulation) +
         "\n\n" + scoreboard(simulation.result()) + "\nhash    " + hash_text(simulation.hash()) +
         (replay.empty() ? "" : "\nreplay  " + printable(replay)) + '\n';
}

}  // namespace

void LocalPlayOptions::declare(Command& command) {
  command.option("--script FILE", script, "Play this input script");
  command.option("--brain BRAIN", brains, "Seat this brain; repeatable");
  declare_decide_every(command, bots);
  declare_brain_options(command, bots);
  command.json_flag(json);
}

LocalPlan LocalPlayOptions::plan(const Program& program, const Simulation& simulation,
                                 std::optional<Tick> ticks) const {
  LocalPlan result{.brains = choose_brains(brains, program.brains), .bots = bots, .ticks = ticks};
  if (!script.empty()) {
    result.script = script_from_here(script, simulation);
    if (!ticks && result.script->ticks <= simulation.ticks()) {
      reject("the script " + quoted_path(script) + " has no line for tick " +
             std::to_string(simulation.ticks()) + " or later; add one, or give --ticks");
    }
  }
  return result;
}

void play_out(LocalPlayers& match, ReplayWriter* writer, Profile* profile) {
  StatusLine status;
  try {
    const Profile::Scope scope(profile, steady_now);
    match.play(writer, [&] {
      if (status.due()) {
        status.show("playing: " + time_played(match.simulation()));
      }
      return !interrupted();
    });
  } catch (const Interrupted&) {
    log_debug("interrupted while a brain was thinking");
  }
  match.finish(writer);
}

Exit report_match(const LocalPlayers& match, const std::string& replay, bool json,
                  const Profile* profile) {
  for (const Forfeit& forfeit : match.forfeits()) {
    show_forfeit(forfeit);
  }
  print(json ? match_as_json(match, replay, profile) : match_as_text(match, replay));
  if (profile != nullptr && !json) {
    print(profile_as_text(*profile, match.simulation().ticks()));
  }
  if (!match.reached_end()) {
    return Exit::interrupted;
  }
  return match.forfeits().empty() ? Exit::success : Exit::io_failed;
}

}  // namespace reprise::cli
