#pragma once

#include <netinet/in.h>

#include <deque>
#include <thread>

#include "io/source.hpp"
#include "link/delay_line.hpp"
#include "native/system_socket.hpp"
#include "service/server.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {

/// Passes one client's datagrams to a server on loopback and back, late or not at all.
class LossyRelay {
 public:
  LossyRelay(const Address& server, const LinkConditions& conditions);
  LossyRelay(const LossyRelay&) = delete;
  LossyRelay& operator=(const LossyRelay&) = delete;
  ~LossyRelay();

  std::string address() const;
  void pump(Instant now);

 private:
  int near_;
  std::unique_ptr<ClientSocket> far_;
  sockaddr_in client_{};
  DelayLine up_;
  DelayLine down_;
};

/// A real server on two threads, and real clients, on loopback and in real time.
class SocketRig {
 public:
  explicit SocketRig(HostConfig config);
  ~SocketRig();

  /// A UDP client goes through a relay. It returns once the server has let the client in.
  Client& join(ClientOptions options, const LinkConditions& link = {});
  /// Calls `frame` at the pace of a 144 Hz display.
  void run(Instant time, const std::function<void()>& frame = {});
  /// Runs until the condition holds, and throws if that takes too long.
  void run_until(const std::function<bool()>& condition);
  /// Stops the server, and gives its one replay.
  Source finish();

  std::string address() const { return server_.listen_address().text(); }

 private:
  TempFolder folder_;
  Server server_;
  std::thread thread_;
  std::deque<LossyRelay> relays_;
  std::deque<Client> clients_;
  Instant next_frame_{};
};

}  // namespace reprise::test
