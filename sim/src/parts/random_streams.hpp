#pragma once

#include <utility>
#include <vector>

#include "game/own_state.hpp"
#include "parts/store.hpp"

namespace reprise::detail {

/// The game's named random streams, each seeded from the match's seed and its own name.
class RandomStreams {
 public:
  RandomStreams(Store& store, std::uint64_t seed);

  Random& operator[](RandomStream stream);

 private:
  std::vector<std::pair<Name, Rows<Stream>>> streams_;
};

}  // namespace reprise::detail
