#pragma once

#include <map>

#include "codec/bytes.hpp"
#include "reprise/client.hpp"
#include "transport/connection.hpp"

namespace reprise {

/// One direction of a simulated network.
class DelayLine {
 public:
  /// Datagrams are lost and reordered. A stream keeps its order, and a loss stalls it.
  DelayLine(const LinkConditions& conditions, bool datagrams, std::uint64_t stream);

  /// Calls `deliver(packet)` at once if the conditions are perfect.
  template <class Deliver>
  void put(ByteView packet, Instant now, Deliver deliver) {
    if (perfect_) {
      deliver(packet);
    } else {
      hold(packet, now);
    }
  }
  /// Calls `deliver(packet)` for each that has come through by now.
  template <class Deliver>
  void release(Instant now, Deliver deliver) {
    while (!empty() && next_deadline() <= now) {
      deliver(ByteView(packets_.extract(packets_.begin()).mapped()));
    }
  }

  bool empty() const { return packets_.empty(); }
  Instant next_deadline() const { return empty() ? Instant::max() : packets_.begin()->first; }

 private:
  void hold(ByteView packet, Instant now);
  double draw();

  LinkConditions conditions_;
  bool datagrams_;
  bool perfect_;
  Random random_;
  std::multimap<Instant, Bytes> packets_;
};

}  // namespace reprise
