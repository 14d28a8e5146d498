#include "lab.hpp"
#include "reprise/games.hpp"

namespace reprise::test {
namespace {

/// One against one, with both at seats, just after the whistle.
struct Duel {
  explicit Duel(const std::string& seconds = "60")
      : match(games::kickoff(),
              {.settings = {{"team_size", "1"}, {"warmup", "0.1"}, {"time_limit", seconds}}}) {
    match.send({SeatChange::Verb::join, 0, "Blue"});
    orange = match.join(1, "Orange");
    blue = match.world().player_at(0);
    match.step(30);
  }

  ActorId car() { return match.world().pawn_of(blue); }
  std::int64_t board(std::string_view field) {
    return read_field(match.simulation(), "Scoreboard", {}, field);
  }
  ActorId ball() { return {{static_cast<std::uint32_t>(board("ball"))}}; }
  double speed() { return size_of(match.world().get<const RigidBody>(car()).velocity); }
  /// Towards the end at `z`.
  void shoot(Fixed z) {
    match.world().teleport(ball(), {0, 2, z});
    match.world().get<RigidBody>(ball()).velocity = {0, 0, z};
    match.step(1s);
  }

  TestMatch match;
  ControllerId blue;
  ControllerId orange;
};

TEST_CASE("a car drives, is faster with boost until that runs out, and jumps twice") {
  Duel plain;
  Duel boosted;
  plain.match.down(0, "KeyW").step(45);
  boosted.match.down(0, "KeyW").down(0, "ShiftLeft").step(45);
  CHECK(plain.speed() > 8);
  CHECK(boosted.speed() > plain.speed() + 6);
  boosted.match.step(1s);
  CHECK(read_field(boosted.match.simulation(), "Motor", boosted.car(), "boost") < Fixed::raw_one);

  const auto highest = [](int jumps) {
    Duel duel;
    Fixed most;
    for (int tick = 0; tick < 150; ++tick) {
      if (tick % 20 == 0 && jumps-- > 0) {
        duel.match.tap(0, "Space");
      }
      most = max(most, duel.match.step().world().position(duel.car()).y);
    }
    return most;
  };
  CHECK(highest(1) > 1.8_fx);
  CHECK(highest(2) > highest(1) + 1);
  CHECK(highest(3) == highest(2));
}

TEST_CASE("a car on its roof gets back on its wheels") {
  Duel duel;
  duel.match.world().teleport(duel.car(), {5, 1, 5});
  duel.match.world().set(duel.car(), Roll{GENERATE(180_deg, 90_deg)});
  duel.match.step(4s);
  CHECK(facing_of(duel.match.world(), duel.car()).up.y > 0.99_fx);
}

TEST_CASE("a goal counts for the team, play starts again, and the leader wins at time") {
  Duel duel("3");
  duel.shoot(-27);
  CHECK((duel.board("blue") == 1 && duel.board("orange") == 0));
  CHECK(flat(duel.match.world().position(duel.ball())) == Vec3{});
  duel.match.step(3s);
  const MatchResult result = duel.match.simulation().result();
  CHECK(result.finished);
  CHECK(
      (result.standings[0].name == "Blue" && result.standings[0].won && !result.standings[1].won));
}

TEST_CASE("a draw goes to overtime, which the next goal ends") {
  Duel duel("1");
  duel.match.step(5s);
  CHECK(duel.board("overtime") == 1);
  REQUIRE_FALSE(duel.match.simulation().over());
  duel.shoot(27);
  CHECK(duel.match.simulation().result().standings[0].name == "Orange");
  CHECK(duel.match.simulation().over());
}

TEST_CASE("one who watches gets the car of one who leaves") {
  TestMatch match(games::kickoff(), {.settings = {{"team_size", "1"}}});
  for (const SeatId seat : {0, 1, 2}) {
    match.join(seat);
  }
  REQUIRE_FALSE(match.world().player_at(2));
  match.send(SeatChange{SeatChange::Verb::leave, 0});
  match.step(3);
  CHECK(match.world().pawn_of(match.world().player_at(2)));
}

TEST_CASE("the AI fills the teams, gives way to people on both sides, and scores") {
  TestMatch match(games::kickoff(),
                  {.seed = 1, .bots = 9, .settings = {{"score_limit", "1"}, {"warmup", "0"}}});
  match.step(10);
  const auto team_at = [&](SeatId seat) {
    return match.simulation().game().team_of(match.world(), seat);
  };
  match.join(0);
  match.join(1);
  CHECK(match.world().players().size() == 4);
  CHECK((team_at(0) == 0 && team_at(1) == 1));
  match.send(SeatChange{SeatChange::Verb::leave, 1});
  match.step(3);
  CHECK(match.world().players().size() == 4);
  for (int second = 0; second < 180 && !match.simulation().over(); ++second) {
    match.step(1s);
  }
  CHECK(std::ranges::count(match.simulation().result().standings, true, &Standing::won) == 2);
}

}  // namespace
}  // namespace reprise::test
