#pragma once

#include <utility>
#include <vector>

#include "game/geometry_tables.hpp"
#include "reprise/game.hpp"

namespace reprise::detail {

struct LevelMap {
  std::string_view level;
  std::shared_ptr<const Map> map;
};

/// A game and a setup, checked and spelled out. None of it changes during the match.
class MatchConfig {
 public:
  /// Rejects a wrong setting or rules version.
  MatchConfig(const Game& game, MatchSetup setup);

  const Game& game() const { return game_; }
  const Registry& registry() const { return game_.registry_; }
  const GameMode& mode() const { return *registry().mode; }
  LayoutCache& layouts() const { return *game_.layouts_; }
  const MatchSetup& setup() const { return setup_; }
  int seat_count() const { return seat_count_; }
  /// Of the level files, and of those of the game's own levels that none stands in for.
  std::span<const LevelMap> maps() const { return maps_; }
  /// Of the level files alone.
  GeometryNeeds file_needs() const { return file_needs_; }

  std::int64_t setting(const SettingInfo& setting) const;
  /// Null if the game has no such class.
  const ClassEntry* find_class(Name type) const;
  /// Fails if it has none. `name` is for that message.
  const ClassEntry& declared_class(Name type, std::string_view name) const;
  /// How many entities the match has room for. `world` need only answer for the settings.
  std::uint32_t entity_capacity(const World& world) const;

 private:
  void choose_rules();
  void check_physics() const;
  void choose_settings();
  void look_at_levels();

  const Game& game_;
  MatchSetup setup_;
  std::vector<std::pair<Name, std::int64_t>> setting_values_;  ///< beside `Registry::settings`
  int seat_count_ = 0;
  std::vector<LevelMap> maps_;
  GeometryNeeds file_needs_ = 0;
};

}  // namespace reprise::detail
