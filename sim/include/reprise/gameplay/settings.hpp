#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "reprise/math/decimal.hpp"
#include "reprise/state/description.hpp"
#include "reprise/state/handles.hpp"

namespace reprise {

/// A setting with its type erased. The values are raw, as `kind` holds them.
struct SettingInfo {
  std::string_view name;
  std::string_view help;
  Name id;
  Kind kind = Kind::int32;  ///< boolean, int32 or fixed
  std::int64_t initial = 0;
  std::int64_t low = 0;
  std::int64_t high = 1;

  std::string format(std::int64_t raw) const;
  /// Rejects text that is not of the kind or in the range, and says what is.
  std::int64_t parse(std::string_view text) const;
};

/// A typed handle to a value that is chosen for each match with `--set`. Declare it once:
/// `constexpr Setting<int> lives{"lives", 3, 1, 99, "lives at the start"};`
template <class T>
  requires std::is_same_v<T, int> || std::is_same_v<T, Fixed> || std::is_same_v<T, bool>
struct Setting : SettingInfo {
  constexpr Setting(std::string_view key, T usual, T least, T most, std::string_view about)
      : SettingInfo{key, about, Name(key), kind_of(), raw(usual), raw(least), raw(most)} {}
  constexpr Setting(std::string_view key, bool usual, std::string_view about)
    requires std::is_same_v<T, bool>
      : Setting(key, usual, false, true, about) {}

  static constexpr T from_raw(std::int64_t value) {
    if constexpr (std::is_same_v<T, Fixed>) {
      return Fixed::from_raw(value);
    } else {
      return static_cast<T>(value);
    }
  }

 private:
  static constexpr Kind kind_of() {
    if (std::is_same_v<T, Fixed>) {
      return Kind::fixed;
    }
    return std::is_same_v<T, bool> ? Kind::boolean : Kind::int32;
  }
  static constexpr std::int64_t raw(Fixed value) {
    return std::is_same_v<T, Fixed> ? value.raw() : value.floor();
  }
};

/// Every game has this. It may declare its own `seats`, with another default or range.
inline constexpr Setting<int> seats_setting{"seats", 8, 1, max_seats,
                                            "places for people and network bots"};

}  // namespace reprise
