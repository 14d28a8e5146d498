#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "reprise/state/handles.hpp"

namespace reprise {

/// How many snapshots back a baseline may lie. Both ends keep no more than this.
inline constexpr std::size_t snapshot_history = 32;

/// The state inside one snapshot.
struct Delta {
  Tick tick = 0;
  std::optional<Tick> baseline;        ///< none: the payload applies to an empty replica
  std::span<const std::byte> payload;  ///< valid until its encoder is used again
};

}  // namespace reprise
