#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "reprise/client.hpp"

namespace reprise {

/// All of a client but its sockets and its clock: messages and the time go in, messages come out.
///
/// Whoever drives it opens a link when `wants_link` says so and reports with `link_opened` or
/// `link_lost`. Once `has_link` turns false, it sends what is left and closes the link.
/// `ClientLink` is such a driver.
class ClientSession {
 public:
  /// Since any fixed moment in the past.
  using Time = std::chrono::nanoseconds;

  /// Throws InputError for options that cannot be right.
  ClientSession(ClientOptions options, Time now);
  ClientSession(ClientSession&&) noexcept;
  ClientSession& operator=(ClientSession&&) noexcept;
  ~ClientSession();

  bool wants_link(Time now) const;
  bool has_link() const;
  /// Messages may be queued on a link that is still connecting.
  void link_opened(Time now);
  /// The link could not be opened, or has dropped.
  void link_lost(Time now, std::string_view reason);

  /// One whole message from the server, with its size prefix.
  void receive(std::span<const std::byte> message, Time now);
  /// Seals the frames that are due, and notices silence.
  void advance(Time now);
  /// When `advance` or `wants_link` next has something to do.
  Time next_deadline() const;
  /// Size-prefixed messages for the server, end to end. The driver sends and clears them.
  std::vector<std::byte>& outbox();
  /// The same for those that need not arrive. It stays empty unless `ClientOptions::udp` is set.
  std::vector<std::byte>& lossy_outbox();

  // The rest is as in `Client`.

  void send(const InputEvent& event, std::size_t player = 0);
  void command(std::string_view text, std::size_t player = 0);
  void leave();
  void forfeit(std::string_view reason, std::size_t player = 0);
  bool awaiting_answer() const;
  void answer(Time now);

  ClientStatus status() const;
  bool active() const;
  const std::string& problem() const;
  const JoinedMatch& match() const;
  const std::optional<MatchResult>& result() const;
  /// The driver counts the bytes and the dropped datagrams.
  ClientStats& stats();
  const Replica& replica() const;
  std::span<const Pose> scene();
  ControlRotation aim(std::size_t player = 0) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace reprise
