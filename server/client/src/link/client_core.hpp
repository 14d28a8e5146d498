#pragma once

#include "link/link.hpp"
#include "session/scene_camera.hpp"

namespace reprise {

/// A whole client, with no I/O: the time and a socket's bytes go in, and bytes, a scene, events and
/// views come out. `Client` and the C API, on every platform, are this with a clock and sockets.
class ClientCore {
 public:
  /// Throws InputError for options that cannot be right.
  ClientCore(const ClientOptions& options, ClientLink::Dial dial, Instant now);

  /// True if the replica has changed.
  bool poll(Instant now);
  /// Makes the next `poll` keep the events and chat that have come, and hides them until then.
  void hold_inbox() { holds_inbox_ = true; }
  /// Sends what the session has to say. Within `before_frame`, the poll that is under way does it.
  void flush(Instant now);
  /// Leaves the match, and closes the socket without waiting.
  void abandon(Instant now);
  /// When `poll` next has something to do, unless bytes come sooner.
  Instant next_deadline() const;
  /// Null unless there is one that may yet be read.
  ClientSocket* socket() const { return link_.socket(); }

  std::span<const Client::Event> events() const;
  std::span<const Client::ChatLine> chat() const;
  /// As `Client::view`, over a scene of the session's.
  SceneView view(std::span<const Pose> scene, double seconds, std::size_t player);
  Viewport viewport(std::size_t player) const;

  ClientSession session;

 private:
  ClientLink link_;
  std::array<Director, wire::max_seats_per_connection> directors_;
  std::optional<SplitScreen> screen_;
  bool polling_ = false;
  bool holds_inbox_ = false;
};

}  // namespace reprise
