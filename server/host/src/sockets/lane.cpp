#include "sockets/lane.hpp"

#include <utility>

namespace reprise::udp {
namespace {

/// False once the peer has ended.
bool flush_peer(Peer& peer, Instant now, const KeepSpare& keep_spare, Batch& out) {
  peer.channel.flush(now, [&](ByteView datagram) { out.add(peer.address, datagram); });
  if (peer.stage == Peer::Stage::open) {
    if (const auto spare = keep_spare ? peer.channel.renew_spare_close() : std::nullopt) {
      keep_spare(peer.address, *spare);
    }
    peer.listed = peer.channel.next_deadline() != Instant::max();
    return true;
  }
  peer.expiry = peer.expiry.value_or(now + Lane::linger_time);
  peer.listed = now < *peer.expiry && !peer.channel.finished();
  if (!peer.listed && peer.stage == Peer::Stage::closing && keep_spare) {
    keep_spare(peer.address, {});
  }
  return peer.listed;
}

}  // namespace

void Batch::add(const PeerAddress& peer, ByteView datagram) {
  entries.push_back({peer, bytes.size(), datagram.size()});
  ByteWriter(bytes).bytes(datagram);
}

void Batch::clear() {
  entries.clear();
  bytes.clear();
}

std::size_t PeerAddressHash::operator()(const PeerAddress& address) const {
  return std::hash<std::string_view>()(text_of(bytes_of_packet(address)));
}

void Lane::prefetch(std::span<const Incoming> batch) {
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

Verdict Lane::take(const PeerPointer& peer, ByteView datagram, Instant now) {
  const Verdict verdict = peer->channel.take(datagram, now);
  if (verdict == Verdict::accepted && peer->channel.next_deadline() != Instant::max()) {
    list(peer);
  }
  return verdict;
}

void Lane::list(const PeerPointer& peer) {
  if (!std::exchange(peer->listed, true)) {
    busy.push_back(peer);
  }
}

std::vector<PeerPointer> Lane::flush(Instant now, const KeepSpare& keep_spare, Batch& out) {
  const std::size_t before = out.entries.size();
  std::vector<PeerPointer> ended;
  for (const PeerPointer& peer : busy) {
    if (!flush_peer(*peer, now, keep_spare, out)) {
      peers.erase(peer->address);
      ended.push_back(peer);
    }
  }
  std::erase_if(busy, [](const PeerPointer& peer) { return !peer->listed; });
  stats.sent += out.entries.size() - before;
  return ended;
}

void Lane::hand_over(const PeerPointer& peer, Lane& other) {
  other.peers.emplace(peer->address, peer);
  peers.erase(peer->address);
  if (peer->listed) {
    other.busy.push_back(peer);
    std::erase(busy, peer);
  }
}

bool Lane::lingering() const {
  return std::ranges::any_of(
      busy, [](const PeerPointer& peer) { return peer->stage == Peer::Stage::closing; });
}

}  // namespace reprise::udp
