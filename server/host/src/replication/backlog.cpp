#include "replication/backlog.hpp"

#include <algorithm>

#include "snapshot/delta.hpp"

namespace reprise {

void Backlog::Entry::note_sent(PortraitPointer portrait, std::uint64_t capture) {
  if (!since.empty() && since.back().capture == capture) {
    since.pop_back();
  }
  since.push_back({capture, std::move(portrait)});
}

void Backlog::Entry::move_baseline(std::uint64_t baseline, std::uint64_t capture) {
  while (!since.empty() && since.front().capture <= baseline) {
    in_baseline = std::move(since.front().portrait);
    since.erase(since.begin());
  }
  // A client that has acknowledged nothing has no baseline to move on.
  while (since.size() > 1 && since[1].capture + snapshot_history <= capture) {
    since.erase(since.begin());
  }
  if (since.size() == 1 && since[0].portrait == in_baseline &&
      since[0].capture + snapshot_history <= capture) {
    since.clear();
  }
}

void Backlog::stop_awaiting(std::uint32_t key) {
  if (const auto found = arrivals.find(key); found != arrivals.end()) {
    arriving_rows -= count_rows(found->second);
    arrivals.erase(found);
  }
}

}  // namespace reprise
