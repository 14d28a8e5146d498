#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "game/layout.hpp"

namespace reprise::detail {

/// The layouts that one registry's matches have needed so far. Any thread may ask for one.
///
/// A game gets a new cache when its registry changes. Its public fields can change unseen, so what
/// a layout takes from them and from the setup is compared each time. An entry never changes once
/// it is published, so there is no lock.
class LayoutCache {
 public:
  LayoutCache() = default;
  LayoutCache(const LayoutCache&) = delete;
  LayoutCache& operator=(const LayoutCache&) = delete;
  ~LayoutCache();

  /// `added_tables` must depend on the engine's rules version alone.
  std::shared_ptr<const Layout> layout_for(const MatchConfig& config, AddedTables added_tables);

 private:
  struct Entry;

  /// Filled from the first. Once all are taken, a match of yet another kind has a layout to itself.
  std::array<std::atomic<const Entry*>, 16> entries_{};
};

}  // namespace reprise::detail
