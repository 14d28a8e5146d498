#pragma once

#include <memory>

#include "sockets/listener.hpp"
#include "transport/address.hpp"

namespace reprise {

/// A `udp::Listener` on a real socket, read and written in batches around each wake-up.
class UdpServer {
 public:
  /// `context` is that of thread 0, and `address` a numeric one, as TCP has bound it. Throws
  /// IoError. Destroy this after the threads have stopped, and before the context.
  UdpServer(boost::asio::io_context& context, const Address& address, ConnectionHandler& handler,
            std::size_t send_queue_bytes);
  ~UdpServer();

  // Every thread calls these two around each of its wake-ups, so they may run in parallel.
  void drain();
  void flush();
  /// Once the threads have stopped and the connections are destroyed: sends their last messages
  /// until they are acknowledged, for half a second at most. It lets nobody in.
  void finish();

  /// From any thread.
  udp::ListenerStats stats() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace reprise
