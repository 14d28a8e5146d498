#pragma once

// One copy of each map in a process, however many replays and clients bring it.

#include <memory>

#include "codec/bytes.hpp"
#include "reprise/map.hpp"

namespace reprise {

/// Null unless `open_shared_map` has given one with this hash that is still in use.
std::shared_ptr<const Map> find_shared_map(std::uint64_t hash);
/// As `Map::open`, but it throws DecodeError.
std::shared_ptr<const Map> open_shared_map(ByteView bytes, std::string_view name);

}  // namespace reprise
