#pragma once

#include <memory>

#include "sockets/listener.hpp"
#include "sockets/port.hpp"

namespace reprise {

/// A `udp::Listener` on a real socket, read and written in batches around each wake-up.
class UdpServer {
 public:
  /// `context` is that of thread 0. Throws IoError. Destroy this after the threads have stopped,
  /// and before the context.
  UdpServer(boost::asio::io_context& context, const Port& port, ConnectionHandler& handler,
            std::size_t send_queue_bytes, udp::KeepSpare keep_spare, const udp::ServerKey& key,
            std::size_t threads);
  ~UdpServer();

  // Every thread calls these two around each of its wake-ups, so they may run in parallel.
  void drain(std::size_t thread);
  void flush(std::size_t thread);
  /// When to drain at the latest. Matches that gather their ticks leave the socket for 50 ms, which
  /// its buffer may be too small for.
  Instant next_drain(Instant now) const;
  /// Once the threads have stopped and the connections are destroyed: sends their last messages
  /// until they are acknowledged, for so long at most. It lets nobody in.
  void finish(Instant patience);
  /// Before the threads start: sends a datagram that is of no connection here.
  void send(const udp::PeerAddress& to, ByteView datagram);

  /// From any thread.
  udp::ListenerStats stats() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace reprise
