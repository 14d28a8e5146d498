#pragma once

#include <optional>

#include "udp/channel.hpp"

namespace reprise::udp {

/// A client's end of one connection, from the handshake on. It does no I/O.
class Dialer {
 public:
  Dialer() = default;
  /// With a key, it connects to none but the holder of that key.
  explicit Dialer(const std::optional<Key>& server_key) : server_key_(server_key) {}

  /// Reliable messages wait for the handshake. Others are dropped until it is done.
  void send(ByteView message, Connection::Delivery delivery);
  void close();
  /// Until the handshake is done, no message has left.
  bool connected() const { return channel_.has_value(); }
  /// Set if the server has said that it speaks another version.
  std::optional<int> foreign_version() const { return foreign_version_; }
  /// Whether an answer has come that does not prove the server's key.
  bool met_impostor() const { return met_impostor_; }
  /// Whether the server, having accepted us, has shown that it no longer knows us.
  bool forgotten() const { return forgotten_; }
  void flush(Instant now, const Emit& emit);
  Instant next_deadline() const;
  bool finished() const { return channel_ ? channel_->finished() : closed_; }

  Verdict take(ByteView datagram, Instant now);
  /// Valid until the next `take`.
  ByteView receive();
  Connection::Status status() const {
    return channel_ ? channel_->status() : Connection::Status::open;
  }

 private:
  Instant next_request() const;
  /// An unsealed reply quotes the start of our key, which one who is off the path cannot guess.
  bool answers_us(ByteView key_start) const;
  Verdict take_challenge(const Challenge& challenge);
  Verdict take_accept(const Accept& accept, Instant now);
  Verdict take_mismatch(const Mismatch& mismatch);

  KeyPair keys_ = KeyPair::generate();
  std::optional<Key> server_key_;
  bool met_impostor_ = false;
  Cookie cookie_{};
  Instant next_request_{};
  Bytes waiting_;
  bool closed_ = false;
  /// A server that accepted us and then sends no message is either busy or a new process. Asking
  /// again tells which, since only a new one finds our cookie strange. These bound that time.
  Instant doubt_from_ = Instant::max();
  Instant doubt_until_ = Instant::max();
  bool forgotten_ = false;
  std::optional<int> foreign_version_;
  std::optional<Channel> channel_;
};

}  // namespace reprise::udp
