#include "native/dialer.hpp"

#include <utility>

#include "reprise/math/random.hpp"

namespace reprise::udp {
namespace {

/// A server takes only so many handshakes on each tick, so clients that start together must drift
/// apart. The clock is the seed, which lets a simulation repeat.
Instant retry_wait(Instant now) {
  Random random(static_cast<std::uint64_t>(now.count()));
  return std::chrono::milliseconds(random.integer(75, 225));
}

}  // namespace

void Dialer::send(ByteView message, Connection::Delivery delivery) {
  if (channel_) {
    channel_->send(message, delivery);
  } else if (delivery == Connection::Delivery::reliable) {
    ByteWriter(waiting_).bytes(message);
  }
}

void Dialer::close() {
  closed_ = true;
  if (channel_) {
    channel_->close();
  }
}

void Dialer::flush(Instant now, const Emit& emit) {
  if (channel_) {
    channel_->flush(now, emit);
  } else if (now >= next_deadline()) {
    next_request_ = now + retry_wait(now);
    emit(bytes_of_packet(Request{
        .protocol = server_key_ ? keyed_version : version, .key = keys_.open, .cookie = cookie_}));
  }
}

Instant Dialer::next_deadline() const {
  if (channel_) {
    return channel_->next_deadline();
  }
  return closed_ ? Instant::max() : next_request_;
}

Verdict Dialer::take(ByteView datagram, Instant now) {
  const PacketKind kind = kind_of(datagram);
  if (kind == PacketKind::data && channel_) {
    return channel_->take(datagram, now);
  }
  const bool shaking_hands = !channel_ && !closed_;
  if (kind == PacketKind::challenge && shaking_hands) {
    return take_challenge(packet_from<Challenge>(datagram));
  }
  if (kind == PacketKind::accept && shaking_hands) {
    return take_accept(packet_from<Accept>(datagram));
  }
  if (kind == PacketKind::mismatch && shaking_hands) {
    return take_mismatch(packet_from<Mismatch>(datagram));
  }
  return kind == PacketKind::unknown ? Verdict::malformed : Verdict::stray;
}

bool Dialer::answers_us(ByteView key_start) const {
  return std::ranges::equal(key_start, ByteView(keys_.open).first(key_start.size()));
}

Verdict Dialer::take_challenge(const Challenge& challenge) {
  if (!answers_us(challenge.key_start)) {
    return Verdict::forged;
  }
  // Only the first is answered at once, so that two ends that disagree cannot rally at full speed.
  if (std::exchange(cookie_, challenge.cookie) == Cookie{}) {
    next_request_ = {};
  }
  return Verdict::accepted;
}

Verdict Dialer::take_accept(const Accept& accept) {
  constexpr Channel::Limits limits{wire::max_server_message_bytes, std::size_t{1} << 20};
  std::optional<PacketCipher> cipher = PacketCipher::for_client(keys_, accept.key);
  if (server_key_) {
    cipher = PacketCipher::joined(cipher, PacketCipher::for_client(keys_, *server_key_));
  }
  if (!cipher || !cipher->is_proof(accept.proof)) {
    met_impostor_ = server_key_.has_value();
    return Verdict::forged;
  }
  keys_.secret = {};
  channel_.emplace(*cipher, limits)
      .send(std::exchange(waiting_, {}), Connection::Delivery::reliable);
  return Verdict::accepted;
}

Verdict Dialer::take_mismatch(const Mismatch& mismatch) {
  if (!answers_us(mismatch.key_start)) {
    return Verdict::forged;
  }
  foreign_version_ = mismatch.protocol;
  return Verdict::accepted;
}

}  // namespace reprise::udp
