#include "chunks/chunks.hpp"

#include "codec/common.hpp"
#include "replay_generated.h"
#include "state/command_text.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

namespace file = fb::file;

/// Builds each kind of chunk as the body of a Chunk table.
struct ChunkEncoder {
  flatbuffers::FlatBufferBuilder& builder;

  flatbuffers::Offset<file::Blob> blob(const chunk::Blob& content) const {
    if (content.bytes.empty()) {
      return 0;
    }
    return file::CreateBlob(builder, encode_bytes(builder, content.bytes), content.unzipped_size);
  }
  template <class Body>
  flatbuffers::Offset<file::Chunk> wrap(flatbuffers::Offset<Body> body,
                                        bool essential = false) const {
    return file::CreateChunk(builder, file::BodyTraits<Body>::enum_value, body.Union(), essential);
  }

  auto operator()(const chunk::Header& header) const {
    return wrap(file::CreateHeader(builder, blob(header.setup)));
  }
  auto operator()(const chunk::Ticks& ticks) const {
    const auto hashes = builder.CreateVector(ticks.hashes.data(), ticks.hashes.size());
    const auto records = blob(ticks.records);
    return wrap(file::CreateTicks(builder, ticks.first, hashes, ticks.last_hash_high, records,
                                  blob(ticks.trace)));
  }
  auto operator()(const chunk::Keyframe& keyframe) const {
    return wrap(file::CreateKeyframe(builder, keyframe.ticks, blob(keyframe.state), keyframe.hash));
  }
  auto operator()(const chunk::End& end) const {
    const auto result = encode(builder, end.result);
    std::vector<file::IndexEntry> entries;
    entries.reserve(end.index.size());
    for (const IndexEntry& entry : end.index) {
      entries.emplace_back(entry.offset, entry.ticks);
    }
    const auto index = entries.empty() ? 0 : builder.CreateVectorOfStructs(entries);
    flatbuffers::Offset<file::Fault> fault;
    if (end.fault) {
      const auto message = encode_text(builder, printable(*end.fault, max_fault_bytes));
      fault = file::CreateFault(builder, message, blob(end.fault_record), end.fault_in_visible);
    }
    return wrap(file::CreateEnd(builder, end.ticks, end.hash, result, index, fault));
  }
  auto operator()(const chunk::Note& note) const {
    return wrap(
        file::CreateNote(builder, static_cast<file::NoteKind>(note.kind), note.tick, note.seat,
                         note.join_number, encode_text(builder, note.text)),
        note.kind == chunk::Note::Kind::typed_commands || note.kind == chunk::Note::Kind::users);
  }
  auto operator()(const chunk::Unknown& unknown) const {
    constexpr auto unassigned = static_cast<file::Body>(UINT8_MAX);
    return file::CreateChunk(builder, unassigned, 0, unknown.essential);
  }
};

chunk::Blob decode_blob(const file::Blob* blob) {
  if (blob == nullptr) {
    return {};
  }
  if (blob->unzipped_size() > max_chunk_bytes) {
    malformed("a chunk claims to unzip to " + std::to_string(blob->unzipped_size()) +
              " bytes, more than the limit of " + std::to_string(max_chunk_bytes));
  }
  return {bytes_of(blob->bytes()), blob->unzipped_size()};
}

chunk::Ticks decode_ticks(const file::Ticks& ticks) {
  const std::size_t count = checked_size(ticks.hashes(), max_chunk_ticks, "ticks in a chunk");
  if (count == 0 || count > UINT32_MAX - ticks.first()) {
    malformed("a chunk's ticks are out of range");
  }
  return {ticks.first(),
          {ticks.hashes()->data(), count},
          ticks.last_hash_high(),
          decode_blob(ticks.records()),
          decode_blob(ticks.trace())};
}

chunk::End decode_end(const file::End& end) {
  chunk::End decoded{end.ticks(), end.hash(), decode(required(end.result(), "the result"))};
  // The verifier checks where a vector's length lies, but not where its wider items do.
  if (end.index() != nullptr &&
      reinterpret_cast<std::uintptr_t>(end.index()->Data()) % alignof(file::IndexEntry) != 0) {
    malformed("the index is misaligned");
  }
  decoded.index = checked_list(
      end.index(), max_chunk_bytes, "keyframes",
      [](const file::IndexEntry& entry) { return IndexEntry{entry.ticks(), entry.offset()}; });
  if (const file::Fault* fault = end.fault()) {
    decoded.fault = checked_text(fault->message(), max_fault_bytes, "the error's message");
    decoded.fault_record = decode_blob(fault->record());
    decoded.fault_in_visible = fault->in_visible();
  }
  return decoded;
}

chunk::Note decode_note(const file::Note& note) {
  return {static_cast<chunk::Note::Kind>(note.kind()), note.tick(), note.seat(), note.join_number(),
          std::string(checked_text(note.text(), max_typed_command_bytes, "a note's text"))};
}

}  // namespace

ByteView encode_chunk(const Chunk& chunk) {
  thread_local flatbuffers::FlatBufferBuilder builder;
  builder.Clear();
  builder.FinishSizePrefixed(std::visit(ChunkEncoder{builder}, chunk));
  return bytes_of(builder);
}

Chunk decode_chunk(ByteView bytes) {
  Gate gate(max_chunk_bytes);
  const auto& root = gate.open<file::Chunk>(bytes);
  switch (root.body_type()) {
    case file::Body::Header:
      return chunk::Header{decode_blob(required(root.body_as_Header(), "a body").setup())};
    case file::Body::Ticks:
      return decode_ticks(required(root.body_as_Ticks(), "a body"));
    case file::Body::Keyframe: {
      const file::Keyframe& keyframe = required(root.body_as_Keyframe(), "a body");
      return chunk::Keyframe{keyframe.ticks(), decode_blob(keyframe.state()), keyframe.hash()};
    }
    case file::Body::End:
      return decode_end(required(root.body_as_End(), "a body"));
    case file::Body::Note:
      if (const file::Note& note = required(root.body_as_Note(), "a body");
          note.kind() <= file::NoteKind::MAX) {
        return decode_note(note);
      }
      break;
    case file::Body::NONE:
      malformed("a body is missing");
  }
  return chunk::Unknown{root.essential()};
}

}  // namespace reprise
