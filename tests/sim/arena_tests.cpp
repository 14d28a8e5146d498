#include "arena/arena.hpp"
#include "reprise/games.hpp"
#include "stub_game.hpp"
#include "support/terrain.hpp"

namespace reprise::test {
namespace {

namespace dm = games::deathmatch;

/// Ada faces Bob across five metres of an empty arena.
struct Duel {
  explicit Duel(std::vector<SettingValue> settings = {}, std::uint64_t seed = 0)
      : match(games::arena(), with(on_an_empty_floor(std::move(settings)), 0, seed)) {
    line_up();
  }
  static std::vector<SettingValue> on_an_empty_floor(std::vector<SettingValue> settings) {
    settings.insert(settings.begin(), {{"warmup", "0"}, {"boxes", "0"}});
    return settings;
  }
  void line_up() {
    ada = world.players()[0];
    bob = world.players()[1];
    world.move(world.pawn_of(ada), {-14, 0, 0});
    world.move(world.pawn_of(bob), {-14, 0, -5});
    match.step();
  }
  int& health(ControllerId player) {
    return world.get<dm::Health>(dm::occupant(world, world.pawn_of(player))).points;
  }
  int score(ControllerId player) const { return world.get<const PlayerState>(player).score; }

  TestMatch match;
  World& world = match.world();
  ControllerId ada = match.join(0, "Ada");
  ControllerId bob = match.join(1, "Bob");
};

}  // namespace

TEST_CASE_METHOD(Duel,
                 "four shots kill, a kill scores, and the victim respawns after three seconds") {
  match.down(0, "Mouse0").step(15);
  CHECK(health(bob) == 75);
  match.step(30);
  CHECK(health(bob) == 25);
  CHECK(match.step().events<dm::Killed>().at(0).victim == bob);
  CHECK((score(ada) == 1 && score(bob) == 0));
  CHECK_FALSE(match.up(0, "Mouse0").step(179).world().pawn_of(bob));
  match.step();
  CHECK(health(bob) == 100);
}

TEST_CASE_METHOD(Duel, "a box stops a shot") {
  world.spawn_box({-14, 1, -2}, {2, 2, 1});
  CHECK(match.tap(0, "Mouse0").step().events<dm::ShotFired>().at(0).to.z == -1.5_fx);
  CHECK(health(bob) == 100);
}

TEST_CASE_METHOD(Duel, "two who shoot each other on one tick both hit") {
  health(ada) = health(bob) = 1;
  match.send(1, InputEvent::aim(180_deg, 0_deg)).tap(0, "Mouse0").tap(1, "Mouse0").step();
  CHECK((score(ada) == 1 && score(bob) == 1));
}

TEST_CASE_METHOD(Duel, "a weapon reloads when empty or when asked, and cannot fire meanwhile") {
  const auto shots_in = [&](int ticks) {
    std::size_t shots = 0;
    for (int tick = 0; tick < ticks; ++tick) {
      shots += match.step().events<dm::ShotFired>().size();
    }
    return shots;
  };
  match.down(1, "Mouse0");
  CHECK(shots_in(180) == 12);
  CHECK(shots_in(90) == 0);
  CHECK(shots_in(15) == 1);
  match.tap(1, "KeyR");
  CHECK(shots_in(90) == 0);
  match.up(1, "Mouse0").step();
  CHECK(world.get<dm::Weapon>(world.pawn_of(bob)).ammo == 12);
}

TEST_CASE_METHOD(Duel, "a tap of reload counts during the cooldown of a shot") {
  match.tap(1, "Mouse0").step(2).tap(1, "KeyR").step(91);
  CHECK(world.get<dm::Weapon>(world.pawn_of(bob)).ammo == 12);
}

TEST_CASE("two who reach the health pack together have even chances, and only one is healed") {
  int ada_wins = 0;
  int wrong = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Duel duel({}, seed);
    const Vec3 pack = duel.world.position(duel.world.actors<dm::HealthPack>().at(0));
    duel.health(duel.ada) = duel.health(duel.bob) = 10;
    duel.world.move(duel.world.pawn_of(duel.ada), pack + Vec3{0.5_fx, 0, 0});
    duel.world.move(duel.world.pawn_of(duel.bob), pack - Vec3{0.5_fx, 0, 0});
    duel.match.step(3);
    wrong += duel.health(duel.ada) + duel.health(duel.bob) == 70 ? 0 : 1;
    ada_wins += duel.health(duel.ada) == 60 ? 1 : 0;
  }
  CHECK(wrong == 0);
  CHECK(std::abs(ada_wins - 500) < 50);
}

TEST_CASE_METHOD(Duel, "the health pack comes back after ten seconds") {
  health(ada) = 10;
  world.move(world.pawn_of(ada), world.position(world.actors<dm::HealthPack>().at(0)));
  match.step(600);
  CHECK(health(ada) == 60);
  match.step(3);
  CHECK(health(ada) == 100);
}

TEST_CASE_METHOD(Duel, "the buggy is entered only by a clear way, and left only for a floor") {
  const ActorId buggy = world.actors<dm::Buggy>().at(0);
  world.move(buggy, {-14, 0, -7});
  const ActorId wall = world.spawn_box({-14, 2, -5.8_fx}, {4, 4, 0.2_fx});
  CHECK(match.tap(1, "KeyE").step().world().pawn_of(bob) != buggy);
  world.destroy(wall);
  REQUIRE(match.tap(1, "KeyE").step().world().pawn_of(bob) == buggy);

  world.spawn_box({0, 2, 0}, {1, 4, 1});
  world.move(buggy, {0, GENERATE(4_fx, 30_fx), 0});
  CHECK(match.tap(1, "KeyE").step().world().pawn_of(bob) == buggy);
}

TEST_CASE("on a map, the AI finds its way round a wall to its enemy") {
  MapDraft draft;
  for (int z = 0; z < 10; ++z) {
    for (int x = 0; x < 5; ++x) {
      const Vec3 low{2 * x, 0, 2 * z};
      const std::array quad{low, low + Vec3{0, 0, 2}, low + Vec3{2, 0, 2}, low + Vec3{2, 0, 0}};
      add_quad(draft, quad);
      if (x != 2 || z == 9) {
        draft.polygons.push_back({{quad.begin(), quad.end()}});
      }
    }
  }
  add_quad(draft, {{{5, 0, 0}, {5, 9, 0}, {5, 9, 17}, {5, 0, 17}}});
  TestMatch match(games::arena(), {1, 0, 1, {{"warmup", "0"}}, {level_on(draft)}});
  World& world = match.world();
  const ControllerId hunter = world.players()[0];
  world.move(world.pawn_of(match.join(0)), {8, 0, 1});
  world.move(world.pawn_of(hunter), {2, 0, 1});
  match.step(15s);
  CHECK(world.get<PlayerState>(hunter).score >= 1);
}

TEST_CASE_METHOD(Duel, "interact enters and leaves the buggy, whose rider takes its damage") {
  const ActorId buggy = world.actors<dm::Buggy>().at(0);
  const ActorId soldier = world.pawn_of(bob);
  CHECK(match.tap(1, "KeyE").step().world().pawn_of(bob) == soldier);
  world.move(buggy, {-14, 0, -7});
  match.tap(1, "KeyE").down(1, "KeyW").step(30);
  CHECK(world.pawn_of(bob) == buggy);
  CHECK(world.get<Character>(buggy).velocity.z < -6);
  match.tap(0, "Mouse0").step();
  CHECK(health(bob) == 75);

  SECTION("the rider steps out beside it") {
    match.tap(1, "KeyE").step();
    CHECK(world.pawn_of(bob) == soldier);
    CHECK(distance(world.position(soldier), world.position(buggy)) < 2);
    CHECK_FALSE(world.get<Appearance>(soldier).hidden);
  }
  SECTION("the rider dies, and the buggy stays") {
    match.down(0, "Mouse0").step(50);
    CHECK((score(ada) == 1 && !world.alive(soldier) && world.alive(buggy)));
    CHECK(world.is<dm::Soldier>(match.up(0, "Mouse0").step(180).world().pawn_of(bob)));
  }
  SECTION("the rider leaves the match, and the buggy stays") {
    match.send({SeatChange::Verb::leave, 1, {}}).step();
    CHECK((!world.alive(soldier) && world.alive(buggy)));
  }
}

TEST_CASE("input is not accepted during the warm-up") {
  Duel duel({SettingValue{"warmup", "1"}});
  duel.match.down(0, "KeyD").step(57);
  CHECK(duel.world.phase() == Phase::waiting);
  CHECK(duel.world.position(duel.world.pawn_of(duel.ada)).x == -14);
  duel.match.step(2);
  CHECK(duel.world.phase() == Phase::playing);
  CHECK(duel.world.position(duel.world.pawn_of(duel.ada)).x > -14);
}

TEST_CASE("rounds alternate between the levels, and the totals decide the match") {
  Duel duel({{"rounds", "3"}, {"score_limit", "1"}, {"damage", "100"}});
  Lines levels;
  for (int round = 0; round < 3; ++round) {
    levels.emplace_back(duel.world.level());
    duel.line_up();
    duel.match.send(1, InputEvent::aim(180_deg, 0_deg)).tap(round == 1 ? 1 : 0, "Mouse0").step();
  }
  CHECK(levels == Lines{"yard", "hall", "yard"});
  CHECK(duel.match.simulation().result() ==
        MatchResult{true, {{0, 0, "Ada", 2, true}, {1, 1, "Bob", 1}}});
}

TEST_CASE("time runs out on a draw with no winner") {
  Duel duel({SettingValue{"time_limit", "1"}});
  CHECK_FALSE(duel.match.step(57).simulation().over());
  CHECK(duel.match.step().simulation().result() ==
        MatchResult{true, {{0, 0, "Ada"}, {1, 1, "Bob"}}});
}

TEST_CASE("a soldier who falls off a level dies") {
  Duel duel;
  duel.world.move(duel.world.pawn_of(duel.ada), {40, 0, 0});
  CHECK_FALSE(duel.match.step(170).world().pawn_of(duel.ada));
}

TEST_CASE("the AI finds its way round a wall and kills") {
  TestMatch match(games::arena(), with({{"warmup", "0"}, {"boxes", "0"}}, 1, GENERATE(1U, 2U, 3U)));
  World& world = match.world();
  const ControllerId bot = world.players()[0];
  world.move(world.pawn_of(match.join(0)), {0, 0, -4});
  world.move(world.pawn_of(bot), {0, 0, 4});
  world.spawn_box({0, 2, 0}, {8, 4, 1});
  match.step(900);
  CHECK(world.get<PlayerState>(bot).score >= 1);
}

TEST_CASE("the floor holds as many boxes as the settings ask") {
  TestMatch match(games::arena(), with({{"size", "64"}, {"boxes", "100"}}));
  constexpr std::size_t floor_and_walls = 5;
  CHECK(match.world().actors<Box>().size() == 400 + floor_and_walls);
}

}  // namespace reprise::test
