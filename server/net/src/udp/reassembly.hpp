#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "udp/reliable.hpp"

namespace reprise::udp {

inline constexpr std::size_t max_fragments = 128;

/// A piece of a message that is sent once. All but the last hold `piece_bytes`.
struct Fragment {
  std::uint64_t message = 0;  ///< counts from 1
  std::uint64_t total_bytes = 0;
  std::uint64_t index = 0;
  ByteView bytes;
};

/// Puts the few newest split messages together, and forgets older ones that never came whole.
class Reassembly {
 public:
  explicit Reassembly(std::size_t max_message_bytes);

  /// The message, if this completes it; valid until the next call. Throws DecodeError.
  ByteView take(const Fragment& fragment);

 private:
  struct Slot {
    std::uint64_t message = 0;
    std::bitset<max_fragments> arrived;
    Bytes bytes;
  };

  std::size_t max_message_bytes_;
  std::array<Slot, 4> slots_;
};

}  // namespace reprise::udp
