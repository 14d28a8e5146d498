// Who is sent a game's event.

#include "stub_game.hpp"

namespace reprise::test {
namespace {

struct Rumour {
  ActorId about;
};
REPRISE_EVENT(Rumour, about)

/// Seat 1 is not shown where things east of the origin are, and spectators nothing at all.
struct Secretive : GameMode {
  using Pawn = void;

  bool visible(const World& world, SeatId seat, EntityId entity,
               ComponentType component) const override {
    const Transform* place = world.find<Transform>(entity);
    return seat != no_seat && (seat != 1 || !component.is<Transform>() || place->position.x <= 0);
  }
};

using Hearers = std::vector<SeatId>;

struct Village {
  Game game() {
    Game made("village");
    made.team_of = [](const World&, SeatId seat) {
      return seat == 2 ? std::nullopt : std::optional<int>(seat % 2);
    };
    made.send_event<Rumour>([this](const World&, const Rumour&) { return to; });
    return made.mode<Secretive>().on<Rumour>(
        [](World& world, const Rumour& rumour) { world.destroy(rumour.about); });
  }
  Hearers hearers_of(Game::To chosen, ActorId about = {}) {
    to = chosen;
    match.world().after(0s, Rumour{about});
    REQUIRE(match.step(2).events<Rumour>().size() == 1);
    Hearers hearers{0, 1, 2, 3, no_seat};
    std::erase_if(hearers, [&](SeatId seat) { return match.events_sent_to<Rumour>(seat).empty(); });
    return hearers;
  }

  Game::To to;
  TestMatch match{game()};
  std::array<ControllerId, 4> players{match.join(0), match.join(1), match.join(2), match.join(3)};
};

}  // namespace

TEST_CASE_METHOD(Village, "an event goes to all, a seat, a team or nobody") {
  CHECK(hearers_of(Game::To::all()) == Hearers{0, 1, 2, 3, no_seat});
  CHECK(hearers_of(Game::To::seat(2)) == Hearers{2});
  CHECK(hearers_of(Game::To::team(1)) == Hearers{1, 3});
  CHECK(hearers_of(Game::To::team(0)) == Hearers{0});
  CHECK(hearers_of(Game::To::nobody()).empty());
}

TEST_CASE_METHOD(Village, "an event for an AI player's seat does not reach spectators") {
  CHECK(hearers_of(Game::To::seat(no_seat)).empty());
}

TEST_CASE_METHOD(Village, "an event about an actor goes to those who saw it, though it then dies") {
  const ActorId west = match.world().spawn({{-5, 0, 0}});
  const ActorId east = match.world().spawn({{5, 0, 0}});
  CHECK(hearers_of(Game::To::seeing(west), west) == Hearers{0, 1, 2, 3});
  CHECK(hearers_of(Game::To::seeing(east), east) == Hearers{0, 2, 3});
  CHECK(hearers_of(Game::To::seeing(east)).empty());
}

TEST_CASE("an event that the game has not opted in is sent to nobody") {
  Game game("quiet");
  TestMatch match(game.mode<Secretive>());
  const ControllerId player = match.join(0);
  match.world().destroy(match.world().spawn({}));
  match.step();
  CHECK(match.world().alive(player));
  CHECK(match.events<ActorDestroyed>().size() == 1);
  CHECK(match.events_sent_to<ActorDestroyed>(0).empty());
}

TEST_CASE("to send an event changes no hash") {
  const auto hash_of = [](bool sends) {
    Game game("same");
    game.mode<Secretive>().events<Rumour>();
    if (sends) {
      game.send_event<Rumour>().send_event<ActorSpawned>();
    }
    TestMatch match(game);
    match.join(0);
    match.world().spawn({});
    return match.step().simulation().hash();
  };
  CHECK(hash_of(true) == hash_of(false));
}

}  // namespace reprise::test
