#pragma once

// The bytes of a snapshot, in a ServerMessage or as a brief message. docs/protocol.md gives both.

#include "wire/messages.hpp"

namespace reprise::wire {

/// What `ServerMessage.snapshot` or `records` holds. The events travel beside it.
void pack_snapshot(const Snapshot& snapshot, Bytes& out);
void unpack_snapshot(ByteView bytes, Snapshot& snapshot);

/// These are of a whole message, with its prefix.
void pack_brief(const Snapshot& snapshot, Bytes& out);
void unpack_brief(ByteView message, Snapshot& snapshot);

}  // namespace reprise::wire
