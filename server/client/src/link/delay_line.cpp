#include "link/delay_line.hpp"

namespace reprise {
namespace {

/// The least that TCP waits before it sends a packet again, beside the round trip.
constexpr std::chrono::milliseconds retransmission_wait{200};

}  // namespace

DelayLine::DelayLine(const LinkConditions& conditions, bool datagrams, std::uint64_t stream)
    : conditions_(conditions),
      datagrams_(datagrams),
      perfect_(conditions.round_trip.count() == 0 && conditions.jitter.count() == 0 &&
               conditions.loss == 0),
      random_(conditions.seed, stream) {}

void DelayLine::hold(ByteView packet, Instant now) {
  const bool lost = draw() < conditions_.loss;
  if (lost && datagrams_) {
    return;
  }
  Instant due = now + (Instant(conditions_.round_trip) / 2) +
                std::chrono::duration_cast<Instant>(conditions_.jitter * draw());
  if (lost) {
    due += conditions_.round_trip + retransmission_wait;
  }
  if (!datagrams_ && !empty()) {
    due = std::max(due, packets_.rbegin()->first);
  }
  packets_.emplace(due, Bytes(packet.begin(), packet.end()));
}

double DelayLine::draw() {
  constexpr std::uint32_t steps = 1U << 30U;
  return static_cast<double>(random_.below(steps)) / steps;
}

}  // namespace reprise
