#pragma once

#include <span>
#include <vector>

#include "game/table_spec.hpp"

namespace reprise::detail {

/// A level as data, with its names looked up and its values parsed. It points into no match.
struct LevelPlan {
  /// Bytes to write over a part of a component's packed row.
  struct Patch {
    std::size_t table = 0;
    std::uint32_t offset = 0;
    std::vector<std::byte> bytes;
    bool lengthens_list = false;  ///< `bytes` is a list's size, which only grows

    /// `packed` is scratch space.
    void apply(const RowType& type, void* row, std::vector<std::byte>& packed) const;
  };
  struct Actor {
    std::size_t type = 0;  ///< an index into the game's classes
    std::vector<Patch> patches;
  };

  std::vector<Actor> actors;
  std::shared_ptr<const Map> map;
  std::uint64_t fingerprint = 0;
};

/// Checks every name and value, so that a wrong level is rejected before tick 0, with its file and
/// line, and not when its turn comes.
LevelPlan plan_level(const Level& level, std::span<const ClassEntry> classes,
                     std::span<const TableSpec> tables);

}  // namespace reprise::detail
