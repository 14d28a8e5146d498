#pragma once

// What all brief messages share: the size prefix, and a first byte that no FlatBuffer has.

#include <cstring>

#include "codec/bytes.hpp"
#include "wire/messages.hpp"

namespace reprise::wire {

/// The low two bits of the first byte. A FlatBuffer starts with an offset, which has them clear.
enum class Brief : std::uint8_t { none, snapshot, records, actions };

/// Of a whole message, with its prefix.
inline Brief brief_kind(ByteView message, std::size_t max_bytes) {
  if (message.size() <= prefix_bytes || message.size() > max_bytes ||
      message_size(message) != message.size()) {
    return Brief::none;
  }
  return static_cast<Brief>(message[prefix_bytes] & std::byte{3});
}

/// `flags` are the rest of the first byte.
inline ByteWriter begin_brief(Brief kind, unsigned flags, Bytes& out) {
  out.assign(prefix_bytes, {});
  out.push_back(static_cast<std::byte>(static_cast<unsigned>(kind) | flags));
  return ByteWriter(out);
}

inline void end_brief(Bytes& out) {
  const auto size = static_cast<std::uint32_t>(out.size() - prefix_bytes);
  std::memcpy(out.data(), &size, sizeof size);
}

}  // namespace reprise::wire
