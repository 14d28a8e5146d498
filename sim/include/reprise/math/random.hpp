#pragma once

#include <cstdint>

#include "reprise/math/angle.hpp"
#include "reprise/math/fixed.hpp"

namespace reprise {
namespace detail {

/// Lives until the end of the caller's expression, and marks a stream's lowest bit for that long.
struct Draw {
  static constexpr std::uint64_t mark = 1;

  Draw() = default;
  Draw(const Draw&) = delete;
  Draw& operator=(const Draw&) = delete;
  ~Draw() {
    if (marked != nullptr) {
      *marked &= ~mark;
    }
  }

  mutable std::uint64_t* marked = nullptr;
};

}  // namespace detail

/// A stream of random numbers, the same on every platform. It may be a field of a component.
///
/// Compilers evaluate `f(a, b)` and `a - b` in different orders, so a second draw from one stream
/// within one expression is an error: keep the first in a variable. Each draw's last argument is
/// what notices this; leave it out.
class Random {
 public:
  using Draw = detail::Draw;

  constexpr Random() = default;
  /// Streams with one seed and different `stream` numbers are unrelated.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0);

  std::uint64_t bits(const Draw& draw = Draw());
  /// From 0 up to but not including `count`, each equally likely.
  std::uint32_t below(std::uint64_t count, const Draw& draw = Draw());
  /// From `low` to `high`, both included.
  std::int32_t integer(std::int32_t low, std::int32_t high, const Draw& draw = Draw());
  /// From `low` to `high`, both included.
  Fixed between(Fixed low, Fixed high, const Draw& draw = Draw());
  /// True with this probability.
  bool chance(Fixed probability, const Draw& draw = Draw());
  Angle angle(const Draw& draw = Draw());

  friend constexpr bool operator==(const Random&, const Random&) = default;

 private:
  void begin(const Draw& draw);
  std::uint64_t next();
  std::uint64_t next_below(std::uint64_t count);

  std::uint64_t state_ = 0;
};

}  // namespace reprise
