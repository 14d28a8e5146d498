#pragma once

// The tables of viewer.fbs as plain structs. They only ever travel from the server to its page.

#include <map>
#include <string>
#include <vector>

#include "codec/bytes.hpp"
#include "game/sketch.hpp"
#include "reprise/simulation.hpp"

namespace reprise::viewer {

/// For each kind of thing, a bit for each tick on which it happened.
using Marks = std::map<std::string, std::vector<std::uint8_t>, std::less<>>;
using Maps = std::vector<std::shared_ptr<const detail::Map>>;

struct ChangedTable {
  std::uint16_t index = 0;
  TableImage image;
};

struct Still {
  Tick tick = 0;
  std::vector<ChangedTable> tables{};
  Sketch sketch{};
  std::string notes{};
};

std::string encode_run(const Description& description, const Maps& maps, const Marks& marks);
std::string encode_clip(const std::vector<Still>& stills);
/// These throw DecodeError.
Description description_in(ByteView run);
Maps maps_in(ByteView run);

}  // namespace reprise::viewer
