#pragma once

#include <deque>

#include "wire/messages.hpp"

namespace reprise {

/// One seat's commands, from when they are queued until the server has recorded them.
class SeatCommands {
 public:
  static constexpr std::size_t max_waiting = 4096;

  /// Throws InputError if too many wait.
  void queue(std::string text, bool typed);
  std::size_t waiting() const { return waiting_.size(); }
  /// Whether one can be sent now. Only so many may be on their way, or the server would refuse
  /// them.
  bool has_due() const;
  wire::Command take_due(SeatId seat);
  /// The server has recorded so many since the join.
  void confirm(std::uint32_t count);
  /// Starts on a new connection, where the server has so many. The rest go again.
  /// With none, it is a server that does not number them, and each goes once.
  void rejoin(std::optional<std::uint32_t> server_has);

 private:
  void forget_first();

  std::deque<wire::Command> waiting_;
  std::uint32_t confirmed_ = 0;
  std::size_t sent_ = 0;  ///< of `waiting_`, on this connection
  std::size_t sent_bytes_ = 0;
  bool numbered_ = true;
  bool has_joined_ = false;
};

}  // namespace reprise
