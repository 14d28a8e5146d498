#include <charconv>

#include "commands/commands.hpp"
#include "commands/replay/replay_files.hpp"
#include "console/terminal.hpp"
#include "console/text_table.hpp"
#include "file/reader.hpp"
#include "hosting/booking.hpp"
#include "io/quantities.hpp"
#include "json/state_json.hpp"
#include "json/user_json.hpp"
#include "options/scoreboard.hpp"
#include "reprise/map.hpp"

namespace reprise::cli {
namespace {

struct InfoArguments {
  std::string path;
  bool json = false;
};

/// A setting is recorded as text, and a file may hold any.
void write_setting(JsonWriter& json, const std::string& text) {
  const std::optional<Fixed> number = parse_fixed(text);
  std::int64_t whole = 0;
  std::from_chars(text.data(), text.data() + text.size(), whole);
  if (text == "true" || text == "false" || text == std::to_string(whole) ||
      (number && text == to_string(*number))) {
    json.raw(text);
  } else {
    json.value(text);
  }
}

void write_header(JsonWriter& json, const ReplayHeader& header) {
  json.field("game", header.game)
      .field("seed", header.setup.seed)
      .field("rules_version", header.setup.rules_version)
      .field("engine_rules_version", header.setup.engine_rules)
      .field("tick_rate", header.tick_rate)
      .field("bots", header.setup.bots)
      .field("traced", header.traced);
  json.key("settings").begin_object();
  for (const SettingValue& setting : header.setup.settings) {
    write_setting(json.key(setting.name), setting.text);
  }
  json.end_object().key("levels").begin_array();
  for (const Level& level : header.setup.levels) {
    json.begin_object().field("name", level.name).field("source", level.source);
    json.field("actors", level.actors.size());
    if (level.map) {
      json.key("map")
          .begin_object()
          .field("file", level.map_file)
          .field("hash", hash_text(level.map->hash()));
      json.field("triangles", level.map->triangle_count()).end_object();
    }
    json.end_object();
  }
  write_metadata(json.end_array(), without_booking_facts(header.metadata));
}

std::string info_as_json(ReplayReader& reader, const ReplaySummary& summary, std::uint64_t bytes) {
  std::string text;
  JsonWriter json(text);
  write_header(json.begin_object(), reader.header());
  const AppendPoint end = reader.append_point();
  json.field("ticks", summary.ticks)
      .field("seconds", static_cast<double>(summary.ticks) / reader.header().tick_rate)
      .field("hash", end.ticks == 0 ? std::nullopt : std::optional(hash_text(end.hash)))
      .field("complete", summary.status == ReplayStatus::ok)
      .field("status", name_of(summary.status))
      .field("bytes", bytes)
      .field("input_lines", summary.entries)
      .field("keyframes", end.index.size());
  if (summary.status != ReplayStatus::ok) {
    json.field("message", summary.problem);
  }
  json.key("players").begin_array();
  for (const ReplaySummary::Stay& stay : summary.players) {
    json.begin_object().field("seat", stay.seat).field("name", stay.name);
    write_user_members(json, recorded_user(stay.user));
    json.field("joined", stay.joined).field("left", stay.left).end_object();
  }
  json.end_array();
  const std::optional<Ending>& ending = reader.ending();
  if (ending && ending->fault) {
    json.field("error", ending->fault->message);
  }
  if (ending && !ending->fault) {
    write_result(json.key("result"), ending->result);
  } else {
    json.key("result").null();
  }
  json.end_object();
  return text + '\n';
}

std::string info_line(std::string_view name, const std::string& value) {
  constexpr std::size_t name_width = 10;
  const std::string label = printable(name);
  return label + std::string(name_width - std::min(label.size(), name_width - 1), ' ') +
         printable(value) + '\n';
}

std::string header_as_text(const ReplayHeader& header) {
  std::string settings;
  for (const SettingValue& setting : header.setup.settings) {
    settings += (settings.empty() ? "" : " ") + setting.name + '=' + setting.text;
  }
  std::string text =
      info_line("game", header.game + ", rules version " +
                            std::to_string(header.setup.rules_version) + ", engine rules version " +
                            std::to_string(header.setup.engine_rules)) +
      info_line("seed", std::to_string(header.setup.seed)) + info_line("settings", settings) +
      (header.setup.bots == 0 ? "" : info_line("bots", with_commas(header.setup.bots)));
  for (const Level& level : header.setup.levels) {
    text += info_line(
        "level",
        level.name + ", " + counted(level.actors.size(), "actor") +
            (level.map ? " on a map of " + counted(level.map->triangle_count(), "triangle") : "") +
            ", from " + level.source);
  }
  for (const auto& [name, value] : without_booking_facts(header.metadata)) {
    text += info_line(name, value);
  }
  return text;
}

std::string info_as_text(ReplayReader& reader, const ReplaySummary& summary, std::uint64_t bytes) {
  const ReplayHeader& header = reader.header();
  const AppendPoint end = reader.append_point();
  std::string text =
      header_as_text(header) +
      info_line("length", counted(summary.ticks, "tick") + " at " +
                              std::to_string(header.tick_rate) + " Hz (" +
                              as_duration(static_cast<double>(summary.ticks) / header.tick_rate) +
                              "), " + counted(summary.entries, "input line")) +
      info_line(
          "file",
          std::string(summary.status == ReplayStatus::ok ? "complete" : name_of(summary.status)) +
              ", " + as_bytes(static_cast<double>(bytes)) + ", " +
              counted(end.index.size(), "keyframe") + (header.traced ? ", traced" : "")) +
      (end.ticks == 0 ? "" : info_line("hash", hash_text(end.hash)));

  const bool has_users =
      std::ranges::any_of(summary.players, [](const auto& stay) { return !stay.user.empty(); });
  TextTable players({">seat", "name", ">joined", ">left", has_users ? "user" : ""});
  for (const ReplaySummary::Stay& stay : summary.players) {
    players.add({std::to_string(stay.seat), printable(stay.name), std::to_string(stay.joined),
                 stay.left ? std::to_string(*stay.left) : "-", printable(stay.user)});
  }
  text += summary.players.empty() ? "" : '\n' + players.text("  ");
  if (const std::optional<Ending>& ending = reader.ending()) {
    text += '\n' + (ending->fault ? "Game code threw on tick " + std::to_string(ending->ticks) +
                                        ": " + printable(ending->fault->message) + '\n'
                                  : scoreboard(ending->result));
  }
  return text;
}

Exit print_info(const InfoArguments& arguments) {
  ReplaySummary summary;
  about_replay(arguments.path, [&] {
    const Source source = Source::file(arguments.path);
    ReplayReader reader(source);
    summary = summarise(reader);
    print((arguments.json ? info_as_json : info_as_text)(reader, summary, source.size));
  });
  return report_status(arguments.path, summary.status, summary.problem);
}

}  // namespace

void add_info_command(CommandLine& line) {
  Command& command =
      line.add("info", "Print a replay's header, length, players and result", "info match.rpl");
  auto& arguments = command.keep<InfoArguments>();
  command.argument("FILE", arguments.path, "A replay, of any game").required();
  command.json_flag(arguments.json);
  command.run = [&arguments](const Program&) { return print_info(arguments); };
}

}  // namespace reprise::cli
