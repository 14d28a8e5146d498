#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "codec/bytes.hpp"

namespace reprise {

/// A replay's bytes, on disk or in memory. Copies share them.
struct Source {
  /// A missing file is an InputError, and any other failure an IoError.
  static Source file(const std::string& path);
  static Source memory(Bytes bytes);

  /// Hands over the first `count` bytes, a block at a time.
  void copy(std::uint64_t count, const std::function<void(ByteView)>& sink) const;

  /// As it was when opened: a file may still be growing.
  std::uint64_t size = 0;
  /// Fills `out`, which must lie within `size`. Throws IoError.
  std::function<void(std::uint64_t offset, std::span<std::byte> out)> read;
};

}  // namespace reprise
