#include "sockets/listener.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <mutex>
#include <set>
#include <utility>

#include "access/ip_address.hpp"
#include "udp/channel.hpp"

namespace reprise::udp {

struct PeerAddressHash {
  std::size_t operator()(const PeerAddress& address) const {
    return std::hash<std::string_view>()(text_of(bytes_of_packet(address)));
  }
};

void Batch::add(const PeerAddress& peer, ByteView datagram) {
  entries.push_back({peer, bytes.size(), datagram.size()});
  ByteWriter(bytes).bytes(datagram);
}

void Batch::clear() {
  entries.clear();
  bytes.clear();
}

struct Listener::Peer {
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

/// All of it is guarded by `mutex`. The system calls, which cost far more, are made outside it.
struct Listener::Shared {
  using PeerPointer = std::shared_ptr<Peer>;

  /// A peer's memory is cold when its packet comes, so that of a whole batch is asked for first.
  void prefetch_peers(std::span<const Incoming> batch) {
    expected.clear();
    for (const Incoming& incoming : batch) {
      if (const auto known = peers.find(incoming.from); known != peers.end()) {
        expected.push_back(known->second.get());
      }
    }
    for (const Peer* peer : expected) {
      detail::prefetch(*peer);
    }
    for (const Peer* peer : expected) {
      peer->channel.inbox().prefetch();
    }
  }

  Verdict take(const Incoming& incoming, Instant now, std::vector<PeerPointer>& newcomers) {
    switch (kind_of(incoming.datagram)) {
      case PacketKind::data:
        return take_data(incoming.from, incoming.datagram, now, newcomers);
      case PacketKind::request:
        return take_request(incoming.from, packet_from<Request>(incoming.datagram), now);
      case PacketKind::foreign_request:
        replies.add(incoming.from, bytes_of_packet(Mismatch::answering(incoming.datagram)));
        return Verdict::refused;
      case PacketKind::unknown:
        return Verdict::malformed;
      default:
        return Verdict::stray;
    }
  }

  Verdict take_request(const PeerAddress& from, const Request& request, Instant now) {
    const bool keyed = request.protocol == keyed_version;
    if (own.required && !keyed) {
      Mismatch refusal = Mismatch::answering(bytes_of_packet(request));
      refusal.protocol = keyed_version;
      replies.add(from, bytes_of_packet(refusal));
      return Verdict::refused;
    }
    if (!cookies.is_fresh(request, from, now)) {
      Challenge challenge{.cookie = cookies.make(from, request.key, now)};
      std::copy_n(request.key.begin(), challenge.key_start.size(), challenge.key_start.begin());
      replies.add(from, bytes_of_packet(challenge));
      return Verdict::accepted;
    }
    if (const auto known = peers.find(from); known != peers.end()) {
      // No request unseats a connection: it could be a copy of an old one.
      const Peer& peer = *known->second;
      if (peer.stage != Peer::Stage::shaking_hands || peer.key != request.key) {
        return Verdict::stray;
      }
      replies.add(from, bytes_of_packet(peer.accept));
      return Verdict::accepted;
    }
    if (!may_shake_hands(from)) {
      return Verdict::refused;
    }
    ++key_exchanges;
    const KeyPair keys = KeyPair::generate();
    std::optional<PacketCipher> cipher = PacketCipher::for_server(keys, request.key);
    if (keyed) {
      cipher = PacketCipher::joined(cipher, PacketCipher::for_server(own.keys, request.key));
    }
    if (!cipher) {
      return Verdict::forged;
    }
    const auto peer = std::make_shared<Peer>(
        Peer{from, request.key, Accept{.key = keys.open, .proof = cipher->proof()},
             Channel(*cipher, {wire::max_client_message_bytes, send_queue_bytes})});
    peer->expiry = now + handshake_time;
    peers.emplace(from, peer);
    shaking_hosts.insert(host_of(from));
    list(peer);
    replies.add(from, bytes_of_packet(peer->accept));
    return Verdict::accepted;
  }

  static std::string host_of(const PeerAddress& peer) { return subscriber_of(ip_text(peer.ip)); }

  bool may_shake_hands(const PeerAddress& from) const {
    return key_exchanges < max_key_exchanges_per_flush && shaking_hosts.size() < max_handshakes &&
           shaking_hosts.count(host_of(from)) < max_handshakes_per_host;
  }

  void end_handshake(const Peer& peer) {
    shaking_hosts.erase(shaking_hosts.find(host_of(peer.address)));
  }

  /// Adds to `newcomers` if this is the first packet under the peer's keys.
  Verdict take_data(const PeerAddress& from, ByteView datagram, Instant now,
                    std::vector<PeerPointer>& newcomers) {
    const auto known = peers.find(from);
    if (known == peers.end()) {
      return Verdict::stray;
    }
    const PeerPointer& peer = known->second;
    const Verdict verdict = peer->channel.take(datagram, now);
    if (verdict != Verdict::accepted) {
      return verdict;
    }
    if (peer->stage == Peer::Stage::shaking_hands) {
      peer->stage = Peer::Stage::open;
      peer->expiry.reset();
      end_handshake(*peer);
      newcomers.push_back(peer);
    }
    if (peer->channel.next_deadline() != Instant::max()) {
      list(peer);
    }
    alert(peer);
    return verdict;
  }

  /// False once the peer needs no more flushing.
  bool flush(Peer& peer, Instant now, Batch& out) {
    peer.channel.flush(now, [&](ByteView datagram) { out.add(peer.address, datagram); });
    if (peer.stage == Peer::Stage::open) {
      if (const auto spare = keep_spare ? peer.channel.renew_spare_close() : std::nullopt) {
        keep_spare(peer.address, *spare);
      }
      return peer.channel.next_deadline() != Instant::max();
    }
    peer.expiry = peer.expiry.value_or(now + linger_time);
    if (now < *peer.expiry && !peer.channel.finished()) {
      return true;
    }
    if (peer.stage == Peer::Stage::shaking_hands) {
      end_handshake(peer);
    } else if (keep_spare) {
      keep_spare(peer.address, {});
    }
    peers.erase(peer.address);
    return false;
  }

  void list(const PeerPointer& peer) {
    if (!std::exchange(peer->listed, true)) {
      busy.push_back(peer);
      hurry(*peer);
    }
  }

  void alert(const PeerPointer& peer) {
    if (peer->on_input && !std::exchange(peer->alerted, true)) {
      alerted.push_back(peer);
      hurry(*peer);
    }
  }

  void hurry(const Peer& peer) const {
    if (peer.on_input && prompt) {
      prompt();
    }
  }

  std::mutex mutex;
  std::size_t send_queue_bytes = 0;
  std::function<void()> prompt;
  KeepSpare keep_spare;
  ServerKey own;
  CookieJar cookies;
  boost::unordered_flat_map<PeerAddress, PeerPointer, PeerAddressHash> peers;
  std::vector<PeerPointer> busy;  ///< those with something to send, or a time limit
  std::vector<PeerPointer> alerted;
  std::vector<const Peer*> expected;
  std::multiset<std::string> shaking_hosts;  ///< once for each handshake
  Batch replies;
  std::size_t key_exchanges = 0;
  ListenerStats stats;
};

class Listener::PeerConnection final : public Connection {
 public:
  PeerConnection(std::shared_ptr<Shared> shared, std::shared_ptr<Peer> peer)
      : shared_(std::move(shared)), peer_(std::move(peer)) {}

  ~PeerConnection() override {
    const std::scoped_lock lock(shared_->mutex);
    peer_->stage = Peer::Stage::closing;
    peer_->channel.close();
    shared_->list(peer_);
    peer_->on_input = nullptr;
  }

  ByteView receive() override {
    if (messages_.size() == 0 && !std::exchange(drained_, false)) {
      // They are taken out, since another thread may read the socket while the match looks at them.
      const std::scoped_lock lock(shared_->mutex);
      peer_->channel.receive_all(messages_);
      status_ = peer_->channel.status();
      drained_ = messages_.size() != 0;
    }
    return messages_.next();
  }

  void send(ByteView message, Delivery delivery) override {
    const std::scoped_lock lock(shared_->mutex);
    peer_->channel.send(message, delivery);
    status_ = peer_->channel.status();
    if (peer_->listed) {
      shared_->hurry(*peer_);
    }
    shared_->list(peer_);
  }

  Status status() const override { return messages_.size() != 0 ? Status::open : status_; }

  bool lossless() const override { return false; }
  std::string address() const override { return ip_text(peer_->address.ip); }

  void settle(const HostThread& thread, std::function<void()> on_input) override {
    const std::scoped_lock lock(shared_->mutex);
    peer_->thread = thread;
    peer_->on_input = std::move(on_input);
    shared_->alert(peer_);
  }

 private:
  std::shared_ptr<Shared> shared_;
  std::shared_ptr<Peer> peer_;
  MessageBuffer messages_;
  Status status_ = Status::open;
  bool drained_ = false;  ///< `messages_` was all that there was
};

Listener::Listener(ConnectionHandler& handler, std::size_t send_queue_bytes,
                   std::function<void()> prompt, KeepSpare keep_spare, const ServerKey& key)
    : handler_(&handler), shared_(std::make_shared<Shared>()) {
  shared_->send_queue_bytes = send_queue_bytes;
  shared_->own = key;
  shared_->prompt = std::move(prompt);
  shared_->keep_spare = std::move(keep_spare);
}

Listener::~Listener() {
  const std::scoped_lock lock(shared_->mutex);
  shared_->prompt = nullptr;
}

void Listener::take(std::span<const Incoming> batch, Instant now) {
  std::vector<std::shared_ptr<Peer>> newcomers;
  {
    const std::scoped_lock lock(shared_->mutex);
    shared_->prefetch_peers(batch);
    for (const Incoming& incoming : batch) {
      ++shared_->stats.received[static_cast<std::size_t>(shared_->take(incoming, now, newcomers))];
    }
  }
  for (std::shared_ptr<Peer>& newcomer : newcomers) {
    handler_->accept(std::make_unique<PeerConnection>(shared_, std::move(newcomer)));
  }
}

void Listener::flush(Instant now, Batch& out) {
  Shared& shared = *shared_;
  const std::scoped_lock lock(shared.mutex);
  const std::size_t before = out.entries.size();
  for (const Batch::Entry& reply : shared.replies.entries) {
    out.add(reply.peer, shared.replies.datagram(reply));
  }
  shared.replies.clear();
  shared.key_exchanges = 0;
  for (const std::shared_ptr<Peer>& peer : shared.busy) {
    peer->listed = shared.flush(*peer, now, out);
  }
  std::erase_if(shared.busy, [](const std::shared_ptr<Peer>& peer) { return !peer->listed; });
  shared.stats.sent += out.entries.size() - before;
}

std::vector<Listener::Alert> Listener::alerts() {
  const std::scoped_lock lock(shared_->mutex);
  std::vector<Alert> due;
  for (const std::shared_ptr<Peer>& peer : std::exchange(shared_->alerted, {})) {
    due.push_back({peer->thread, [shared = shared_, peer] {
                     std::unique_lock held(shared->mutex);
                     peer->alerted = false;
                     const std::function<void()> on_input = peer->on_input;
                     held.unlock();
                     if (on_input) {
                       on_input();
                     }
                   }});
  }
  return due;
}

bool Listener::lingering() const {
  const std::scoped_lock lock(shared_->mutex);
  return std::ranges::any_of(shared_->busy, [](const std::shared_ptr<Peer>& peer) {
    return peer->stage == Peer::Stage::closing;
  });
}

ListenerStats Listener::stats() const {
  const std::scoped_lock lock(shared_->mutex);
  shared_->stats.peers = shared_->peers.size();
  return shared_->stats;
}

}  // namespace reprise::udp
