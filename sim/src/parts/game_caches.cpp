#include "parts/game_caches.hpp"

#include <algorithm>
#include <utility>

#include "parts/timers.hpp"

namespace reprise::detail {

GameCaches::GameCaches(const World& world, Store& store, const MatchConfig& config,
                       Entities& entities)
    : world_(world) {
  const std::span<Column> columns = store.columns();
  for (const CacheEntry& entry : config.registry().caches) {
    Cache& cache = caches_.emplace_back();
    cache.entry = &entry;
    for (const RowType* type : entry.inputs) {
      const auto input = std::ranges::find_if(columns, [type](const Column& column) {
        return &column.type() == type && !Timers::holds_payloads(column);
      });
      if (input == columns.end()) {
        fail("the cache " + in_quotes(entry.name) + " is built from " + in_quotes(type->name) +
             ", which is not declared: list it with Game::components, Game::mode_state or "
             "Game::instance_state");
      }
      cache.inputs.push_back(&*input);
      entities.touch_on_destroy(*input);
    }
  }
}

const void* GameCaches::read(const void* cpp_type) const {
  const std::size_t index = index_of(cpp_type);
  if (!is_current(index)) {
    build(index);
  }
  if (innermost_build_ != nullptr && std::ranges::count(innermost_build_->sources, index) == 0) {
    innermost_build_->sources.push_back(index);
  }
  return caches_[index].value;
}

void GameCaches::close_tick() {
  // A table counts as written when a reference is handed out, and the write itself may have come
  // after a build. That build must not outlive the tick, since a restore would not repeat it.
  for (Cache& cache : caches_) {
    if (const std::uint64_t now = cache.revision();
        std::exchange(cache.last_tick_revision, now) != now) {
      cache.stale = true;
    }
  }
}

void GameCaches::drop(std::size_t index) {
  assert(index < caches_.size());
  caches_[index].stale = true;
  caches_[index].storage.reset();
}

void GameCaches::drop_all() {
  for (std::size_t index = 0; index < caches_.size(); ++index) {
    drop(index);
  }
}

std::uint64_t GameCaches::Cache::revision() const {
  std::uint64_t sum = 0;
  for (const Table* input : inputs) {
    sum += input->revision();
  }
  return sum;
}

std::size_t GameCaches::index_of(const void* cpp_type) const {
  for (std::size_t index = 0; index < caches_.size(); ++index) {
    if (caches_[index].entry->cpp_type == cpp_type) {
      return index;
    }
  }
  fail("asked for a cache of a type that is not declared: list it with Game::cache");
}

bool GameCaches::is_current(std::size_t index) const {
  const Cache& cache = caches_[index];
  return !cache.stale && cache.built_revision == cache.revision() &&
         std::ranges::all_of(cache.sources,
                             [this](std::size_t source) { return is_current(source); });
}

void GameCaches::build(std::size_t index) const {
  Cache& cache = caches_[index];
  if (cache.building) {
    fail("the cache " + in_quotes(cache.entry->name) + " is read while it is being built");
  }
  // Its readers could not tell afterwards that it had been stale.
  for (Cache& reader : caches_) {
    if (std::ranges::count(reader.sources, index) != 0) {
      reader.stale = true;
    }
  }
  // A build that throws leaves the cache stale, and free to be built again.
  struct Building {
    Cache*& innermost;
    Cache* outer;
    ~Building() { std::exchange(innermost, outer)->building = false; }
  };
  const Building building{innermost_build_, std::exchange(innermost_build_, &cache)};
  cache.building = true;
  cache.stale = true;
  cache.sources.clear();
  cache.value = cache.entry->build(world_, cache.storage);
  cache.built_revision = cache.revision();
  cache.stale = false;
}

}  // namespace reprise::detail
