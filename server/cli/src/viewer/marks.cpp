#include "viewer/marks.hpp"

namespace reprise::viewer {

void MarkCollector::add(std::string_view kind, Tick tick) {
  auto found = samples_.find(kind);
  if (found == samples_.end()) {
    found = samples_.emplace(kind, Sample{.track = {.kind = std::string(kind)}}).first;
  } else if (found->second.last == tick) {
    return;
  }
  Sample& sample = found->second;
  sample.last = tick;
  if (sample.track.total++ % sample.stride != 0) {
    return;
  }
  std::vector<Tick>& ticks = sample.track.ticks;
  if (ticks.size() == max_marks_of_a_kind) {
    for (std::size_t i = 0; i < ticks.size() / 2; ++i) {
      ticks[i] = ticks[2 * i];
    }
    ticks.resize(ticks.size() / 2);
    sample.stride *= 2;
  }
  ticks.push_back(tick);
}

std::vector<MarkTrack> MarkCollector::tracks() const {
  std::vector<MarkTrack> tracks;
  tracks.reserve(samples_.size());
  for (const auto& [kind, sample] : samples_) {
    tracks.push_back(sample.track);
  }
  return tracks;
}

}  // namespace reprise::viewer
