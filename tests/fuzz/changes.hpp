#pragma once

// For fuzzers whose input is not the thing to be parsed, but says how to spoil a sound one.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <string>

#include "codec/bytes.hpp"

namespace reprise::test {

/// Reads an input as a run of choices. Past its end they are all zero.
class Choices {
 public:
  explicit Choices(ByteView input) : in_(input) {}

  bool done() const { return in_.done(); }
  ByteView bytes(std::size_t most) { return in_.bytes(std::min(most, in_.left())); }
  ByteView rest() { return bytes(in_.left()); }
  std::string text() { return std::string(text_of(bytes(any<std::uint8_t>()))); }
  unsigned below(unsigned end) { return any<std::uint8_t>() % end; }

  template <class T>
  T any() {
    std::array<std::byte, sizeof(T)> value{};
    std::ranges::copy(bytes(sizeof(T)), value.begin());
    return std::bit_cast<T>(value);
  }

 private:
  ByteReader in_;
};

/// Each three bytes of `changes` are a place and its new value.
inline Bytes patched(Bytes bytes, ByteView changes) {
  for (ByteReader reader(changes); reader.left() >= 3;) {
    const std::size_t at = reader.integer<std::uint16_t>() % bytes.size();
    bytes[at] = reader.bytes(1).front();
  }
  return bytes;
}

inline void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

}  // namespace reprise::test
