#pragma once

// The one way in for FlatBuffers, from sockets and files alike: cap the length, align, verify.
// A codec then checks the meaning with the helpers below, as it converts to plain structs.
// Every failure is a DecodeError. Only this library's own sources include this header.

#include <flatbuffers/flatbuffers.h>

#include <string>

#include "codec/bytes.hpp"

namespace reprise {

class Gate {
 public:
  /// `max_bytes` counts the size prefix.
  explicit Gate(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  /// `frame` is exactly one FlatBuffer, with its size prefix. The result lives as long as both
  /// `frame` and this gate do, and until the next call.
  template <class Root>
  const Root& open(ByteView frame) {
    const std::uint8_t* data = admit(frame);
    // A table takes eight bytes at least, so more than this means that they are shared, which
    // would let a small message unfold into a huge one.
    const auto max_tables_visited = static_cast<flatbuffers::uoffset_t>(frame.size() / 8);
    flatbuffers::Verifier verifier(data, frame.size(), max_depth, max_tables_visited);
    if (!verifier.VerifySizePrefixedBuffer<Root>(nullptr)) {
      malformed("not a well-formed FlatBuffer");
    }
    return *flatbuffers::GetSizePrefixedRoot<Root>(data);
  }

 private:
  static constexpr flatbuffers::uoffset_t max_depth = 32;

  const std::uint8_t* admit(ByteView frame);

  std::size_t max_bytes_;
  std::vector<std::uint64_t> aligned_;
};

/// A table, struct, vector or string that must be there. `what` names it in the error.
template <class T>
const T& required(const T* field, std::string_view what) {
  if (field == nullptr) {
    malformed(std::string(what) + " is missing");
  }
  return *field;
}

/// UTF-8 of at most `max_bytes`. An absent string is empty.
std::string_view checked_text(const flatbuffers::String* text, std::size_t max_bytes,
                              std::string_view what);

/// The length of a vector of at most `most` items. An absent one is empty.
template <class T>
flatbuffers::uoffset_t checked_size(const flatbuffers::Vector<T>* items, std::size_t most,
                                    std::string_view what) {
  const flatbuffers::uoffset_t size = items == nullptr ? 0 : items->size();
  if (size > most) {
    malformed(std::to_string(size) + ' ' + std::string(what) + " are more than the limit of " +
              std::to_string(most));
  }
  return size;
}

/// `convert(item)` for each item of a vector of at most `most` tables, structs or strings.
template <class T, class Convert>
auto checked_list(const flatbuffers::Vector<T>* items, std::size_t most, std::string_view what,
                  Convert convert) {
  std::vector<decltype(convert(*items->Get(0)))> list;
  const flatbuffers::uoffset_t size = checked_size(items, most, what);
  list.reserve(size);
  for (flatbuffers::uoffset_t i = 0; i < size; ++i) {
    list.push_back(convert(*items->Get(i)));
  }
  return list;
}

/// A generated enum as our own, which has the same numbers and ends at `last`.
template <class Ours, class Generated>
Ours checked_enum(Generated value, Ours last, std::string_view what) {
  if (static_cast<unsigned>(value) > static_cast<unsigned>(last)) {
    malformed("unknown " + std::string(what) + ' ' + std::to_string(static_cast<unsigned>(value)) +
              ", perhaps from a newer version");
  }
  return static_cast<Ours>(value);
}

/// An absent vector is empty.
inline ByteView bytes_of(const flatbuffers::Vector<std::uint8_t>* bytes) {
  return bytes == nullptr ? ByteView() : std::as_bytes(std::span(bytes->data(), bytes->size()));
}

/// What a finished builder holds.
inline ByteView bytes_of(const flatbuffers::FlatBufferBuilder& builder) {
  return std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize()));
}

inline auto encode_bytes(flatbuffers::FlatBufferBuilder& builder, ByteView bytes) {
  return builder.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

/// Leaves an empty string out.
inline flatbuffers::Offset<flatbuffers::String> encode_text(flatbuffers::FlatBufferBuilder& builder,
                                                            std::string_view text) {
  return text.empty() ? 0 : builder.CreateString(text.data(), text.size());
}

/// A vector of the offsets that `encode(item)` gives. Leaves an empty one out.
template <class Items, class Encode>
auto encode_list(flatbuffers::FlatBufferBuilder& builder, const Items& items, Encode encode) {
  std::vector<decltype(encode(*items.begin()))> offsets;
  offsets.reserve(items.size());
  for (const auto& item : items) {
    offsets.push_back(encode(item));
  }
  return offsets.empty() ? 0 : builder.CreateVector(offsets);
}

}  // namespace reprise
