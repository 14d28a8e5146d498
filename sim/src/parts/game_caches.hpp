#pragma once

#include <memory>
#include <vector>

#include "parts/entities.hpp"

namespace reprise::detail {

/// The values that `Game::cache` declares. Each is built by the first reader that finds it stale.
class GameCaches {
 public:
  /// Fails if a cache names state that the game has not declared.
  GameCaches(const World& world, Store& store, const MatchConfig& config, Entities& entities);

  /// These two fail for a type that is no cache.
  const void* read(const void* cpp_type) const;
  void invalidate(const void* cpp_type) { caches_[index_of(cpp_type)].stale = true; }

  void close_tick();
  /// Destroys the value too, so that the next build inherits nothing.
  void drop(std::size_t index);
  void drop_all();

 private:
  struct Cache {
    const CacheEntry* entry = nullptr;
    std::vector<const Table*> inputs;
    std::vector<std::size_t> sources;  ///< the caches that its last build read
    std::shared_ptr<void> storage;
    const void* value = nullptr;
    std::uint64_t built_revision = 0;
    std::uint64_t last_tick_revision = 0;
    bool stale = true;
    bool building = false;

    /// Differs from its last value if an input may have been written.
    std::uint64_t revision() const;
  };

  std::size_t index_of(const void* cpp_type) const;
  bool is_current(std::size_t index) const;
  void build(std::size_t index) const;

  const World& world_;
  mutable std::vector<Cache> caches_;
  mutable Cache* innermost_build_ = nullptr;
};

}  // namespace reprise::detail
