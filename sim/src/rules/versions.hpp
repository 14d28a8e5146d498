#pragma once

#include <memory>

#include "parts/contacts.hpp"
#include "parts/controllers.hpp"
#include "parts/history.hpp"
#include "parts/movement.hpp"
#include "parts/possessions.hpp"
#include "parts/rules.hpp"

namespace reprise::detail {

/// What a version's `Rules` may use.
struct RulesContext {
  World& world;
  Store& store;
  const MatchConfig& config;
  Entities& entities;
  const Possessions& possessions;
  Space& space;
  History& history;
  Movement& movement;
  Contacts& contacts;
};

/// One version of the engine's rules.
struct RulesVersion {
  AddedTables added_tables;
  std::unique_ptr<Rules> (*make)(const RulesContext& context);
};

extern const RulesVersion rules1;
extern const RulesVersion rules2;

/// `version` has passed `engine_rules_problem`.
inline const RulesVersion& engine_rules_of(std::uint32_t version) {
  static constexpr std::array<const RulesVersion*, engine_rules_version> versions{&rules1, &rules2};
  assert(version >= 1 && version <= versions.size());
  return *versions[version - 1];
}

}  // namespace reprise::detail
