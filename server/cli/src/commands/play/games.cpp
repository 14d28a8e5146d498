#include "brains/catalogue.hpp"
#include "commands/commands.hpp"
#include "console/terminal.hpp"
#include "console/text_table.hpp"
#include "json/bindings_json.hpp"
#include "json/json_writer.hpp"
#include "reprise/game.hpp"

namespace reprise::cli {
namespace {

struct GamesOptions {
  std::string game;
  bool json = false;
};

std::string game_as_text(const Game& game) {
  TextTable settings({"Setting", ">Default", "Range", ""});
  for (const SettingInfo& setting : game.settings()) {
    settings.add({std::string(setting.name), setting.format(setting.initial),
                  setting.format(setting.low) + (setting.kind == Kind::boolean ? " or " : " to ") +
                      setting.format(setting.high),
                  std::string(setting.help)});
  }
  TextTable actions({"Action", "Kind", "Controls"});
  for (std::size_t index = 0; const ActionInfo& action : game.bindings.actions()) {
    std::string controls;
    for (const std::string& name : controls_of(game.bindings, index++)) {
      controls += (controls.empty() ? "" : ", ") + name;
    }
    actions.add(
        {action.name, action.resolution == Resolution::analog ? "analog" : "digital", controls});
  }
  const std::string& layout = game.bindings.touch_layout();
  return styled(Style::bold, game.name) + (game.summary.empty() ? "" : ": " + game.summary) +
         "\n  " + std::to_string(game.tick_rate) + " ticks a second, rules version " +
         std::to_string(game.rules_version) + (layout.empty() ? "" : ", touch layout " + layout) +
         "\n\n" + settings.text("  ") + '\n' + actions.text("  ") + '\n';
}

void write_game(JsonWriter& json, const Game& game) {
  json.begin_object().field("name", game.name).field("summary", game.summary);
  json.field("tick_rate", game.tick_rate).field("rules_version", game.rules_version);
  json.key("settings").begin_array();
  for (const SettingInfo& setting : game.settings()) {
    json.begin_object().field("name", setting.name).field("help", setting.help);
    json.key("default").raw(setting.format(setting.initial));
    json.key("min").raw(setting.format(setting.low)).key("max").raw(setting.format(setting.high));
    json.end_object();
  }
  write_actions(json.end_array().key("actions"), game.bindings);
  json.field("touch_layout", game.bindings.touch_layout()).end_object();
}

std::string games_as_json(std::span<const Game> games, std::span<const BrainType> brains) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().key("games").begin_array();
  for (const Game& game : games) {
    write_game(json, game);
  }
  json.end_array().key("brains").begin_array();
  for (const BrainType& brain : brains) {
    json.begin_object().field("name", brain.name).field("summary", brain.summary).end_object();
  }
  json.end_array().end_object();
  return text + '\n';
}

std::string games_as_text(std::span<const Game> games, std::span<const BrainType> brains) {
  std::string text;
  for (const Game& game : games) {
    text += game_as_text(game);
  }
  TextTable table({"Brain", ""});
  for (const BrainType& brain : brains) {
    table.add({brain.name, brain.summary});
  }
  return text + table.text();
}

}  // namespace

void add_games_command(CommandLine& line) {
  Command& command = line.add(
      "games", "List the games with their settings, actions and bindings, and the brains", "games");
  auto& options = command.keep<GamesOptions>();
  command.option("--game NAME", options.game, "List this game alone");
  command.json_flag(options.json);
  command.run = [&options](const Program& program) {
    const std::span<const Game> games =
        options.game.empty() ? program.games
                             : std::span(&choose_game(program.games, options.game), 1);
    const std::vector<BrainType> brains = all_brains(program.brains);
    print(options.json ? games_as_json(games, brains) : games_as_text(games, brains));
    return Exit::success;
  };
}

}  // namespace reprise::cli
