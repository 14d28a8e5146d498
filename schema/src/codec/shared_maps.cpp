#include "codec/shared_maps.hpp"

#include <algorithm>
#include <atomic>

#include "maps/map_format.hpp"

namespace reprise {
namespace {

using MapList = std::vector<std::pair<std::uint64_t, std::weak_ptr<const Map>>>;

/// Never destroyed, since a thread may outlast `main`.
MapList& map_list() {
  static auto* const list = new MapList;
  return *list;
}

/// The list, for as long as this lives. WebAssembly has no mutex, and it is held only for a moment.
class OpenMaps {
 public:
  OpenMaps() {
    while (is_held.test_and_set(std::memory_order_acquire)) {
    }
  }
  OpenMaps(const OpenMaps&) = delete;
  OpenMaps& operator=(const OpenMaps&) = delete;
  ~OpenMaps() { is_held.clear(std::memory_order_release); }

  MapList& list = map_list();

 private:
  static inline std::atomic_flag is_held;
};

}  // namespace

std::shared_ptr<const Map> find_shared_map(std::uint64_t hash) {
  const OpenMaps open;
  std::erase_if(open.list, [](const auto& entry) { return entry.second.expired(); });
  const auto found =
      std::ranges::find(open.list, hash, [](const auto& entry) { return entry.first; });
  return found == open.list.end() ? nullptr : found->second.lock();
}

std::shared_ptr<const Map> open_shared_map(ByteView bytes, std::string_view name) {
  if (bytes.size() >= map_format::head_bytes) {
    const auto hash = ByteReader(bytes.subspan(map_format::magic.size())).integer<std::uint64_t>();
    if (auto known = find_shared_map(hash); known && std::ranges::equal(known->bytes(), bytes)) {
      return known;
    }
  }
  try {
    std::shared_ptr<const Map> map = Map::open(bytes, name);
    OpenMaps().list.emplace_back(map->hash(), map);
    return map;
  } catch (const InputError& error) {
    malformed(error.what());
  }
}

}  // namespace reprise
