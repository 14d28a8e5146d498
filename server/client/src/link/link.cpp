#include "link/link.hpp"

#include <algorithm>

#include "link/delay_line.hpp"
#include "reprise/io_error.hpp"

namespace reprise {
namespace {

/// How long a socket outlives its use, to get the last messages through.
constexpr std::chrono::seconds closing_time{2};

}  // namespace

/// One socket's life.
class ClientLink::Attempt {
 public:
  Attempt(std::unique_ptr<ClientSocket> opened, bool udp, const LinkConditions& conditions,
          std::uint64_t number, Instant now)
      : socket(std::move(opened)),
        framing_(socket->framing(number, now)),
        up_(conditions, udp, 2 * number),
        down_(conditions, udp, (2 * number) + 1) {}

  void read(ClientSession& session, Instant now) {
    const auto deliver = [&](ByteView packet) { take(session, packet, now); };
    const auto arrive = [&](ByteView packet) {
      session.stats().bytes_down += packet.size();
      down_.put(packet, now, deliver);
    };
    if (!hung_up_) {
      hung_up_ = socket->read(std::cref(arrive));
    }
    down_.release(now, deliver);
    if (const std::optional<std::string> why = fault(now); why && session.has_link()) {
      session.link_lost(now, *why);
    }
  }

  void write(ClientSession& session, Instant now) {
    const auto deliver = [&](ByteView packet) { put_on_socket(session, packet); };
    const auto emit = [&](ByteView packet) { up_.put(packet, now, deliver); };
    framing_->write(session, now, std::cref(emit));
    up_.release(now, deliver);
    if (!session.has_link()) {
      closes_at_ = std::min(closes_at_, now + closing_time);
    }
  }

  void write_all(ClientSession& session, Instant now) {
    const auto deliver = [&](ByteView packet) { put_on_socket(session, packet); };
    write(session, now);
    up_.release(Instant::max(), deliver);
    framing_->repeat_last_words(now, deliver);
  }

  bool finished(Instant now) const {
    const bool said_all = up_.empty() && framing_->finished();
    return closes_at_ != Instant::max() && (said_all || hung_up_ || now >= closes_at_);
  }

  Instant next_deadline() const {
    return std::min(
        {up_.next_deadline(), down_.next_deadline(), closes_at_, framing_->next_deadline()});
  }

  bool hung_up() const { return hung_up_.has_value(); }

  const std::unique_ptr<ClientSocket> socket;

 private:
  void take(ClientSession& session, ByteView packet, Instant now) {
    session.stats().dropped_datagrams += framing_->take(packet, now) ? 0 : 1;
    for (ByteView message = framing_->next_message(); !message.empty();
         message = framing_->next_message()) {
      session.receive(message, now);
    }
  }

  std::optional<std::string> fault(Instant now) const {
    if (framing_->oversized()) {
      return "what it sends is too large; is it a Reprise server's --listen port?";
    }
    if (std::optional<std::string> why = framing_->fault(now)) {
      return why;
    }
    return down_.empty() ? hung_up_ : std::nullopt;
  }

  void put_on_socket(ClientSession& session, ByteView packet) const {
    session.stats().bytes_up += packet.size();
    socket->write(packet);
  }

  std::unique_ptr<Framing> framing_;
  DelayLine up_;
  DelayLine down_;
  std::optional<std::string> hung_up_;
  Instant closes_at_ = Instant::max();
};

ClientLink::ClientLink(const ClientOptions& options, Dial dial)
    : udp_(options.udp), conditions_(options.link), dial_(std::move(dial)) {}
ClientLink::ClientLink(ClientLink&&) noexcept = default;
ClientLink& ClientLink::operator=(ClientLink&&) noexcept = default;
ClientLink::~ClientLink() = default;

void ClientLink::poll(ClientSession& session, Instant now) {
  if (attempt_) {
    attempt_->read(session, now);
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
