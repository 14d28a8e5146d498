#pragma once

#include <deque>
#include <map>

#include "hosting/host.hpp"
#include "link/link.hpp"
#include "sockets/listener.hpp"
#include "support/fake_disk.hpp"

namespace reprise::test {

/// A real host and real UDP clients on a fake clock, which moves a millisecond at a time.
class SimulatedRig {
 public:
  explicit SimulatedRig(HostConfig config);

  ClientSession& join(ClientOptions options, const LinkConditions& link = {});
  /// Calls `frame` at the pace of a 144 Hz display.
  void run(Instant time, const std::function<void()>& frame = {});
  /// Replaces the UDP listener with one that knows no handshake, as a new process would.
  void restart_listener() { listener_.emplace(*host_, Limits().send_queue_bytes); }
  /// Stops the host, and gives its one replay.
  Source finish();

  hosting::Host& host() { return *host_; }
  const udp::Listener& listener() const { return *listener_; }

  /// While these are set, every datagram is lost, or one of the two sides does not run.
  bool cut = false;
  bool host_stalls = false;
  bool clients_stall = false;

 private:
  class Socket;
  struct Player {
    Player(const ClientOptions& options, Instant now, ClientLink::Dial dial)
        : session(options, now), link(options, std::move(dial)) {}

    ClientSession session;
    ClientLink link;
  };

  void wake_host();

  Instant now_ = std::chrono::hours(1);
  std::optional<Instant> next_wake_ = now_;
  bool wake_requested_ = false;
  FakeDisk disk_{now_};
  std::unique_ptr<hosting::Host> host_;
  std::optional<udp::Listener> listener_;
  udp::Batch to_host_;
  std::map<std::uint32_t, std::vector<Bytes>> to_ports_;
  std::deque<Player> players_;
};

}  // namespace reprise::test
