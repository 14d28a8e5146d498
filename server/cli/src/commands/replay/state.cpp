#include <algorithm>

#include "commands/commands.hpp"
#include "commands/replay/replay_files.hpp"
#include "console/coverage_report.hpp"
#include "console/terminal.hpp"
#include "console/text_table.hpp"
#include "described/table_rows.hpp"
#include "io/quantities.hpp"
#include "json/state_json.hpp"
#include "playback/player.hpp"
#include "reprise/camera/camera.hpp"
#include "state/packed_rows.hpp"

namespace reprise::cli {
namespace {

struct StateArguments {
  std::string path;
  std::optional<Tick> tick;
  bool json = false;
};

struct Moment {
  Tick tick = 0;
  std::uint64_t hash = 0;
  StateView state;
  const World* world = nullptr;  ///< null for a keyframe of a game that this build cannot play

  std::optional<View> view(const PlayerSummary& player) const {
    return world == nullptr ? std::nullopt : view_of(*world, player.controller);
  }
};

void write_view(JsonWriter& json, const std::optional<View>& view) {
  if (!view) {
    json.null();
    return;
  }
  json.begin_object().field("position", view->position).field("yaw", view->yaw);
  json.field("pitch", view->pitch).field("field_of_view", view->field_of_view);
  json.key("viewport").begin_array().value(view->viewport.x).value(view->viewport.y);
  json.value(view->viewport.width).value(view->viewport.height).end_array().end_object();
}

/// Like the contacts it is keyed by row number, so the two share a scope and nothing else.
std::vector<TableRows> roster_of(const StateView& state) {
  std::vector<TableRows> tables = tables_in(state, Scope::pair);
  std::erase_if(tables, [](const TableRows& table) {
    return !table.description()->row.name.starts_with("engine:roster");
  });
  return tables;
}

std::string moment_as_json(const Moment& moment) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("tick", moment.tick).field("hash", hash_text(moment.hash));
  json.field("phase", phase_of(moment.state)).key("players").begin_array();
  for (const PlayerSummary& player : players_of(moment.state)) {
    write_player_members(json.begin_object(), player);
    write_view(json.key("view"), moment.view(player));
    json.end_object();
  }
  write_entities(json.end_array().key("entities"), moment.state);
  write_match_tables(json.key("match"), moment.state);
  write_keyed_tables(json.key("seats"), moment.state, tables_in(moment.state, Scope::seat));
  write_keyed_tables(json.key("timers"), moment.state, tables_in(moment.state, Scope::timer));
  write_keyed_tables(json.key("contacts"), moment.state, {TableRows(moment.state, "Contact")});
  write_keyed_tables(json.key("roster"), moment.state, roster_of(moment.state));
  json.end_object();
  return text + '\n';
}

std::string place_text(const std::optional<Vec3>& place) {
  const auto metres = [](Fixed value) { return with_decimals(value.to_double(), 2); };
  return place ? metres(place->x) + ' ' + metres(place->y) + ' ' + metres(place->z) : "-";
}

std::string players_as_text(const Moment& moment) {
  const auto degrees = [](Angle angle) { return with_decimals(angle.degrees().to_double(), 1); };
  TextTable table({">seat", "name", ">score", ">pawn", "position", ">yaw", ">pitch", "view from"});
  for (const PlayerSummary& player : players_of(moment.state)) {
    const std::optional<View> view = moment.view(player);
    table.add({player.seat ? std::to_string(*player.seat) : "AI", printable(player.name),
               std::to_string(player.score), player.pawn ? std::to_string(player.pawn.value) : "-",
               place_text(player.position), degrees(player.yaw), degrees(player.pitch),
               place_text(view ? std::optional(view->position) : std::nullopt)});
  }
  return table.text("  ");
}

/// A heading for each key of a scope, and under it a line for each of its components.
std::string rows_as_text(const StateView& state, const std::vector<TableRows>& tables,
                         const std::string& noun) {
  const TableRows entities(state, "Entity");
  std::string text;
  for (const std::uint32_t key : keys_of(tables)) {
    const Scope scope = tables.front().description()->scope;
    text += styled(Style::bold, scope == Scope::match ? noun : noun + ' ' + std::to_string(key));
    text += scope == Scope::entity ? ' ' + printable(entities.text(key, "type")) + '\n' : "\n";
    for (const TableRows& table : tables) {
      const std::optional<std::size_t> index = table.find(key);
      if (index && table.description() != entities.description()) {
        std::string line = "  " + table.description()->row.name + ' ';
        JsonWriter json(line);
        write_packed(json, *state.description, table.description()->row, table.row(*index));
        text += printable(line) + '\n';
      }
    }
  }
  return text;
}

std::string moment_as_text(const Moment& moment) {
  const StateView& state = moment.state;
  return styled(Style::bold, "tick " + std::to_string(moment.tick)) + ", " +
         printable(phase_of(state)) + ", hash " + hash_text(moment.hash) + "\n\n" +
         players_as_text(moment) + '\n' +
         rows_as_text(state, tables_in(state, Scope::match), "match") +
         rows_as_text(state, tables_in(state, Scope::seat), "seat") +
         rows_as_text(state, tables_in(state, Scope::entity), "entity") +
         rows_as_text(state, tables_in(state, Scope::timer), "timer") +
         rows_as_text(state, {TableRows(state, "Contact")}, "contact") +
         rows_as_text(state, roster_of(state), "player index");
}

void print_moment(const Moment& moment, bool json) {
  print(json ? moment_as_json(moment) : moment_as_text(moment));
}

Tick last_tick_of(const Source& source) {
  ReplayReader reader(source);
  if (reader.ending()) {
    return std::max<Tick>(reader.ending()->ticks, 1) - 1;
  }
  return std::max<Tick>(summarise(reader).ticks, 1) - 1;
}

/// For a replay that this build cannot play, which `refusal` says why.
void print_recorded_state(const Source& source, Tick tick, bool json, const ReplayError& refusal) {
  ReplayReader reader(source);
  reader.seek(std::max(tick, tick + 1));
  const Tick keyframe = reader.ticks();
  while (reader.ticks() <= tick) {
    if (!reader.next()) {
      refuse_missing_tick(reader, tick);
    }
  }
  const std::optional<StateImage> image = reader.recorded_state();
  if (!image) {
    const std::vector<IndexEntry>& index = reader.keyframes();
    const Tick near = keyframe == 0 && !index.empty() ? index.front().ticks : keyframe;
    throw ReplayError(refusal.status,
                      refusal.what() + (near == 0 ? std::string()
                                                  : ". Its keyframes can still be read, as with "
                                                    "--tick " +
                                                        std::to_string(near - 1)));
  }
  const Description& description = reader.header().description;
  print_moment({tick, hash_of(description, *image), {description, *image}}, json);
}

void print_state(const Program& program, const StateArguments& arguments) {
  const Source source = Source::file(arguments.path);
  const Tick tick = arguments.tick ? *arguments.tick : last_tick_of(source);
  std::optional<ReplayPlayer> player;
  try {
    player.emplace(source, program.games);
  } catch (const ReplayError& refusal) {
    print_recorded_state(source, tick, arguments.json, refusal);
    return;
  }
  warn_if_partly_compared(arguments.path, player->comparison().left_out().missing);
  // What a changed build makes of the tick is worth seeing, though it then fails.
  if (player->seek(tick)) {
    const Simulation& simulation = player->simulation();
    print_moment({tick, player->hash(), StateView(simulation), &simulation.world()},
                 arguments.json);
  }
  player->reach(tick);
}

}  // namespace

void add_state_command(CommandLine& line) {
  Command& command = line.add("state", "Print the whole state of a replay at a tick",
                              "state match.rpl --tick 600\n"
                              "state match.rpl --json");
  auto& arguments = command.keep<StateArguments>();
  command.argument("FILE", arguments.path, "A replay").required();
  command.option("--tick N", arguments.tick, "The state after this tick; by default, the last");
  command.json_flag(arguments.json);
  command.run = [&arguments](const Program& program) {
    about_replay(arguments.path, [&] { print_state(program, arguments); });
    return Exit::success;
  };
}

}  // namespace reprise::cli
