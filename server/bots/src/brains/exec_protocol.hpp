#pragma once

// The lines that an `exec` brain reads and writes. docs/bots.md describes them.

#include <string>
#include <string_view>

#include "reprise/brain.hpp"

namespace reprise {

/// Each of these ends with a newline.
std::string welcome_line(const BrainContext& context);
std::string observe_line(const Observation& observation, SeatId seat);
std::string result_line(const MatchResult& result, const BrainContext& context,
                        std::span<const Observation::Event> events);

/// Adds an answer to `decision`. Rejects any other line, and shows it.
void read_answer(std::string_view line, const Bindings& bindings, Decision& decision);

}  // namespace reprise
