#include "hosting/write_ahead.hpp"

#include <algorithm>
#include <utility>

#include "platform/profile.hpp"

namespace reprise::hosting {

void WriteAhead::commit(Instant now) {
  // A longer gap is a stall of the whole process, in which the disk had no chance.
  constexpr std::chrono::milliseconds longest_counted{50};
  running_time_ += std::min<Instant>(now - std::exchange(last_commit_, now), longest_counted);

  Outbox& outbox = match_.outbox;
  Recorder& recorder = match_.recorder;
  if (behind_ && recorder.caught_up()) {
    behind_ = false;
    report(HostEvent::Kind::recorder_caught_up);
  }
  if (outbox.has_unsealed()) {
    const Profile::Lap lap("recording");
    outbox.seal(recorder.flush(), running_time_);
  }
  outbox.release(recorder.written());
  if (outbox.empty() || insists_) {
    return;
  }
  if (!behind_ && running_time_ - outbox.held_since() >= match_.context.config.limits.disk_wait) {
    behind_ = true;
    match_.context.metrics.recorder_stalls.add();
    report(HostEvent::Kind::recorder_behind);
  }
  if (behind_) {
    outbox.release(UINT64_MAX);
  }
}

void WriteAhead::report(HostEvent::Kind kind) const {
  match_.context.report({.kind = kind,
                         .match = match_.listing.label.name,
                         .replay = match_.recorder.path(),
                         .ticks = match_.listing.tick});
}

}  // namespace reprise::hosting
