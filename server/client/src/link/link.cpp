#include "link/link.hpp"

#include <algorithm>

#include "link/delay_line.hpp"
#include "link/dialer.hpp"
#include "reprise/io_error.hpp"

namespace reprise {
namespace {

/// How long a socket outlives its use, to get the last messages through.
constexpr std::chrono::seconds closing_time{2};
/// Of the first attempt over UDP. Later ones wait longer, for the sake of a slow link.
constexpr std::chrono::milliseconds handshake_patience{1500};
constexpr int last_word_copies = 3;

}  // namespace

/// One socket's life.
class ClientLink::Attempt {
 public:
  Attempt(std::unique_ptr<ClientSocket> opened, bool udp, const LinkConditions& conditions,
          std::uint64_t number, Instant now)
      : socket(std::move(opened)),
        up_(conditions, udp, 2 * number),
        down_(conditions, udp, (2 * number) + 1) {
    if (udp) {
      dialer_.emplace();
      redial_at_ =
          now + (handshake_patience * static_cast<int>(std::min<std::uint64_t>(number + 1, 4)));
    }
  }

  void read(ClientSession& session, Instant now, bool readable) {
    const auto deliver = [&](ByteView packet) { take(session, packet, now); };
    if (readable && !hung_up_) {
      hung_up_ = socket->read([&](ByteView packet) {
        session.stats().bytes_down += packet.size();
        down_.put(packet, now, deliver);
      });
    }
    down_.release(now, deliver);
    if (const std::optional<std::string> why = fault(now); why && session.has_link()) {
      session.link_lost(now, *why);
    }
  }

  void write(ClientSession& session, Instant now) {
    const auto deliver = [&](ByteView packet) { put_on_socket(session, packet); };
    const auto emit = [&](ByteView packet) { up_.put(packet, now, deliver); };
    if (dialer_) {
      hand_to_dialer(session);
      if (dialer_->next_deadline() <= now) {
        dialer_->flush(now, emit);
      }
    } else if (!session.outbox().empty()) {
      emit(session.outbox());
      session.outbox().clear();
    }
    up_.release(now, deliver);
    if (!session.has_link()) {
      closes_at_ = std::min(closes_at_, now + closing_time);
    }
  }

  void write_all(ClientSession& session, Instant now) {
    const auto deliver = [&](ByteView packet) { put_on_socket(session, packet); };
    write(session, now);
    up_.release(Instant::max(), deliver);
    // Nobody will be here to see them acknowledged, so they go as if each copy were overdue.
    for (int copy = 1; dialer_ && copy < last_word_copies; ++copy) {
      dialer_->flush(now + (copy * closing_time), deliver);
    }
  }

  bool finished(Instant now) const {
    const bool said_all = up_.empty() && (!dialer_ || dialer_->finished());
    return closes_at_ != Instant::max() && (said_all || hung_up_ || now >= closes_at_);
  }

  Instant next_deadline() const {
    return std::min({up_.next_deadline(), down_.next_deadline(), closes_at_,
                     dialer_ ? dialer_->next_deadline() : Instant::max()});
  }

  bool hung_up() const { return hung_up_.has_value(); }

  const std::unique_ptr<ClientSocket> socket;

 private:
  void take(ClientSession& session, ByteView packet, Instant now) {
    if (dialer_) {
      const bool dropped = dialer_->take(packet, now) != udp::Verdict::accepted;
      session.stats().dropped_datagrams += dropped ? 1 : 0;
    } else if (!oversized()) {
      stream_.append(packet);
    }
    for (ByteView message = next_message(); !message.empty(); message = next_message()) {
      session.receive(message, now);
    }
  }

  ByteView next_message() { return dialer_ ? dialer_->receive() : stream_.next(); }

  bool oversized() const {
    return dialer_ ? dialer_->status() == Connection::Status::oversized : stream_.oversized();
  }

  std::optional<std::string> fault(Instant now) const {
    if (const std::optional<int> theirs = dialer_ ? dialer_->foreign_version() : std::nullopt) {
      return "the server speaks version " + std::to_string(*theirs) +
             " of the UDP transport and this client version " + std::to_string(udp::version) +
             "; update the " + (*theirs > udp::version ? "client" : "server") + ", or use TCP";
    }
    // The server ignores a port whose last user it has not yet timed out. Another port will do.
    if (dialer_ && !dialer_->connected() && now >= redial_at_) {
      return "no answer";
    }
    if (oversized()) {
      return "what it sends is too large; is it a Reprise server's --listen port?";
    }
    if (dialer_ && dialer_->status() != Connection::Status::open) {
      return dialer_->status() == Connection::Status::closed ? "the server closed the connection"
                                                             : "the server stopped reading";
    }
    return down_.empty() ? hung_up_ : std::nullopt;
  }

  void hand_to_dialer(ClientSession& session) {
    if (!session.outbox().empty()) {
      dialer_->send(session.outbox(), Connection::Delivery::reliable);
      session.outbox().clear();
    }
    if (!session.lossy_outbox().empty()) {
      dialer_->send(session.lossy_outbox(), Connection::Delivery::latest);
      session.lossy_outbox().clear();
    }
    if (!session.has_link()) {
      dialer_->close();
    }
  }

  void put_on_socket(ClientSession& session, ByteView packet) const {
    session.stats().bytes_up += packet.size();
    socket->write(packet);
  }

  DelayLine up_;
  DelayLine down_;
  std::optional<udp::Dialer> dialer_;
  MessageBuffer stream_{wire::max_server_message_bytes};
  std::optional<std::string> hung_up_;
  Instant redial_at_ = Instant::max();
  Instant closes_at_ = Instant::max();
};

ClientLink::ClientLink(const ClientOptions& options, Dial dial)
    : udp_(options.udp), conditions_(options.link), dial_(std::move(dial)) {}
ClientLink::ClientLink(ClientLink&&) noexcept = default;
ClientLink& ClientLink::operator=(ClientLink&&) noexcept = default;
ClientLink::~ClientLink() = default;

void ClientLink::poll(ClientSession& session, Instant now, bool readable) {
  if (attempt_) {
    attempt_->read(session, now, readable);
  }
  session.advance(now);
  if (session.wants_link(now)) {
    attempt_.reset();
    try {
      attempt_ = std::make_unique<Attempt>(dial_(), udp_, conditions_, attempts_++, now);
      session.link_opened(now);
    } catch (const IoError& error) {
      session.link_lost(now, error.what());
    }
  }
  flush(session, now);
}

void ClientLink::flush(ClientSession& session, Instant now) {
  if (attempt_) {
    attempt_->write(session, now);
    if (attempt_->finished(now)) {
      attempt_.reset();
    }
  }
}

void ClientLink::abandon(ClientSession& session, Instant now) {
  if (attempt_) {
    attempt_->write_all(session, now);
    attempt_.reset();
  }
}

Instant ClientLink::next_deadline() const {
  return attempt_ ? attempt_->next_deadline() : Instant::max();
}

ClientSocket* ClientLink::socket() const {
  return attempt_ && !attempt_->hung_up() ? attempt_->socket.get() : nullptr;
}

}  // namespace reprise
