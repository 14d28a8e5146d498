#pragma once

#include <vector>

#include "game/level_plan.hpp"
#include "game/match_config.hpp"
#include "game/table_spec.hpp"

namespace reprise::detail {

inline constexpr RandomStream default_stream{"default"};
/// What the names of streams' tables begin with.
inline constexpr std::string_view stream_prefix = "random:";
/// The level of a game that declares none.
inline constexpr std::string_view empty_level = "empty";

/// Gives the tables that a version of the engine's rules adds to those of every version.
using AddedTables = std::vector<TableSpec> (*)(const MatchConfig&);

bool is_engine_event(const RowType& type);

/// The tables that a game has under any rules, and those that its levels `may_need`, in no order.
/// None of its code is run.
std::vector<TableDescription> declared_tables(const Registry& registry,
                                              GeometryNeeds may_need = ~0U);

/// All that is the same for the matches of a game, and so is worked out once and shared. It points
/// into no `Game`, since copies of one share it too.
struct Layout {
  /// It may read no more of `config` than the registry and what `LayoutCache` compares.
  Layout(const MatchConfig& config, AddedTables added_tables);

  std::vector<TableSpec> tables;   ///< sorted by name
  std::vector<EventEntry> events;  ///< the game's and the engine's, sorted by name
  /// Beside `Registry::levels`. Empty for one in code, and for one that a file stands in for.
  std::vector<LevelPlan> level_plans;
  Description description;
  std::uint64_t fingerprint = 0;  ///< of the tables and classes
};

}  // namespace reprise::detail
