#pragma once

#include "maps/navigation.hpp"

namespace reprise::detail {

/// The doors of each polygon in turn. Along X or Z, edges that differ in height by up to `step` are
/// joined too, since polygons that were baked in separate tiles share no corners.
std::vector<std::vector<Navigation::Door>> find_doors(std::span<const Navigation::Polygon> polygons,
                                                      std::int64_t step);

}  // namespace reprise::detail
