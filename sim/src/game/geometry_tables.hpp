#pragma once

// The tables that a match has only if it can use them, so that other matches pay nothing.

#include <vector>

#include "game/table_spec.hpp"
#include "reprise/geometry.hpp"

namespace reprise::detail {

/// Which map is open.
struct OpenMap {
  ActorId actor;
  std::uint64_t hash = 0;
};
REPRISE_NAMED(OpenMap, "engine:map", actor, hash)
REPRISE_REPLICATE(OpenMap, actor, hash)

inline constexpr std::array geometry_types{&row_type<Hull>, &row_type<Platform>,
                                           &row_type<SlopeLimit>, &row_type<OpenMap>};

/// A bit for each of `geometry_types`.
using GeometryNeeds = unsigned;
GeometryNeeds geometry_needs(const Level& level);

/// It leaves out any whose name the game has taken.
std::vector<TableSpec> geometry_tables(const Registry& registry, GeometryNeeds needs);

/// Whether a description has this very component, and not a game's own of its name.
bool describes(const Description& description, const RowType& type);

}  // namespace reprise::detail
