#pragma once

#include <string>

#include "reprise/game.hpp"

namespace reprise::detail {

/// One table of a game's state, before any match has made it.
struct TableSpec {
  const RowType* type = nullptr;
  Scope scope = Scope::entity;
  Lifetime lifetime = Lifetime::entity;
  std::string name{type->name};
  bool hashed = true;
  bool in_levels = false;              ///< whether a level file may write it
  std::uint32_t pairs_per_entity = 4;  ///< its room, if its scope is `pair`
};

}  // namespace reprise::detail
