#include "game/layout_cache.hpp"

#include <algorithm>

namespace reprise::detail {

struct LayoutCache::Entry {
  Entry(const MatchConfig& config, AddedTables added_tables)
      : engine_rules(config.setup().engine_rules),
        file_needs(config.file_needs()),
        layout(std::make_shared<const Layout>(config, added_tables)) {
    for (const ActionInfo& action : config.game().bindings.actions()) {
      actions.push_back(action.name);
    }
    for (const Level& level : config.setup().levels) {
      level_files.push_back(level.name);
    }
  }

  bool serves(const MatchConfig& config) const {
    return engine_rules == config.setup().engine_rules && file_needs == config.file_needs() &&
           std::ranges::equal(actions, config.game().bindings.actions(), {}, {},
                              &ActionInfo::name) &&
           std::ranges::equal(level_files, config.setup().levels, {}, {}, &Level::name);
  }

  std::uint32_t engine_rules;
  GeometryNeeds file_needs;
  std::vector<std::string> actions;
  std::vector<std::string> level_files;
  std::shared_ptr<const Layout> layout;
};

LayoutCache::~LayoutCache() {
  for (const std::atomic<const Entry*>& entry : entries_) {
    delete entry.load();
  }
}

std::shared_ptr<const Layout> LayoutCache::layout_for(const MatchConfig& config,
                                                      AddedTables added_tables) {
  std::unique_ptr<const Entry> made;
  for (std::atomic<const Entry*>& place : entries_) {
    const Entry* known = place.load();
    if (known == nullptr) {
      if (!made) {
        made = std::make_unique<const Entry>(config, added_tables);
      }
      if (place.compare_exchange_strong(known, made.get())) {
        return made.release()->layout;
      }
    }
    // If another thread took the place first, it has most likely made the same.
    if (known->serves(config)) {
      return known->layout;
    }
  }
  return made ? made->layout : std::make_shared<const Layout>(config, added_tables);
}

}  // namespace reprise::detail
