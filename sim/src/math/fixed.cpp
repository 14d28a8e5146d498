#include "reprise/math/fixed.hpp"

#include "math/roots.hpp"
#include "reprise/math/angle.hpp"

namespace reprise {
namespace {

std::string with_decimals(Fixed value, int decimals) {
  std::uint64_t scale = 1;
  for (int i = 0; i < decimals; ++i) {
    scale *= 10;
  }
  const std::uint64_t size = detail::magnitude(value.raw());
  const std::uint64_t one = Fixed::raw_one;
  const std::uint64_t fraction = (((size % one) * scale) + (one / 2)) / one;
  std::string text = (value < 0 ? "-" : "") + std::to_string((size / one) + (fraction / scale));
  if (decimals > 0) {
    text += "." + std::to_string(scale + (fraction % scale)).substr(1);
  }
  return text;
}

template <class ReadsBack>
std::string shortest_decimal(Fixed value, ReadsBack reads_back) {
  constexpr int always_enough = 5;
  for (int decimals = 0; decimals < always_enough; ++decimals) {
    std::string text = with_decimals(value, decimals);
    if (const std::optional<Fixed> read = parse_fixed(text); read && reads_back(*read)) {
      return text;
    }
  }
  return with_decimals(value, always_enough);
}

}  // namespace

Fixed sqrt(Fixed value) {
  if (value < 0) {
    fail("square root of " + to_string(value));
  }
  const std::int64_t scaled = detail::wrapping_multiply(value.raw(), Fixed::raw_one);
  return Fixed::from_raw(detail::integer_sqrt(static_cast<std::uint64_t>(scaled)));
}

std::string to_string(Fixed value) {
  return shortest_decimal(value, [&](Fixed read) { return read == value; });
}

std::string to_string(Angle angle) {
  return shortest_decimal(angle.degrees(),
                          [&](Fixed read) { return Angle::from_degrees(read) == angle; });
}

}  // namespace reprise
