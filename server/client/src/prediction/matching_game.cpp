#include "prediction/matching_game.hpp"

#include <algorithm>

#include "game/lookup.hpp"

namespace reprise {
namespace {

bool same_bindings(const Bindings& a, const Bindings& b) {
  const auto action = [](const ActionInfo& info) { return std::pair(info.id, info.resolution); };
  const auto link = [](const Binding& one) {
    return std::tuple(one.control, one.travel, one.action);
  };
  return std::ranges::equal(a.actions(), b.actions(), {}, action, action) &&
         std::ranges::equal(a.bindings(), b.bindings(), {}, link, link) &&
         a.keeps_raw_move() == b.keeps_raw_move();
}

void require_same_settings(const Game& game, std::span<const SettingValue> servers) {
  for (const SettingValue& value : servers) {
    if (find_setting(game, value.name) == nullptr) {
      reject("the server has the setting " + in_quotes(value.name) + ", which this client lacks");
    }
  }
  for (const SettingInfo& setting : game.settings()) {
    if (std::ranges::count(servers, setting.name, &SettingValue::name) == 0) {
      reject("this client has the setting " + in_quotes(setting.name) + ", which the server lacks");
    }
  }
}

/// Both are sorted by name.
template <class Item, class NameOf>
void require_same(const std::vector<Item>& own, const std::vector<Item>& servers, NameOf name_of) {
  const auto [ours, theirs] = std::ranges::mismatch(own, servers);
  if (ours == own.end() && theirs == servers.end()) {
    return;
  }
  const bool is_ours =
      theirs == servers.end() || (ours != own.end() && name_of(*ours) < name_of(*theirs));
  reject("this client's game and the server's differ in " +
         in_quotes(name_of(is_ours ? *ours : *theirs)));
}

}  // namespace

const Game& matching_game(std::span<const Game* const> games, const wire::Welcome& welcome) {
  const auto found = std::ranges::find(games, welcome.game, &Game::name);
  if (found == games.end()) {
    reject("this client does not have the code of the game " + in_quotes(welcome.game));
  }
  const Game& game = **found;
  for (const std::string& problem :
       {engine_rules_problem(welcome.engine_rules), rules_problem(game, welcome.rules_version)}) {
    if (!problem.empty()) {
      reject("the match " + problem);
    }
  }
  if (game.tick_rate != welcome.tick_rate) {
    reject("the match runs at " + std::to_string(welcome.tick_rate) +
           " ticks a second, and this client's game at " + std::to_string(game.tick_rate));
  }
  require_same_settings(game, welcome.settings);
  if (!same_bindings(game.bindings, welcome.bindings)) {
    reject("this client's game and the server's differ in their bindings");
  }
  return game;
}

void require_same_state(const Description& own, const Description& servers) {
  const auto record_name = [](const Field& record) { return record.name; };
  require_same(own.tables, servers.tables,
               [](const TableDescription& table) { return table.row.name; });
  require_same(own.events, servers.events, record_name);
  require_same(own.commands, servers.commands, record_name);
  require_same(own.names, servers.names, [](const std::string& name) { return name; });
}

}  // namespace reprise
