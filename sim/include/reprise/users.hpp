#pragma once

// Who a seat's player is to the studio's backend. It enters a match as input, so it replays.

#include <algorithm>
#include <optional>
#include <string_view>

#include "reprise/state/declare.hpp"

namespace reprise {

class Game;
class World;

/// What a token or a roster says of one player. Any part may be missing.
struct User {
  struct Item {
    Text<32> name;
    Text<64> value;

    friend bool operator==(const Item&, const Item&) = default;
  };

  Text<255> id;
  std::optional<std::int32_t> team;
  List<Item, 16> loadout;

  /// An item of the loadout.
  std::optional<std::string_view> text(std::string_view name) const;
  /// The same, if it is a number that a Fixed can hold.
  std::optional<Fixed> number(std::string_view name) const;

  friend bool operator==(const User& a, const User& b) {
    return a.id == b.id && a.team == b.team && std::ranges::equal(a.loadout, b.loadout);
  }
};
REPRISE_STRUCT(User::Item, name, value)
REPRISE_NAMED(User, "engine:user", id, team, loadout)

/// Makes each seat's User part of a game's state. Unless `Game::team_of` is set, it goes by them.
Game& keep_users(Game& game);

/// It is there from `seat_joined` until after `player_leaving`. A seat with none gives an empty
/// one.
const User& user_at(const World& world, SeatId seat);

}  // namespace reprise
