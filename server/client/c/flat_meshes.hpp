#pragma once

#include <map>
#include <vector>

#include "game/form_mesh.hpp"
#include "reprise/client.h"
#include "reprise/replica.hpp"

namespace reprise::c_api {

/// Maps and hulls as the C API's arrays, made when they are asked for.
class FlatMeshes {
 public:
  std::optional<reprise_mesh> flatten(const Replica& replica, ActorId actor);

 private:
  struct Entry {
    std::uint64_t map = 0;  ///< its hash, or 0 for a hull
    detail::FormMesh hull;
    std::uint32_t revision = 0;
    std::vector<float> corners;
    std::vector<std::uint32_t> surfaces;
  };

  void fill(Entry& entry, std::span<const detail::Facet> facets);

  std::map<std::uint32_t, Entry> entries_;  ///< by actor
  std::size_t tidy_at_ = 0;
  std::uint32_t revisions_ = 0;
};

}  // namespace reprise::c_api
