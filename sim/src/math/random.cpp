// A counter passed through the SplitMix64 finaliser. The counter lies in the upper 63 bits of the
// state; the lowest bit marks a draw in progress.

#include "reprise/math/random.hpp"

namespace reprise {
namespace {

constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;

constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31U);
}

}  // namespace

Random::Random(std::uint64_t seed, std::uint64_t stream)
    : state_(scramble(scramble(seed + golden_ratio) + (stream * golden_ratio)) & ~Draw::mark) {}

void Random::begin(const Draw& draw) {
  if ((state_ & Draw::mark) != 0) {
    fail(
        "two draws from one random stream in one expression, which compilers order differently: "
        "keep the first in a variable");
  }
  state_ |= Draw::mark;
  draw.marked = &state_;
}

std::uint64_t Random::next() {
  state_ += golden_ratio << 1U;
  return scramble(state_);
}

std::uint64_t Random::next_below(std::uint64_t count) {
  // Values in the last, partial run of `count` would favour the low results.
  const std::uint64_t partial = (0 - count) % count;
  std::uint64_t value = next();
  while (value < partial) {
    value = next();
  }
  return value % count;
}

std::uint64_t Random::bits(const Draw& draw) {
  begin(draw);
  return next();
}

std::uint32_t Random::below(std::uint64_t count, const Draw& draw) {
  if (count == 0 || count > UINT32_MAX) {
    fail("Random::below takes a count from 1 to 2^32 - 1, not " + std::to_string(count));
  }
  begin(draw);
  return static_cast<std::uint32_t>(next_below(count));
}

std::int32_t Random::integer(std::int32_t low, std::int32_t high, const Draw& draw) {
  return static_cast<std::int32_t>(
      between(Fixed::from_raw(low), Fixed::from_raw(high), draw).raw());
}

Fixed Random::between(Fixed low, Fixed high, const Draw& draw) {
  if (high < low || low < Fixed::from_raw(-Fixed::raw_limit) ||
      high > Fixed::from_raw(Fixed::raw_limit)) {
    fail("a random range must run from low to high, within 2^31");
  }
  begin(draw);
  const auto span = static_cast<std::uint64_t>(high.raw() - low.raw());
  return Fixed::from_raw(low.raw() + static_cast<std::int64_t>(next_below(span + 1)));
}

bool Random::chance(Fixed probability, const Draw& draw) {
  return static_cast<std::int64_t>(bits(draw) >> 48U) < probability.raw();
}

Angle Random::angle(const Draw& draw) {
  return Angle::from_steps(static_cast<std::int64_t>(bits(draw) >> 48U));
}

}  // namespace reprise
