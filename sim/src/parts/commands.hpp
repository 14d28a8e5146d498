#pragma once

#include "game/layout.hpp"

namespace reprise::detail {

/// Takes a recorded typed command to its handler. Fields that it leaves out keep their defaults.
/// Rejects one that the game does not declare.
void carry_out_command(World& world, const Registry& registry, const Description& description,
                       SeatId seat, std::string_view text);

}  // namespace reprise::detail
