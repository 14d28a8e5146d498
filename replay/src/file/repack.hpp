#pragma once

#include "file/chunk_writer.hpp"
#include "io/source.hpp"

namespace reprise {

/// Writes a server's finished replay again with one chunk between keyframes, and without its
/// notes. It needs no game. Throws ReplayError or DecodeError unless the replay is whole.
void repack_replay(const Source& source, ReplaySink sink);

}  // namespace reprise
