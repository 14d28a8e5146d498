#pragma once

#include "parts/entities.hpp"

namespace reprise::detail {

/// Moves the actors that have a `Platform`.
class Platforms {
 public:
  Platforms(World& world, Store& store, const Entities& entities)
      : world_(world), entities_(entities), platforms_(store.find(row_type<Platform>)) {}

  /// Whether the match has their table.
  bool exist() const { return platforms_ != nullptr; }
  void move() {
    for (std::uint32_t row = 0; platforms_ != nullptr && row < platforms_->size(); ++row) {
      move_one(row);
    }
  }

 private:
  void move_one(std::uint32_t row);

  World& world_;
  const Entities& entities_;
  Column* platforms_;
};

}  // namespace reprise::detail
