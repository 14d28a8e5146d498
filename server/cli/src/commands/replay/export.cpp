#include <utility>

#include "commands/commands.hpp"
#include "commands/replay/export_state.hpp"
#include "commands/replay/ignore_option.hpp"
#include "commands/replay/replay_files.hpp"
#include "console/coverage_report.hpp"
#include "console/terminal.hpp"
#include "game/lookup.hpp"
#include "input/seat_actions.hpp"
#include "io/quantities.hpp"
#include "json/state_json.hpp"
#include "playback/player.hpp"
#include "process/child_process.hpp"
#include "reprise/game.hpp"
#include "script/script.hpp"
#include "world/inspection.hpp"

namespace reprise::cli {
namespace {

struct ExportArguments {
  std::vector<std::string> paths;
  std::string what = "inputs";
  StateExport state;
  bool json = false;
};

/// Throws ReplayError unless the reader has stopped at the file's proper end.
void require_whole(const ReplayReader& reader) {
  if (reader.status() != ReplayStatus::ok) {
    throw ReplayError(reader.status(), reader.problem() + "; exported the " +
                                           counted(reader.ticks(), "tick") + " before that");
  }
}

/// The options under which `run --script` plays the same match.
std::string run_options(const Program& program, const ReplayHeader& header) {
  std::string text = "--game " + shell_quoted(header.game) + " --seed " +
                     std::to_string(header.setup.seed) + " --engine-rules " +
                     std::to_string(header.setup.engine_rules) +
                     (header.setup.bots == 0 ? "" : " --bots " + std::to_string(header.setup.bots));
  const Game* game = find_game(program.games, header.game);
  for (const SettingValue& value : header.setup.settings) {
    const SettingInfo* setting = game == nullptr ? nullptr : find_setting(*game, value.name);
    if (setting == nullptr || setting->format(setting->initial) != value.text) {
      text += " --set " + shell_quoted(value.name + '=' + value.text);
    }
  }
  for (const Level& level : header.setup.levels) {
    text += " --level " + shell_quoted(level.source);
  }
  return text;
}

void export_inputs(const Program& program, const Source& source) {
  ReplayReader reader(source);
  ScriptPrinter printer(reader.header().bindings);
  std::string lines =
      "# Play with: run " + printable(run_options(program, reader.header())) + " --script FILE\n";
  while (reader.next()) {
    printer.print(lines, reader.ticks() - 1, reader.record());
    print_some(lines);
  }
  Tick ticks = reader.ticks();
  if (reader.status() == ReplayStatus::ok && reader.ending()->fault) {
    lines += "# Game code threw on this tick: " + printable(reader.ending()->fault->message) + '\n';
    printer.print(lines, ticks++, reader.ending()->fault->record);
  }
  if (ticks > 0) {
    ScriptPrinter::print_end(lines, ticks - 1);
  }
  print(lines);
  require_whole(reader);
}

/// Has `add_lines(simulation, tick, lines)` describe each tick that plays as it was recorded.
template <class AddLines>
void export_played(ReplayPlayer& player, AddLines add_lines) {
  std::string lines;
  while (player.step() && !player.divergence()) {
    add_lines(player.simulation(), player.ticks() - 1, lines);
    print_some(lines);
  }
  print(lines);
  player.require_faithful();
  require_whole(player.reader());
}

void export_actions(ReplayPlayer& player) {
  const std::span<const ActionInfo> actions = player.simulation().game().bindings.actions();
  const auto seats = static_cast<std::size_t>(player.simulation().seat_count());
  std::vector<Fixed> last(seats * actions.size());
  export_played(player, [&](const Simulation& simulation, Tick tick, std::string& lines) {
    const SeatActions at_rest(simulation.game().bindings);
    for (SeatId seat = 0; seat < static_cast<SeatId>(seats); ++seat) {
      const SeatActions& now =
          simulation.seat_taken(seat) ? inspection::actions(simulation, seat) : at_rest;
      for (std::size_t action = 0; action < actions.size(); ++action) {
        const Fixed before =
            std::exchange(last[(seat * actions.size()) + action], now.value(action));
        if (before != now.value(action) || now.presses(action) + now.releases(action) > 0) {
          JsonWriter json(lines);
          json.begin_object().field("tick", tick).field("seat", seat);
          json.field("action", actions[action].name).field("value", now.value(action));
          json.field("presses", now.presses(action)).field("releases", now.releases(action));
          json.end_object();
          lines += '\n';
        }
      }
    }
  });
}

void export_events(ReplayPlayer& player) {
  export_played(player, [](const Simulation& simulation, Tick tick, std::string& lines) {
    for (const EventView& event : simulation.events()) {
      const Field& type = simulation.description().events[event.type];
      JsonWriter json(lines);
      json.begin_object().field("tick", tick).field("event", type.name);
      write_packed(json.key("fields"), simulation.description(), type, event.packed.data());
      json.end_object();
      lines += '\n';
    }
  });
}

void print_result_line(const MatchResult& result) {
  std::string line;
  JsonWriter json(line);
  write_result(json, result);
  print_line(line);
}

/// A replay that was never closed has no result, so this plays it for the standings so far.
void export_result(const Program& program, const Source& source) {
  ReplayReader reader(source);
  const ReplaySummary summary = summarise(reader);
  if (summary.status == ReplayStatus::ok && !reader.ending()->fault) {
    print_result_line(reader.ending()->result);
    return;
  }
  if (summary.ticks > 0) {
    ReplayPlayer player(source, program.games);
    player.reach(summary.ticks - 1);
    print_result_line(player.simulation().result());
  }
  require_whole(reader);
  refuse_crash(summary.ticks, reader.ending()->fault->message);
}

void export_replay(const Program& program, const ExportArguments& arguments) {
  const Source source = Source::file(arguments.paths.front());
  if (arguments.what == "inputs") {
    export_inputs(program, source);
  } else if (arguments.what == "result") {
    export_result(program, source);
  } else {
    ReplayPlayer player(source, program.games, {.ignored = arguments.state.ignored});
    warn_if_partly_compared(arguments.paths.front(), player.comparison().left_out().missing);
    (arguments.what == "actions" ? export_actions : export_events)(player);
  }
}

}  // namespace

void add_export_command(CommandLine& line) {
  Command& command =
      line.add("export", "Print a replay's inputs, actions, events, result or state",
               "export match.rpl --what inputs > moves.txt\n"
               "export match.rpl --what events\n"
               "export replays/ --what state --every 60 --fields Transform.position --csv");
  auto& arguments = command.keep<ExportArguments>();
  command.argument("PATH", arguments.paths, "A replay; for `state`, several, or folders of them")
      .required();
  command.option("--what KIND", arguments.what, "`inputs` as a script; the others as JSON Lines")
      .choices({"inputs", "actions", "events", "result", "state"});
  command.option("--every N", arguments.state.every, "For `state`: take only every Nth tick")
      .range(1, 1'000'000);
  command.option("--fields LIST", arguments.state.fields,
                 "For `state`: such as Health,Transform.position.y (default Transform.position)");
  declare_ignore_option(command, arguments.state.ignored);
  command.flag("--csv", arguments.state.csv, "For `state`: print CSV");
  command.flag("--json", arguments.json, "Accepted, as everywhere; it changes nothing");
  command.run = [&arguments](const Program& program) {
    const StateExport& state = arguments.state;
    if (arguments.what == "state") {
      return export_state(program, arguments.paths, state);
    }
    if (arguments.paths.size() > 1 || state.every || !state.fields.empty() || state.csv) {
      reject("only --what state takes several replays, --every, --fields or --csv");
    }
    check_ignored(program, state.ignored, arguments.paths);
    about_replay(arguments.paths.front(), [&] { export_replay(program, arguments); });
    return Exit::success;
  };
}

}  // namespace reprise::cli
