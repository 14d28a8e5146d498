#pragma once

// The tables that a match has only if it can use them, so that other matches pay nothing.

#include <algorithm>
#include <vector>

#include "game/body_state.hpp"
#include "game/table_spec.hpp"

namespace reprise::detail {

/// Which map is open.
struct OpenMap {
  ActorId actor;
  std::uint64_t hash = 0;
};
REPRISE_NAMED(OpenMap, "engine:map", actor, hash)
REPRISE_REPLICATE(OpenMap, actor, hash)

inline constexpr std::array geometry_types{
    &row_type<RigidBody>, &row_type<Joint>,      &row_type<Chassis>,
    &row_type<Roll>,      &row_type<Hull>,       &row_type<Compound>,
    &row_type<Platform>,  &row_type<SlopeLimit>, &row_type<OpenMap>};
/// The first three, which only a game with physics can have.
inline constexpr std::span<const RowType* const> body_types = std::span(geometry_types).first<3>();

/// A bit for each of `geometry_types`.
using GeometryNeeds = unsigned;
constexpr GeometryNeeds need_of(const RowType& type) {
  return 1U << (std::ranges::find(geometry_types, &type) - geometry_types.begin());
}

GeometryNeeds geometry_needs(const Level& level);

/// It leaves out any whose name the game has taken.
std::vector<TableSpec> geometry_tables(const Registry& registry, GeometryNeeds needs);

/// Whether a description has this very component, and not a game's own of its name.
bool describes(const Description& description, const RowType& type);

}  // namespace reprise::detail
