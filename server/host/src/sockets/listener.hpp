#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "sockets/lane.hpp"

namespace reprise::udp {

/// The lasting keys by which a server proves itself to clients that know the public one.
struct ServerKey {
  KeyPair keys = KeyPair::generate();
  bool required = false;  ///< other clients are turned away
};

/// The server's end of every UDP connection. It does no I/O: datagrams and the time go in,
/// datagrams come out, and a client that has proved its keys goes to the handler.
/// It and its connections may be used from any thread, and they may outlive it.
///
/// A connection that has settled on one of several threads moves to that thread's lane, where its
/// packets are opened, read and sealed under a lock that no other thread needs. The common lane has
/// the rest: handshakes, newcomers and step mode. Threads take its lock once for each batch.
class Listener {
 public:
  static constexpr std::size_t max_handshakes = 1024;
  static constexpr std::size_t max_handshakes_per_host = 64;
  static constexpr std::size_t max_key_exchanges_per_flush = 32;
  static constexpr std::chrono::seconds handshake_time{5};
  /// What waits for a thread that has stalled. More is dropped, as by a socket that is full.
  static constexpr std::size_t max_mail_bytes = std::size_t{4} << 20;

  /// A call that step mode wants made on a match's thread.
  struct Alert {
    HostThread thread;
    std::function<void()> call;
  };

  /// `prompt` is called in step mode when `flush` and `alerts` should not wait for the next
  /// wake-up. It must not call back.
  Listener(ConnectionHandler& handler, std::size_t send_queue_bytes,
           std::function<void()> prompt = {}, KeepSpare keep_spare = {}, const ServerKey& key = {},
           std::size_t threads = 1);
  ~Listener();

  /// What is for a thread's own lane waits for `take_mail`.
  void take(std::span<const Incoming> batch, Instant now);
  void take(const PeerAddress& from, ByteView datagram, Instant now) {
    take(std::array{Incoming{from, datagram}}, now);
  }
  void take_mail(std::size_t thread, Instant now);
  /// Adds the datagrams that are due in the common lane, and in this thread's.
  void flush(Instant now, Batch& out, std::size_t thread = 0);
  std::vector<Alert> alerts();
  /// Whether a closed connection is still sending its last messages.
  bool lingering() const;
  ListenerStats stats() const;
  /// As in `stats`, but with no lock of a thread's own.
  std::size_t peer_count() const;

 private:
  struct Shared;
  class PeerConnection;

  ConnectionHandler* handler_;
  std::shared_ptr<Shared> shared_;
};

}  // namespace reprise::udp
