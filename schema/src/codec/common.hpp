#pragma once

// Between the tables of common.fbs and plain structs. Each `decode` takes what has passed the
// gate, checks its meaning, and throws DecodeError.

#include "codec/gate.hpp"
#include "common_generated.h"
#include "reprise/input/bindings.hpp"
#include "reprise/simulation.hpp"

namespace reprise {

/// The longest name of a game, table, field, action, setting or level.
inline constexpr std::size_t max_identifier_bytes = 256;

flatbuffers::Offset<fb::Description> encode(flatbuffers::FlatBufferBuilder& builder,
                                            const Description& description);
Description decode(const fb::Description& description);

flatbuffers::Offset<fb::Bindings> encode(flatbuffers::FlatBufferBuilder& builder,
                                         const Bindings& bindings);
/// Leaves out the bindings of controls that are newer than this build.
Bindings decode(const fb::Bindings& bindings);

inline fb::InputEvent encode(const InputEvent& event) {
  return {event.target, event.x, event.y, static_cast<fb::Verb>(event.verb)};
}
InputEvent decode(const fb::InputEvent& event);

flatbuffers::Offset<fb::MatchResult> encode(flatbuffers::FlatBufferBuilder& builder,
                                            const MatchResult& result);
MatchResult decode(const fb::MatchResult& result);

/// A name of at most `max_identifier_bytes`, with no control characters.
std::string decode_identifier(const flatbuffers::String* text, std::string_view what);

}  // namespace reprise
