#include "native/datagram_framing.hpp"

#include "native/dialer.hpp"

namespace reprise {
namespace {

/// Of the first attempt. Later ones wait longer, for the sake of a slow link.
constexpr std::chrono::milliseconds handshake_patience{1500};

class DatagramFraming final : public Framing {
 public:
  DatagramFraming(Instant redial_at, const std::optional<udp::Key>& server_key)
      : dialer_(server_key), redial_at_(redial_at) {}

  bool take(ByteView packet, Instant now) override {
    return dialer_.take(packet, now) == udp::Verdict::accepted;
  }
  ByteView next_message() override { return dialer_.receive(); }

  void write(ClientSession& session, Instant now, const udp::Emit& emit) override {
    hand_over(session.outbox(), Connection::Delivery::reliable);
    hand_over(session.lossy_outbox(), Connection::Delivery::latest);
    if (!session.has_link()) {
      dialer_.close();
    }
    if (dialer_.next_deadline() <= now) {
      dialer_.flush(now, emit);
    }
  }

  void repeat_last_words(Instant now, const udp::Emit& emit) override {
    // Each copy goes as if the one before were long overdue.
    for (const int seconds : {2, 4}) {
      dialer_.flush(now + std::chrono::seconds(seconds), emit);
    }
  }

  bool oversized() const override { return dialer_.status() == Connection::Status::oversized; }

  std::optional<std::string> fault(Instant now) const override {
    if (const std::optional<int> theirs = dialer_.foreign_version()) {
      if (*theirs == udp::keyed_version) {
        return "the server takes only clients that have been given its key";
      }
      if (*theirs == udp::version) {
        return "the server is too old to prove its key; update it";
      }
      return "the server speaks version " + std::to_string(*theirs) +
             " of the UDP transport and this client version " + std::to_string(udp::version) +
             "; update the " + (*theirs > udp::version ? "client" : "server") + ", or use TCP";
    }
    // The server ignores a port whose last user it has not yet timed out. Another port will do.
    if (!dialer_.connected() && now >= redial_at_) {
      return dialer_.met_impostor() ? "whoever answers does not hold the server's key"
                                    : "no answer";
    }
    if (dialer_.forgotten()) {
      return "the server restarted";
    }
    if (dialer_.status() != Connection::Status::open) {
      return dialer_.status() == Connection::Status::closed ? "the server closed the connection"
                                                            : "the server stopped reading";
    }
    return std::nullopt;
  }

  bool finished() const override { return dialer_.finished(); }
  Instant next_deadline() const override { return dialer_.next_deadline(); }

 private:
  void hand_over(Bytes& messages, Connection::Delivery delivery) {
    if (!messages.empty()) {
      dialer_.send(messages, delivery);
      messages.clear();
    }
  }

  udp::Dialer dialer_;
  Instant redial_at_;
};

}  // namespace

std::unique_ptr<Framing> datagram_framing(std::uint64_t attempt, Instant now,
                                          const std::optional<udp::Key>& server_key) {
  const int patiences = static_cast<int>(std::min<std::uint64_t>(attempt + 1, 4));
  return std::make_unique<DatagramFraming>(now + (handshake_patience * patiences), server_key);
}

std::optional<udp::Key> server_key_of(const ClientOptions& options) {
  const std::size_t separator = options.token.find(udp::key_separator);
  if (options.server_key.empty() && separator == std::string::npos) {
    return std::nullopt;
  }
  if (!options.udp) {
    reject("only UDP can check the server's key, and TCP would show the token to anyone; use UDP");
  }
  return udp::parse_key(options.server_key.empty() ? options.token.substr(separator + 1)
                                                   : options.server_key);
}

}  // namespace reprise
