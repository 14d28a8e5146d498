#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "udp/channel.hpp"

namespace reprise::udp {

struct Incoming {
  PeerAddress from;
  ByteView datagram;
};

/// Datagrams end to end in one buffer.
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
  void add(Verdict verdict) { ++received[static_cast<std::size_t>(verdict)]; }
};

struct PeerAddressHash {
  std::size_t operator()(const PeerAddress& address) const;
};
template <class T>
using ByAddress = boost::unordered_flat_map<PeerAddress, T, PeerAddressHash>;

/// The server's end of one connection.
struct Peer {
  enum class Stage : std::uint8_t { shaking_hands, open, closing };

  PeerAddress address;
  Key key{};
  Accept accept;
  Channel channel;
  Stage stage = Stage::shaking_hands;
  std::optional<Instant> expiry;
  bool listed = false;
  bool alerted = false;
  HostThread thread;
  std::function<void()> on_input;
};
using PeerPointer = std::shared_ptr<Peer>;

/// Takes the datagram that would close a peer's connection if this process died, or none once the
/// peer has gone. Without it a client takes seconds to notice. It must not call back.
using KeepSpare = std::function<void(const PeerAddress& peer, ByteView datagram)>;

/// Some peers, and the lock that guards them all. Hold it for each call.
struct Lane {
  /// How long a closed connection's last messages are sent again.
  static constexpr std::chrono::seconds linger_time{2};

  /// A peer's memory is cold when its packet comes, so that of a whole batch is asked for first.
  void prefetch(std::span<const Incoming> batch);
  Verdict take(const PeerPointer& peer, ByteView datagram, Instant now);
  /// Has the next `flush` look at it.
  void list(const PeerPointer& peer);
  /// Adds the datagrams that are due, and gives the peers that have ended, and are no longer here.
  std::vector<PeerPointer> flush(Instant now, const KeepSpare& keep_spare, Batch& out);
  void hand_over(const PeerPointer& peer, Lane& other);
  bool lingering() const;

  std::mutex mutex;
  ByAddress<PeerPointer> peers;
  std::vector<const Peer*> expected;
  std::vector<PeerPointer> busy;  ///< those with something to send, or a time limit
  ListenerStats stats;
};

}  // namespace reprise::udp
