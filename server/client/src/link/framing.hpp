#pragma once

#include <memory>
#include <optional>
#include <string>

#include "session/session.hpp"
#include "udp/packet.hpp"

namespace reprise {

/// How a session's messages become one socket's packets, and back.
class Framing {
 public:
  virtual ~Framing() = default;

  /// False if the packet was dropped.
  virtual bool take(ByteView packet, Instant now) = 0;
  /// The next whole message, valid until the next `take`; empty if there is none.
  virtual ByteView next_message() = 0;
  /// Empties the session's outboxes, and emits the packets that are due.
  virtual void write(ClientSession& session, Instant now, const udp::Emit& emit) = 0;
  /// For a client that will not be there to see its last messages acknowledged.
  virtual void repeat_last_words(Instant /*now*/, const udp::Emit& /*emit*/) {}

  /// Whether the server has announced a message that is over the limit.
  virtual bool oversized() const = 0;
  /// Any other reason that the link is of no more use.
  virtual std::optional<std::string> fault(Instant /*now*/) const { return std::nullopt; }
  /// Once the session has no link: whether all has been said.
  virtual bool finished() const { return true; }
  virtual Instant next_deadline() const { return Instant::max(); }
};

/// A client's socket, or whatever stands for one. It never blocks, and destroying it closes it.
class ClientSocket {
 public:
  virtual ~ClientSocket() = default;

  /// Calls `deliver` with each datagram, or piece of the stream, that has come. Once nothing more
  /// can come, gives the reason.
  virtual std::optional<std::string> read(const udp::Emit& deliver) = 0;
  /// One datagram, or more of the stream. A failure shows at the next `read`.
  virtual void write(ByteView bytes) = 0;
  /// By default that of a stream. `attempt` counts the sockets that came before this one.
  virtual std::unique_ptr<Framing> framing(std::uint64_t attempt, Instant now) const;
};

}  // namespace reprise
