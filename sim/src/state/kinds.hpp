#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "state/packed_rows.hpp"

namespace reprise::detail {

constexpr std::uint32_t scalar_size(Kind kind) {
  switch (kind) {
    case Kind::int16:
    case Kind::uint16:
    case Kind::angle:
      return 2;
    case Kind::int32:
    case Kind::uint32:
    case Kind::entity:
    case Kind::timer:
    case Kind::name:
      return 4;
    case Kind::int64:
    case Kind::uint64:
    case Kind::fixed:
    case Kind::random:
      return 8;
    default:
      return 1;
  }
}

constexpr bool is_signed(Kind kind) {
  return (kind >= Kind::int8 && kind <= Kind::int64) || kind == Kind::fixed || kind == Kind::angle;
}

/// "true", "no", "On", "1" and the like.
std::optional<bool> parse_boolean(std::string_view text);

/// Decimal or 0x hexadecimal. A decimal such as "3.0" or "1e3" passes if it is whole.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// The reverse of `format_leaf`. Gives the problem, or an empty string, for the caller to place.
std::string read_leaf_text(const Leaf& leaf, std::string_view text, std::byte* row);

}  // namespace reprise::detail
