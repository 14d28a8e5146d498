#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "udp/packet.hpp"

namespace reprise::udp {

/// Datagrams on their way out, end to end in one buffer.
struct Batch {
  struct Entry {
    PeerAddress peer;
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  void add(const PeerAddress& peer, ByteView datagram);
  ByteView datagram(const Entry& entry) const {
    return ByteView(bytes).subspan(entry.offset, entry.size);
  }
  void clear();

  std::vector<Entry> entries;
  Bytes bytes;
};

struct ListenerStats {
  std::array<std::uint64_t, verdict_names.size()> received{};  ///< datagrams, by Verdict
  std::uint64_t sent = 0;
  std::size_t peers = 0;  ///< with those that are shaking hands or closing

  std::uint64_t count(Verdict verdict) const { return received[static_cast<std::size_t>(verdict)]; }
};

/// The lasting keys by which a server proves itself to clients that know the public one.
struct ServerKey {
  KeyPair keys = KeyPair::generate();
  bool required = false;  ///< other clients are turned away
};

/// The server's end of every UDP connection. It does no I/O: datagrams and the time go in,
/// datagrams come out, and a client that has proved its keys goes to the handler.
/// It and its connections may be used from any thread, and they may outlive it.
class Listener {
 public:
  static constexpr std::size_t max_handshakes = 1024;
  static constexpr std::size_t max_handshakes_per_host = 64;
  static constexpr std::size_t max_key_exchanges_per_flush = 32;
  static constexpr std::chrono::seconds handshake_time{5};
  /// How long a closed connection's last messages are sent again.
  static constexpr std::chrono::seconds linger_time{2};

  /// A call that step mode wants made on a match's thread.
  struct Alert {
    HostThread thread;
    std::function<void()> call;
  };

  /// Takes the datagram that would close a peer's connection if this process died, or none once
  /// the peer has gone. Without it a client takes seconds to notice. It must not call back.
  using KeepSpare = std::function<void(const PeerAddress& peer, ByteView datagram)>;

  /// `prompt` is called in step mode when `flush` and `alerts` should not wait for the next
  /// wake-up. It must not call back.
  Listener(ConnectionHandler& handler, std::size_t send_queue_bytes,
           std::function<void()> prompt = {}, KeepSpare keep_spare = {}, const ServerKey& key = {});
  ~Listener();

  struct Incoming {
    PeerAddress from;
    ByteView datagram;
  };
  void take(std::span<const Incoming> batch, Instant now);
  void take(const PeerAddress& from, ByteView datagram, Instant now) {
    take(std::array{Incoming{from, datagram}}, now);
  }
  /// Adds the datagrams that are due.
  void flush(Instant now, Batch& out);
  std::vector<Alert> alerts();
  /// Whether a closed connection is still sending its last messages.
  bool lingering() const;
  ListenerStats stats() const;

 private:
  struct Peer;
  struct Shared;
  class PeerConnection;

  ConnectionHandler* handler_;
  std::shared_ptr<Shared> shared_;
};

}  // namespace reprise::udp
