#include "native/dialer.hpp"

#include <algorithm>
#include <utility>

#include "reprise/math/random.hpp"

namespace reprise::udp {
namespace {

/// Long enough for stray copies of the first challenge to have come.
constexpr std::chrono::seconds doubt_begins{1};
/// Short enough for the cookie to be fresh still.
constexpr std::chrono::seconds doubt_ends{5};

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
  }
  if (now >= next_request()) {
    next_request_ = now + retry_wait(now);
    emit(bytes_of_packet(Request{
        .protocol = server_key_ ? keyed_version : version, .key = keys_.open, .cookie = cookie_}));
  }
}

Instant Dialer::next_request() const {
  return closed_ || next_request_ >= doubt_until_ ? Instant::max() : next_request_;
}

Instant Dialer::next_deadline() const {
  return std::min(next_request(), channel_ ? channel_->next_deadline() : Instant::max());
}

Verdict Dialer::take(ByteView datagram, Instant now) {
  const PacketKind kind = kind_of(datagram);
  if (kind == PacketKind::data && channel_) {
    return channel_->take(datagram, now);
  }
  const bool shaking_hands = !channel_ && !closed_;
  const bool in_doubt = now >= doubt_from_ && now < doubt_until_;
  if (kind == PacketKind::challenge && (shaking_hands || in_doubt)) {
    return take_challenge(packet_from<Challenge>(datagram));
  }
  if (kind == PacketKind::accept && shaking_hands) {
    return take_accept(packet_from<Accept>(datagram), now);
  }
  if (kind == PacketKind::mismatch && shaking_hands) {
    return take_mismatch(packet_from<Mismatch>(datagram));
  }
  return kind == PacketKind::unknown ? Verdict::malformed : Verdict::stray;
}

ByteView Dialer::receive() {
  const ByteView message = channel_ ? channel_->receive() : ByteView();
  if (!message.empty()) {
    doubt_until_ = {};
  }
  return message;
}

bool Dialer::answers_us(ByteView key_start) const {
  return std::ranges::equal(key_start, ByteView(keys_.open).first(key_start.size()));
}

Verdict Dialer::take_challenge(const Challenge& challenge) {
  if (!answers_us(challenge.key_start)) {
    return Verdict::forged;
  }
  forgotten_ = connected();
  // Only the first is answered at once, so that two ends that disagree cannot rally at full speed.
  if (std::exchange(cookie_, challenge.cookie) == Cookie{}) {
    next_request_ = {};
  }
  return Verdict::accepted;
}

Verdict Dialer::take_accept(const Accept& accept, Instant now) {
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
  next_request_ = doubt_from_ = now + doubt_begins;
  doubt_until_ = now + doubt_ends;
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
