#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

namespace reprise {

/// A declared name as it lies in state: its 32-bit FNV-1a hash. Unlike an index, it stays the same
/// when declarations are added or reordered. A game refuses two declarations that collide.
struct Name {
  std::uint32_t hash = 0;

  constexpr Name() = default;
  constexpr explicit Name(std::string_view text)
      : hash(from_hash(2166136261U).followed_by(text).hash) {}
  static constexpr Name from_hash(std::uint32_t hash) {
    Name name;
    name.hash = hash;
    return name;
  }

  /// The name of this one's text with `text` appended.
  constexpr Name followed_by(std::string_view text) const {
    Name longer = *this;
    for (const char letter : text) {
      longer.hash = (longer.hash ^ static_cast<std::uint8_t>(letter)) * 16777619U;
    }
    return longer;
  }

  constexpr explicit operator bool() const { return hash != 0; }
  friend constexpr auto operator<=>(Name, Name) = default;
};

}  // namespace reprise
