#pragma once

#include "chunks/chunks.hpp"

namespace reprise {

inline constexpr std::string_view desync_signature = "RPDESYNC";

/// What a rollback client made of the ticks that led to a desync.
struct DesyncReport {
  ReplayHeader header;
  Tick first_tick = 0;
  std::vector<StateImage> states;  ///< after `first_tick`, and after each tick that follows
};

/// A whole file: the signature, then a size-prefixed DesyncReport table.
Bytes encode_desync_report(const DesyncReport& report);
/// Throws DecodeError.
DesyncReport decode_desync_report(ByteView file);

}  // namespace reprise
