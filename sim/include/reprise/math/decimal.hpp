#pragma once

// Fixed to and from decimals, with integers alone.

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "reprise/math/fixed.hpp"

namespace reprise {
namespace detail {

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Takes a leading sign off `text`, and tells whether it was a minus.
constexpr bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  return negative;
}

constexpr std::optional<int> parse_exponent(std::string_view text) {
  const bool negative = take_sign(text);
  if (text.empty() || text.size() > 3) {
    return std::nullopt;
  }
  int exponent = 0;
  for (const char letter : text) {
    if (!is_digit(letter)) {
      return std::nullopt;
    }
    exponent = (exponent * 10) + (letter - '0');
  }
  return negative ? -exponent : exponent;
}

}  // namespace detail

/// The shortest plain decimal that `parse_fixed` reads back exactly.
std::string to_string(Fixed value);
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, Fixed value) {
  return out << to_string(value);
}

/// Reads a decimal such as "-4.5", "+.25" or "1e-3" to the nearest step.
/// Gives nothing for other text, or a number out of range.
constexpr std::optional<Fixed> parse_fixed(std::string_view text) {
  constexpr std::size_t longest = 64;
  constexpr int fraction_digits = 17;  // enough to tell every half step
  constexpr std::int64_t whole_limit = Fixed::raw_limit / Fixed::raw_one;

  const bool negative = detail::take_sign(text);
  const std::size_t e = text.find_first_of("eE");
  const std::optional<int> exponent =
      e == std::string_view::npos ? 0 : detail::parse_exponent(text.substr(e + 1));
  text = text.substr(0, e);
  const std::size_t point = text.find('.');
  const std::string_view before = text.substr(0, point);
  const std::string_view after = point == std::string_view::npos ? "" : text.substr(point + 1);
  if (!exponent || text.size() > longest || before.size() + after.size() == 0 ||
      before.find_first_not_of("0123456789") != std::string_view::npos ||
      after.find_first_not_of("0123456789") != std::string_view::npos) {
    return std::nullopt;
  }

  const auto digit = [&](int place) -> std::int64_t {
    const auto index = static_cast<std::size_t>(place);
    if (place < 0 || index >= before.size() + after.size()) {
      return 0;
    }
    return (index < before.size() ? before[index] : after[index - before.size()]) - '0';
  };
  const int whole_digits = static_cast<int>(before.size()) + *exponent;
  std::int64_t whole = 0;
  for (int place = 0; place < whole_digits; ++place) {
    whole = (whole * 10) + digit(place);
    if (whole >= whole_limit) {
      return std::nullopt;
    }
  }
  std::int64_t half_steps = 0;
  for (int place = whole_digits + fraction_digits - 1; place >= whole_digits; --place) {
    half_steps = (half_steps + (digit(place) * 2 * Fixed::raw_one)) / 10;
  }
  const std::int64_t raw = (whole * Fixed::raw_one) + ((half_steps + 1) / 2);
  return Fixed::from_raw(negative ? -raw : raw);
}

inline namespace literals {

/// `4.5_fx`, to the nearest step.
consteval Fixed operator""_fx(const char* digits) {
  const std::optional<Fixed> value = parse_fixed(digits);
  if (!value) {
    fail("a _fx literal is a plain decimal below 2^31");
  }
  return *value;
}

}  // namespace literals
}  // namespace reprise
