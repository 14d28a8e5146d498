#include "sockets/listener.hpp"

#include <deque>
#include <set>
#include <utility>

#include "access/ip_address.hpp"

namespace reprise::udp {

/// All of it but `own_lanes` is guarded by the common lane's lock.
struct Listener::Shared {
  /// One thread's peers, and the datagrams that other threads have read for them.
  struct OwnLane : Lane {
    Batch mail;    ///< under the common lock
    Batch opened;  ///< the mail that its thread is going through
    std::vector<Incoming> incoming;
  };

  /// None if it was passed on.
  std::optional<Verdict> take(const Incoming& incoming, Instant now,
                              std::vector<PeerPointer>& newcomers) {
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
    // No request unseats a connection: it could be a copy of an old one.
    if (routes.contains(from)) {
      return Verdict::stray;
    }
    if (const auto known = common.peers.find(from); known != common.peers.end()) {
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
    common.peers.emplace(from, peer);
    shaking_hosts.insert(host_of(from));
    common.list(peer);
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
  std::optional<Verdict> take_data(const PeerAddress& from, ByteView datagram, Instant now,
                                   std::vector<PeerPointer>& newcomers) {
    if (const auto route = routes.find(from); route != routes.end()) {
      Batch& mail = route->second->mail;
      if (mail.bytes.size() >= max_mail_bytes) {
        return Verdict::refused;
      }
      mail.add(from, datagram);
      return std::nullopt;
    }
    const auto known = common.peers.find(from);
    if (known == common.peers.end()) {
      return Verdict::stray;
    }
    const PeerPointer& peer = known->second;
    const Verdict verdict = common.take(peer, datagram, now);
    if (verdict != Verdict::accepted) {
      return verdict;
    }
    if (peer->stage == Peer::Stage::shaking_hands) {
      peer->stage = Peer::Stage::open;
      peer->expiry.reset();
      end_handshake(*peer);
      newcomers.push_back(peer);
    }
    alert(peer);
    return verdict;
  }

  template <class Visit>
  void each_lane(Visit visit) {
    const auto locked = [&](Lane& lane) {
      const std::scoped_lock lock(lane.mutex);
      visit(lane);
    };
    locked(common);
    std::ranges::for_each(own_lanes, locked);
  }

  void alert(const PeerPointer& peer) {
    if (peer->on_input && !std::exchange(peer->alerted, true)) {
      alerted.push_back(peer);
    }
    hurry(*peer);
  }

  void hurry(const Peer& peer) const {
    if (peer.on_input && prompt) {
      prompt();
    }
  }

  Lane common;
  std::deque<OwnLane> own_lanes;  ///< none for a single thread
  ByAddress<OwnLane*> routes;
  std::size_t send_queue_bytes = 0;
  std::function<void()> prompt;
  KeepSpare keep_spare;
  ServerKey own;
  CookieJar cookies;
  std::vector<PeerPointer> alerted;
  std::multiset<std::string> shaking_hosts;  ///< once for each handshake
  Batch replies;
  std::size_t key_exchanges = 0;
};

class Listener::PeerConnection final : public Connection {
 public:
  PeerConnection(std::shared_ptr<Shared> shared, std::shared_ptr<Peer> peer)
      : shared_(std::move(shared)), peer_(std::move(peer)), lane_(&shared_->common) {}

  ~PeerConnection() override {
    const std::scoped_lock lock(lane_->mutex);
    peer_->stage = Peer::Stage::closing;
    peer_->channel.close();
    lane_->list(peer_);
    shared_->hurry(*peer_);
    peer_->on_input = nullptr;
  }

  ByteView receive() override {
    if (messages_.size() == 0 && !std::exchange(drained_, false)) {
      // They are taken out, since another thread may read the socket while the match looks at them.
      const std::scoped_lock lock(lane_->mutex);
      peer_->channel.receive_all(messages_);
      status_ = peer_->channel.status();
      drained_ = messages_.size() != 0;
    }
    return messages_.next();
  }

  void send(ByteView message, Delivery delivery) override {
    const std::scoped_lock lock(lane_->mutex);
    peer_->channel.send(message, delivery);
    status_ = peer_->channel.status();
    lane_->list(peer_);
    shared_->hurry(*peer_);
  }

  Status status() const override { return messages_.size() != 0 ? Status::open : status_; }

  bool lossless() const override { return false; }
  std::string address() const override { return ip_text(peer_->address.ip); }

  void settle(const HostThread& thread, std::function<void()> on_input) override {
    if (!on_input && !shared_->own_lanes.empty()) {
      Shared::OwnLane& own = shared_->own_lanes[thread.index];
      const std::scoped_lock lock(shared_->common.mutex, own.mutex);
      shared_->common.hand_over(peer_, own);
      shared_->routes.emplace(peer_->address, &own);
      lane_ = &own;
      return;
    }
    const std::scoped_lock lock(lane_->mutex);
    peer_->thread = thread;
    peer_->on_input = std::move(on_input);
    shared_->alert(peer_);
  }

 private:
  std::shared_ptr<Shared> shared_;
  std::shared_ptr<Peer> peer_;
  Lane* lane_;
  MessageBuffer messages_;
  Status status_ = Status::open;
  bool drained_ = false;  ///< `messages_` was all that there was
};

Listener::Listener(ConnectionHandler& handler, std::size_t send_queue_bytes,
                   std::function<void()> prompt, KeepSpare keep_spare, const ServerKey& key,
                   std::size_t threads)
    : handler_(&handler), shared_(std::make_shared<Shared>()) {
  shared_->send_queue_bytes = send_queue_bytes;
  shared_->own = key;
  shared_->own_lanes.resize(threads > 1 ? threads : 0);
  shared_->prompt = std::move(prompt);
  shared_->keep_spare = std::move(keep_spare);
}

Listener::~Listener() {
  const std::scoped_lock lock(shared_->common.mutex);
  shared_->prompt = nullptr;
}

void Listener::take(std::span<const Incoming> batch, Instant now) {
  std::vector<PeerPointer> newcomers;
  {
    Lane& common = shared_->common;
    const std::scoped_lock lock(common.mutex);
    common.prefetch(batch);
    for (const Incoming& incoming : batch) {
      if (const std::optional<Verdict> verdict = shared_->take(incoming, now, newcomers)) {
        common.stats.add(*verdict);
      }
    }
  }
  for (PeerPointer& newcomer : newcomers) {
    handler_->accept(std::make_unique<PeerConnection>(shared_, std::move(newcomer)));
  }
}

void Listener::take_mail(std::size_t thread, Instant now) {
  if (shared_->own_lanes.empty()) {
    return;
  }
  Shared::OwnLane& lane = shared_->own_lanes[thread];
  lane.opened.clear();
  {
    const std::scoped_lock lock(shared_->common.mutex);
    std::swap(lane.mail, lane.opened);
  }
  lane.incoming.clear();
  for (const Batch::Entry& entry : lane.opened.entries) {
    lane.incoming.push_back({entry.peer, lane.opened.datagram(entry)});
  }
  const std::scoped_lock lock(lane.mutex);
  lane.prefetch(lane.incoming);
  for (const auto& [from, datagram] : lane.incoming) {
    const auto known = lane.peers.find(from);
    lane.stats.add(known == lane.peers.end() ? Verdict::stray
                                             : lane.take(known->second, datagram, now));
  }
}

void Listener::flush(Instant now, Batch& out, std::size_t thread) {
  Shared& shared = *shared_;
  std::vector<PeerPointer> ended;
  if (!shared.own_lanes.empty()) {
    Lane& lane = shared.own_lanes[thread];
    const std::scoped_lock lock(lane.mutex);
    ended = lane.flush(now, shared.keep_spare, out);
  }

  const std::scoped_lock lock(shared.common.mutex);
  for (const PeerPointer& peer : ended) {
    shared.routes.erase(peer->address);
  }
  for (const Batch::Entry& reply : shared.replies.entries) {
    out.add(reply.peer, shared.replies.datagram(reply));
  }
  shared.common.stats.sent += shared.replies.entries.size();
  shared.replies.clear();
  shared.key_exchanges = 0;
  for (const PeerPointer& peer : shared.common.flush(now, shared.keep_spare, out)) {
    if (peer->stage == Peer::Stage::shaking_hands) {
      shared.end_handshake(*peer);
    }
  }
}

std::vector<Listener::Alert> Listener::alerts() {
  const std::scoped_lock lock(shared_->common.mutex);
  std::vector<Alert> due;
  for (const PeerPointer& peer : std::exchange(shared_->alerted, {})) {
    due.push_back({peer->thread, [shared = shared_, peer] {
                     std::unique_lock held(shared->common.mutex);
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
  bool any = false;
  shared_->each_lane([&](const Lane& lane) { any = any || lane.lingering(); });
  return any;
}

std::size_t Listener::peer_count() const {
  const std::scoped_lock lock(shared_->common.mutex);
  return shared_->common.peers.size() + shared_->routes.size();
}

ListenerStats Listener::stats() const {
  ListenerStats all;
  shared_->each_lane([&](const Lane& lane) {
    std::ranges::transform(all.received, lane.stats.received, all.received.begin(), std::plus());
    all.sent += lane.stats.sent;
    all.peers += lane.peers.size();
  });
  return all;
}

}  // namespace reprise::udp
