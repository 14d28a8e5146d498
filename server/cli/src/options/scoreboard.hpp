#pragma once

#include <string>

#include "reprise/simulation.hpp"

namespace reprise::cli {

/// The standings as an indented table. Of a crowd, it shows the leaders and everyone with a seat.
std::string scoreboard(const MatchResult& result);

}  // namespace reprise::cli
