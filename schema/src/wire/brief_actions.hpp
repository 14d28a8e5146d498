#pragma once

// Action frames as a brief message. docs/protocol.md has every byte.

#include "packed/packed_records.hpp"
#include "wire/messages.hpp"

namespace reprise::wire {

/// Its methods are of a whole message, with its prefix. It is kept only for its buffers.
class BriefActions {
 public:
  /// The events must be valid.
  void pack(const Actions& actions, Bytes& out);
  /// Throws DecodeError.
  void unpack(ByteView message, Actions& actions);

 private:
  RecordPacker packer_;
  RecordUnpacker unpacker_;
  TickRecord record_;
};

}  // namespace reprise::wire
