#pragma once

#include "chunks/chunks.hpp"
#include "packed/packed_records.hpp"

namespace reprise {

/// `bytes` as a Zstandard frame in `storage`, or as they are if that would gain little.
/// `breaks` are the offsets at which the data changes its kind, and so its statistics.
chunk::Blob zip(ByteView bytes, Bytes& storage, std::span<const std::size_t> breaks = {});
inline chunk::Blob zip(const RecordPacker::Run& run, Bytes& storage) {
  return zip(run.bytes, storage, run.breaks);
}

/// Replaces `out` with a blob's contents. Throws DecodeError.
void unzip(const chunk::Blob& blob, Bytes& out);

}  // namespace reprise
