#pragma once

#include "playback/comparison.hpp"

namespace reprise {

/// What a report rests on: which ticks were compared, and on what.
struct Coverage {
  struct Span {
    Tick first = 0;
    Tick last = 0;
  };
  static constexpr std::size_t most_gaps = 50;

  /// Call it for each tick in turn, until one differs.
  void add(Tick tick, bool was_compared) {
    if (was_compared) {
      ++compared;
      unproved_since = tick + 1;
    } else {
      skip({tick, tick});
    }
  }

  void skip(Span ticks) {
    unchecked += ticks.last - ticks.first + 1;
    if (!gaps.empty() && gaps.back().last + 1 == ticks.first) {
      gaps.back().last = ticks.last;
    } else if (gaps.size() < most_gaps) {
      gaps.push_back(ticks);
    }
  }

  LeftOut left_out;
  Tick compared = 0;  ///< and found the same
  Tick unchecked = 0;
  std::vector<Span> gaps;  ///< the first runs of unchecked ticks
  /// The tick after the last that was found the same. A difference may have begun there.
  Tick unproved_since = 0;
};

}  // namespace reprise
