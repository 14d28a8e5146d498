#include "reprise/users.hpp"

#include "game/user_text.hpp"
#include "reprise/math/decimal.hpp"
#include "world/engine.hpp"

namespace reprise {

std::optional<std::string_view> User::text(std::string_view name) const {
  for (const Item& item : loadout) {
    if (item.name.view() == name) {
      return item.value.view();
    }
  }
  return std::nullopt;
}

std::optional<Fixed> User::number(std::string_view name) const {
  return parse_fixed(text(name).value_or(""));
}

Game& keep_users(Game& game) {
  detail::Registry::edit(game).users = {
      &detail::row_type<User>, [](detail::Table& table, SeatId seat, std::string_view text) {
        detail::Rows<User> users(table);
        const User user = read_user(text);
        (users.has(seat) ? users.edit(seat) : users.add(seat)) = user;
      }};
  if (!game.team_of) {
    game.team_of = [](const World& world, SeatId seat) { return user_at(world, seat).team; };
  }
  return game;
}

const User& user_at(const World& world, SeatId seat) {
  if (detail::Engine::of(world).config().registry().users.type == nullptr) {
    fail("the game does not keep users: call keep_users(game)");
  }
  static constexpr User nobody;
  const User* user = world.find<User>(EntityId{seat});
  return user != nullptr ? *user : nobody;
}

}  // namespace reprise
