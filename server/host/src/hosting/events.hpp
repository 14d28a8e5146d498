#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "reprise/simulation.hpp"

namespace reprise {

/// Something that an operator would want to know. Match logic logs nothing itself.
struct HostEvent {
  enum class Kind : std::uint8_t {
    match_started,
    match_resumed,
    match_paused,
    match_unpaused,
    match_suspended,
    match_ended,  ///< `detail` is why; `ticks`, `hash`, `result` and `replay` are set
    game_failed,
    joined,
    dropped,
    reconnected,
    left,
    forfeited,
    refused,
    recorder_failed,
    recorder_behind,  ///< clients are now shown ticks that are not yet written
    recorder_caught_up,
    resume_failed,
    draining,
    warning,  ///< `detail` says of what
    result_delivered,
    result_delayed,
    secret_changed,
    replay_removed,
    lost_step,
  };

  Kind kind = Kind::match_started;
  std::string match;
  std::string detail;
  SeatId seat = no_seat;
  std::string player;
  std::string address;
  std::string replay;  ///< the file, if there is one
  Tick ticks = 0;
  std::uint64_t hash = 0;
  MatchResult result;
  std::string user{};
  std::string id{};      ///< the match's
  std::string report{};  ///< of `match_ended`: the JSON that a backend is sent, if it is at hand
};

/// Called from any of the server's threads.
using HostObserver = std::function<void(const HostEvent&)>;

}  // namespace reprise
