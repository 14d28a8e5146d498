#pragma once

// Questions about many ticks, answered as JSON. Each answer goes as far as it gets in a moment, and
// says in `next` where to ask from, so that a seek never waits long behind one.

#include <chrono>

#include "viewer/run.hpp"

namespace reprise::viewer {

struct Scan {
  Tick from = 0;
  Tick end = 0;  ///< one past the last
  std::chrono::milliseconds patience{30};
};

struct PlotQuestion {
  std::string field;  ///< "Health.points"
  std::uint32_t key = 0;
  /// `key` is a player's index. The field is that of its controller, or of its pawn on each tick.
  bool of_player = false;
  Tick step = 1;
};

/// `points`: [tick, lowest, highest] for each `step` ticks in which the field exists. Throws
/// InputError for a field that is unknown, or no number.
std::string plot(Run& run, Scan scan, const PlotQuestion& question);

struct EventQuestion {
  std::vector<std::string> kinds;
  std::vector<std::string> words;
};

/// `events`: those of these kinds that mention all the words.
std::string find_events(Run& run, Scan scan, const EventQuestion& question);

/// `lines`: two points for each few ticks of each actor's way.
std::string trace_paths(Run& run, Scan scan);

}  // namespace reprise::viewer
