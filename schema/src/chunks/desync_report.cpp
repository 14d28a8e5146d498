#include "chunks/desync_report.hpp"

#include <algorithm>

#include "codec/gate.hpp"
#include "packed/packed_state.hpp"
#include "replay_generated.h"

namespace reprise {

Bytes encode_desync_report(const DesyncReport& report) {
  flatbuffers::FlatBufferBuilder builder;
  const auto setup = encode_bytes(builder, encode_header(report.header));
  const auto states = encode_list(builder, report.states, [&](const StateImage& state) {
    Bytes packed;
    pack_state(state, packed);
    return fb::file::CreateBlob(builder, encode_bytes(builder, packed));
  });
  builder.FinishSizePrefixed(
      fb::file::CreateDesyncReport(builder, setup, report.first_tick, states));
  Bytes file(desync_signature.size() + builder.GetSize());
  std::ranges::copy(bytes_of(builder),
                    std::ranges::copy(bytes_of(desync_signature), file.begin()).out);
  return file;
}

DesyncReport decode_desync_report(ByteView file) {
  constexpr std::size_t max_states = 1024;
  ByteReader reader(file);
  if (text_of(reader.bytes(desync_signature.size())) != desync_signature) {
    malformed("it is no desync report");
  }
  Gate gate(max_chunk_bytes);
  const auto& in = gate.open<fb::file::DesyncReport>(reader.bytes(reader.left()));
  DesyncReport report{decode_header(bytes_of(in.setup())), in.first_tick()};
  // Blobs could share their bytes, and so unfold into more than the file holds.
  std::size_t unread = file.size();
  report.states = checked_list(in.states(), max_states, "states", [&](const fb::file::Blob& blob) {
    const ByteView packed = bytes_of(blob.bytes());
    if (packed.size() > unread) {
      malformed("its states are larger than the file");
    }
    unread -= packed.size();
    StateImage state;
    unpack_state(packed, report.header.description, state);
    return state;
  });
  return report;
}

}  // namespace reprise
