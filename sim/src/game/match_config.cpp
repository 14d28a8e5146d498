#include "game/match_config.hpp"

#include <algorithm>

#include "game/lookup.hpp"
#include "maps/map_format.hpp"
#include "reprise/map.hpp"
#include "reprise/simulation.hpp"

namespace reprise::detail {
namespace {

constexpr int default_actor_limit = 2048;
constexpr int largest_actor_limit = 2'000'000;
constexpr int highest_tick_rate = 240;
/// A controller and a pawn, and one of each more that waits for the flush.
constexpr std::size_t entities_per_player = 4;

[[noreturn, gnu::cold, gnu::noinline]] void fail_undeclared(const SettingInfo& setting) {
  fail("the setting " + in_quotes(setting.name) + " is not declared: list it with Game::settings");
}

}  // namespace

MatchConfig::MatchConfig(const Game& game, MatchSetup setup)
    : game_(game), setup_(std::move(setup)) {
  if (game.tick_rate < 1 || game.tick_rate > highest_tick_rate) {
    fail("Game::tick_rate must be from 1 to " + std::to_string(highest_tick_rate));
  }
  if (setup_.bots > max_bots) {
    reject("a match has at most " + std::to_string(max_bots) + " bots");
  }
  choose_rules();
  for (const Name type : {registry().pawn_class, registry().player_class, registry().ai_class}) {
    if (type && find_class(type) == nullptr) {
      fail("a class that the mode names takes arguments: give them with Game::add_class");
    }
  }
  check_physics();
  choose_settings();
  look_at_levels();
}

void MatchConfig::check_physics() const {
  constexpr int lowest_tick_rate = 20;
  if (!registry().physics) {
    for (const ComponentEntry& component : registry().components) {
      if (std::ranges::count(body_types, component.type) != 0) {
        fail(in_quotes(component.type->name) + " does nothing alone: call add_physics");
      }
    }
  } else if (game_.tick_rate < lowest_tick_rate) {
    fail("physics needs a Game::tick_rate of at least " + std::to_string(lowest_tick_rate));
  } else if (setup_.engine_rules == 1 && !registry().physics->options.only_in_levels) {
    reject("the game " + in_quotes(game_.name) +
           " has physics, which needs engine rules 2 or later");
  }
}

void MatchConfig::look_at_levels() {
  for (const Level& level : setup_.levels) {
    file_needs_ |= geometry_needs(level);
    if (level.map) {
      maps_.push_back({level.name, level.map});
    }
  }
  for (const LevelEntry& level : registry().levels) {
    if (level.data && level.data->map &&
        std::ranges::count(setup_.levels, level.name, &Level::name) == 0) {
      maps_.push_back({level.name, level.data->map});
    }
  }
  std::size_t bytes = 0;
  for (const LevelMap& level : maps_) {
    bytes += level.map->bytes().size();
    if (bytes > max_match_map_bytes) {
      reject("the maps of a match's levels take more than the limit of " +
             std::to_string(max_match_map_bytes) + " bytes");
    }
  }
}

void MatchConfig::choose_rules() {
  if (setup_.rules_version == 0) {
    setup_.rules_version = game_.rules_version;
  }
  if (setup_.engine_rules == 0) {
    setup_.engine_rules = game_.engine_rules == 0 ? engine_rules_version : game_.engine_rules;
  }
  for (const std::string& problem :
       {engine_rules_problem(setup_.engine_rules), rules_problem(game_, setup_.rules_version)}) {
    if (!problem.empty()) {
      reject("this match " + problem);
    }
  }
}

void MatchConfig::choose_settings() {
  const std::vector<SettingInfo>& settings = registry().settings;
  setting_values_.reserve(settings.size());
  for (const SettingInfo& setting : settings) {
    setting_values_.emplace_back(setting.id, setting.initial);
  }
  for (const SettingValue& value : setup_.settings) {
    const SettingInfo& setting = setting_named(game_, value.name);
    setting_values_[static_cast<std::size_t>(&setting - settings.data())].second =
        setting.parse(value.text);
  }
  setup_.settings.clear();
  setup_.settings.reserve(settings.size());
  for (std::size_t i = 0; i < settings.size(); ++i) {
    setup_.settings.push_back(
        {std::string(settings[i].name), settings[i].format(setting_values_[i].second)});
  }
  const std::int64_t wanted = setting(seats_setting);
  if (wanted < 0 || wanted > max_seats) {
    reject("a match has at most " + std::to_string(max_seats) + " seats");
  }
  seat_count_ = static_cast<int>(wanted);
}

std::int64_t MatchConfig::setting(const SettingInfo& setting) const {
  for (const auto& [id, value] : setting_values_) {
    if (id == setting.id) {
      return value;
    }
  }
  fail_undeclared(setting);
}

const ClassEntry* MatchConfig::find_class(Name type) const {
  const auto found = std::ranges::find(registry().classes, type, &ClassEntry::id);
  return found == registry().classes.end() ? nullptr : &*found;
}

const ClassEntry& MatchConfig::declared_class(Name type, std::string_view name) const {
  const ClassEntry* found = find_class(type);
  if (found == nullptr) {
    fail("the class " + in_quotes(name) + " is not declared: list it with Game::add_class");
  }
  return *found;
}

std::uint32_t MatchConfig::entity_capacity(const World& world) const {
  const int actors = game_.actor_limit ? game_.actor_limit(world) : default_actor_limit;
  if (actors < 0 || actors > largest_actor_limit) {
    fail("Game::actor_limit must be from 0 to " + std::to_string(largest_actor_limit));
  }
  std::size_t declared = 0;
  for (const Level& level : setup_.levels) {
    declared = std::max(declared, level.actors.size());
  }
  for (const LevelEntry& level : registry().levels) {
    declared = std::max(declared, level.data ? level.data->actors.size() : 0);
  }
  const std::size_t players = static_cast<std::size_t>(seat_count_) + setup_.bots;
  declared += maps_.empty() ? 0 : 1;
  return static_cast<std::uint32_t>(static_cast<std::size_t>(actors) + declared +
                                    (entities_per_player * players));
}

}  // namespace reprise::detail
