#pragma once

// The state in a keyframe or a trace. For each described table in turn:
//
//   varint rows | for each row, its key less the one before, as a signed varint | the packed rows

#include "codec/bytes.hpp"
#include "reprise/simulation.hpp"

namespace reprise {

enum class Tables : std::uint8_t { all, hashed };

/// Appends to `out`. A table that is left out has no rows.
void pack_state(const Simulation& simulation, Tables which, Bytes& out);
void pack_state(const StateImage& image, Bytes& out);
/// Reuses the image's memory. Throws DecodeError.
void unpack_state(ByteView bytes, const Description& description, StateImage& image);

}  // namespace reprise
