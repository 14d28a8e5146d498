#pragma once

// What match logic knows of the network. TCP, WebSocket, UDP and the tests' fake network each
// implement this, and hand their connections to a ConnectionHandler.
//
// Input is pulled, not pushed: waking for each packet would double the cost of a client, so a
// match reads its connections once, just before each tick.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace boost::asio {
class io_context;
}

namespace reprise {

/// Time since some fixed moment, on a clock that never goes back.
using Instant = std::chrono::nanoseconds;

/// The real clock, for the code at the edges. All else is handed the time.
inline Instant steady_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

/// One of the threads that matches run on. Handshakes are on thread 0.
struct HostThread {
  std::size_t index = 0;
  boost::asio::io_context* context = nullptr;  ///< null in simulations
};

/// Carries whole size-prefixed messages to and from one client. One thread uses it at a time, but
/// it moves from thread 0 to that of its match. Destroying it closes it; what was sent before
/// should still arrive, since that is how a client learns why.
class Connection {
 public:
  enum class Status : std::uint8_t {
    open,
    closed,      ///< by the peer, or lost
    oversized,   ///< the peer announced a message above wire::max_client_message_bytes
    backlogged,  ///< the queue of unsent bytes is at its cap
  };
  enum class Delivery : std::uint8_t {
    reliable,  ///< once and in order
    latest,    ///< may be lost or overtaken, unless the connection is `lossless`
  };

  virtual ~Connection() = default;

  /// The next message, prefix included, valid until the next call; empty when there is no more for
  /// now. The host calls it until then on every wake-up. It never blocks.
  virtual std::span<const std::byte> receive() = 0;
  /// Copies or writes the message. It never blocks.
  virtual void send(std::span<const std::byte> message, Delivery delivery) = 0;
  /// As of the last `receive` or `send`. It stays `open` until all that came before the end has
  /// been received.
  virtual Status status() const = 0;

  /// Whether every message arrives in order, so that a snapshot is a baseline once it is sent.
  virtual bool lossless() const { return true; }
  /// The peer's IP address, without a port.
  virtual std::string address() const = 0;

  /// Comes once, on the thread of the match that it has joined. `on_input` is set in step mode
  /// only: call it on that thread when there is something to receive or the status has changed,
  /// but never from within these functions, nor once destroyed. It may destroy the connection.
  virtual void settle(const HostThread& /*thread*/, std::function<void()> /*on_input*/) {}
};

/// Where transports bring new connections, from any thread.
class ConnectionHandler {
 public:
  virtual ~ConnectionHandler() = default;
  virtual void accept(std::unique_ptr<Connection> connection) = 0;
};

}  // namespace reprise
