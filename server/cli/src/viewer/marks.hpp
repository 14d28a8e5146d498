#pragma once

#include <map>
#include <string>
#include <vector>

#include "viewer/viewer_messages.hpp"

namespace reprise::viewer {

/// Gathers the timeline's marks, in memory that does not grow with the replay.
class MarkCollector {
 public:
  static constexpr std::size_t max_marks_of_a_kind = 2000;

  /// Ticks must come in order. A kind has at most one mark on a tick.
  void add(std::string_view kind, Tick tick);
  /// By kind.
  std::vector<MarkTrack> tracks() const;

 private:
  struct Sample {
    MarkTrack track;
    Tick last = 0;
    std::uint32_t stride = 1;
  };

  std::map<std::string, Sample, std::less<>> samples_;
};

}  // namespace reprise::viewer
