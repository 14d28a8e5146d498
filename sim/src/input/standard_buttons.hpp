#pragma once

#include <array>
#include <cstdint>

#include "reprise/input/bindings.hpp"

namespace reprise::detail {

/// Which action of a binding table stands behind each of the eight standard buttons.
class StandardButtons {
 public:
  static constexpr std::size_t count = 8;

  explicit StandardButtons(const Bindings& bindings);

  /// The button's action as a bit for its index, or 0 if the table lacks it.
  std::uint64_t action_of(std::size_t button) const { return actions_[button]; }
  std::uint64_t all_actions() const { return all_; }
  /// The bits of `MoveIntent::buttons` for these actions.
  std::uint8_t of(std::uint64_t actions) const;

 private:
  std::array<std::uint64_t, count> actions_{};
  std::uint64_t all_ = 0;
};

}  // namespace reprise::detail
