#pragma once

#include "hosting/match_parts.hpp"
#include "hosting/seat.hpp"

namespace reprise::hosting {

/// A line of chat, and who is to hear it.
struct Speech {
  /// Holds the seat to its rate. A line past that goes back to its sender alone, with the reason.
  Speech(const MatchParts& match, Seat& speaker, wire::Chat chat);

  /// Whether a client with these seats, or a spectator with none, hears it.
  bool reaches(std::span<const SeatId> held) const;

  wire::Said said;
  std::vector<SeatId> hearers;  ///< empty for everyone
};

}  // namespace reprise::hosting
