#pragma once

#include <vector>

#include "reprise/math/vector.hpp"

namespace reprise {

/// Lines that explain one tick to someone who is looking for a bug.
struct Sketch {
  enum class Layer : std::uint8_t { game, contacts, routes };
  struct Line {
    Vec3 from;
    Vec3 to;
    Layer layer = Layer::game;
    std::uint32_t colour = 0;  ///< of the game's own
  };

  static constexpr std::size_t most_lines = 10'000;

  /// Those past the limit are left out.
  void add(const Line& line) {
    if (lines.size() < most_lines) {
      lines.push_back(line);
    }
  }

  std::vector<Line> lines;
};

}  // namespace reprise
