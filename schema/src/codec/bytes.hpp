#pragma once

// Packed bytes: little-endian integers, and varints of seven bits a byte, lowest first.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace reprise {

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

/// Bytes from a socket or a file are not what they should be.
struct DecodeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws DecodeError.
[[noreturn]] void malformed(std::string_view why);

inline ByteView bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }
inline std::string_view text_of(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Interleaves the signs, so that numbers near zero make short varints.
constexpr std::uint64_t zigzag(std::int64_t value) {
  return (static_cast<std::uint64_t>(value) << 1U) ^ static_cast<std::uint64_t>(value >> 63);
}
constexpr std::int64_t unzigzag(std::uint64_t value) {
  return static_cast<std::int64_t>((value >> 1U) ^ (0 - (value & 1U)));
}

/// Appends to a vector.
class ByteWriter {
 public:
  explicit ByteWriter(Bytes& out) : out_(&out) {}

  template <std::unsigned_integral T>
  void integer(T value) {
    for (std::size_t i = 0; i < sizeof value; ++i) {
      out_->push_back(static_cast<std::byte>(value >> (8 * i)));
    }
  }
  void varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) {
      out_->push_back(static_cast<std::byte>(value | 0x80U));
    }
    out_->push_back(static_cast<std::byte>(value));
  }
  void signed_varint(std::int64_t value) { varint(zigzag(value)); }
  void bytes(ByteView bytes) { out_->insert(out_->end(), bytes.begin(), bytes.end()); }
  /// A varint size, then the bytes.
  void sized(ByteView content) {
    varint(content.size());
    bytes(content);
  }
  void text(std::string_view text) { sized(bytes_of(text)); }

 private:
  Bytes* out_;
};

/// Reads what ByteWriter wrote. Throws DecodeError sooner than pass the end.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(ByteView bytes) : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }
  bool done() const { return at_ == end_; }

  template <std::unsigned_integral T>
  T integer() {
    const ByteView read = bytes(sizeof(T));
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < sizeof(T); ++i) {
      value |= std::to_integer<std::uint64_t>(read[i]) << (8 * i);
    }
    return static_cast<T>(value);
  }
  std::uint64_t varint() {
    if (at_ != end_ && *at_ < std::byte{0x80}) {
      return std::to_integer<std::uint64_t>(*at_++);
    }
    return long_varint();
  }
  /// A varint that must not exceed `most`.
  std::uint64_t varint(std::uint64_t most) {
    const std::uint64_t value = varint();
    if (value > most) {
      malformed("a packed number is out of range");
    }
    return value;
  }
  std::int64_t signed_varint() { return unzigzag(varint()); }
  ByteView bytes(std::uint64_t count) {
    if (count > left()) {
      malformed("packed bytes end too soon");
    }
    const ByteView read(at_, static_cast<std::size_t>(count));
    at_ += count;
    return read;
  }
  ByteView sized() { return bytes(varint()); }
  std::string_view text() { return text_of(sized()); }

 private:
  std::uint64_t long_varint();

  const std::byte* at_ = nullptr;
  const std::byte* end_ = nullptr;
};

}  // namespace reprise
