#pragma once

#include <vector>

#include "game/match_config.hpp"

namespace reprise::detail {

struct RecipientList {
  /// Appends the seats that `to` stands for as the world is now, with `no_seat` for spectators.
  /// Gives true instead if that is every client.
  static bool append(const World& world, const MatchConfig& config, Recipients to,
                     std::vector<SeatId>& seats);
};

}  // namespace reprise::detail
