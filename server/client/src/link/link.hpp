#pragma once

#include <functional>
#include <memory>

#include "link/framing.hpp"

namespace reprise {

/// Carries a session's messages over one socket after another, as TCP or UDP, through the
/// simulated conditions if there are any. It does no I/O of its own.
class ClientLink {
 public:
  /// Opens a socket to the server, with a new port each time. It may throw IoError.
  using Dial = std::function<std::unique_ptr<ClientSocket>()>;

  ClientLink(const ClientOptions& options, Dial dial);
  ClientLink(ClientLink&&) noexcept;
  ClientLink& operator=(ClientLink&&) noexcept;
  ~ClientLink();

  /// Reads, advances the session, dials if it wants that, and writes.
  void poll(ClientSession& session, Instant now);
  /// Only writes.
  void flush(ClientSession& session, Instant now);
  /// For a session that has ended: sends its last words without waiting, and closes the socket.
  void abandon(ClientSession& session, Instant now);

  /// When `poll` next has something to do, apart from the session's own deadline.
  Instant next_deadline() const;
  /// Null unless there is one that may yet be read.
  ClientSocket* socket() const;

 private:
  class Attempt;

  bool udp_;
  LinkConditions conditions_;
  Dial dial_;
  std::uint64_t attempts_ = 0;
  std::unique_ptr<Attempt> attempt_;
};

}  // namespace reprise
