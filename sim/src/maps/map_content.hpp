#pragma once

#include <string>

#include "maps/navigation.hpp"

namespace reprise::detail {

struct MapContent {
  static const MapContent& of(const Map& map) { return *map.content_; }

  std::vector<std::byte> bytes;
  std::uint64_t hash = 0;
  std::vector<std::string> surfaces;
  Mesh mesh;
  Navigation navigation;
};

/// Checks all that a query takes for granted. Rejects by `name`.
MapContent read_map_content(std::span<const std::byte> bytes, std::string_view name);

}  // namespace reprise::detail
