#pragma once

#include <array>
#include <string_view>

#include "reprise/input/record.hpp"

namespace reprise {

/// In the order of InputEvent::Verb, and of SeatChange::Verb.
inline constexpr std::array<std::string_view, 11> event_verbs{
    "down", "up",      "repeat", "axis",        "set",       "look",
    "aim",  "release", "rewind", "repeat-axis", "repeat-set"};
inline constexpr std::array<std::string_view, 8> change_verbs{
    "join", "leave", "command", "forfeit", "stand-in", "take-back", "send", "user"};

constexpr bool takes_text(SeatChange::Verb verb) {
  using enum SeatChange::Verb;
  return verb == join || verb == command || verb == forfeit;
}

}  // namespace reprise
