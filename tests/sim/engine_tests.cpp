// What matches share, what a snapshot is held to, and the validator.

#include <thread>

#include "collision/solid.hpp"
#include "reprise/games.hpp"
#include "state/field_match.hpp"
#include "stub_game.hpp"

namespace reprise::test {
namespace {

bool names(const Simulation& match, const std::string& name) {
  return std::ranges::count(match.description().names, name) == 1;
}

struct OldPurse {
  std::int32_t coins = 0;
  std::int16_t gems = 0;
  Text<8> owner;
};
REPRISE_NAMED(OldPurse, "Purse", coins, gems, owner)

struct NewPurse {
  Text<4> owner;
  std::int32_t gold = 0;
  std::int32_t gems = 0;
};
REPRISE_NAMED(NewPurse, "Wallet", owner, gold, gems)
REPRISE_RENAMED(NewPurse, gold was coins, Wallet was Purse)

}  // namespace

TEST_CASE("matches of one game, or of a copy of it, share one description") {
  const Game game = games::arena();
  const Simulation first(game, {});
  CHECK(&Simulation(game, with({{"size", "20"}}, 2, 7)).description() == &first.description());
  CHECK(&TestMatch(game).simulation().description() == &first.description());
}

TEST_CASE("a match sees every change that was made to its game since the last") {
  Game game = walking_game();
  const Game copy = game;
  CHECK(!names(Simulation(game, {}), "dash"));
  game.bindings.digital(Action("dash"));
  CHECK(names(Simulation(game, {}), "dash"));
  game.tick_rate = 30;
  CHECK(Simulation(game, {}).world().tick_rate() == 30);
  game.components<Gadget>().add_class<Prop>().level("attic", [](World& /*world*/) {});
  const Simulation changed(game, {});
  CHECK((find_table(changed.description(), "Gadget") != nullptr && names(changed, "Prop") &&
         names(changed, "attic")));
  CHECK(Simulation(copy, {}).description() == Simulation(walking_game(), {}).description());

  // More kinds of match than are kept.
  for (int level = 0; level < 40; ++level) {
    const std::string name = "cave" + std::to_string(level);
    const Simulation match(game, {.levels = {{name, "cave.toml", {}}}});
    CHECK((names(match, name) && !names(match, "cave" + std::to_string(level - 1))));
  }
}

TEST_CASE("threads start the first matches of one game at once", "[threads]") {
  const Game game = games::arena();
  std::array<std::uint64_t, 4> hashes{};
  const auto hash_of_new = [](const Game& played, std::size_t thread) {
    return Simulation(played, {.bots = 2, .engine_rules = thread % 2 == 0 ? 1U : 2U}).hash();
  };
  std::vector<std::thread> threads;
  threads.reserve(hashes.size());
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    threads.emplace_back([&, i] { hashes[i] = hash_of_new(game, i); });
  }
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    threads[i].join();
    CHECK(hashes[i] == hash_of_new(games::arena(), i));
  }
}

TEST_CASE("a snapshot of another seed, setting, level or rules is refused, and harms nothing") {
  Game game = games::arena();
  game.rules_version = 2;
  game.oldest_rules_version = 1;
  const MatchSetup own{
      .seed = 1, .levels = {{"cave", "cave.toml", {{"Box", {{"Transform", "position.x", "1"}}}}}}};
  Simulation match(game, own);
  const std::uint64_t hash = match.hash();
  const auto restore_from = [&](const auto& change) {
    MatchSetup setup = own;
    change(setup);
    Snapshot snapshot;
    Simulation(game, setup).save(snapshot);
    match.restore(snapshot);
  };
  CHECK_THROWS_WITH(restore_from([](MatchSetup& s) { s.seed = 2; }), contains("another seed"));
  CHECK_THROWS_WITH(restore_from([](MatchSetup& s) { s.settings = {{"damage", "1"}}; }),
                    contains("other settings"));
  CHECK_THROWS_WITH(restore_from([](MatchSetup& s) { s.bots = 1; }), contains("or bots"));
  CHECK_THROWS_WITH(restore_from([](MatchSetup& s) { s.levels[0].name = "den"; }),
                    contains("other levels"));
  CHECK_THROWS_WITH(restore_from([](MatchSetup& s) { s.levels[0].actors[0].values[0].text = "2"; }),
                    contains("other levels"));
  CHECK_THROWS_WITH(restore_from([](MatchSetup& s) { s.rules_version = 1; }),
                    contains("other rules"));
  CHECK_THROWS_WITH(restore_from([](MatchSetup& s) { s.engine_rules = 1; }),
                    contains("other rules"));
  CHECK(match.hash() == hash);
  CHECK_NOTHROW(restore_from([](MatchSetup& s) {
    s.settings = {{"damage", "25"}};
    s.levels[0].source = "copy.toml";
  }));
}

TEST_CASE("a const world answers rightly straight after a restore") {
  TestMatch match(walking_game());
  match.down(0, "KeyW").join(0);
  const ActorId box = match.world().spawn_box({0, 1, -20}, {2, 2, 2});
  Snapshot snapshot;
  match.simulation().save(snapshot);
  const Simulation& fresh = match.simulation();
  Simulation other(fresh.game(), fresh.setup());
  other.restore(snapshot);
  const World& world = other.world();
  CHECK(world.raycast({{0, 1, -5}, {0, 0, -1}, 50})->actor == box);
  int actors = 0;
  world.each<Entity>([&](ActorId, const Entity&) { ++actors; });
  CHECK(actors == 3);
  CHECK(inspection::actions(other, 0).held() == inspection::actions(fresh, 0).held());
  CHECK(inspection::actions(other, 0).held() != 0);
}

TEST_CASE("a heap of characters moves and is found as if there were no broad phase") {
  TestMatch match(scripted_game(), {.bots = 260, .engine_rules = 1});
  World& world = match.world();
  on_ai_tick = [](World& /*world*/, ControllerId /*self*/, Steer& steer, Random& random) {
    steer.aim.yaw = steer.intent.move.y == 0 ? random.angle() : steer.aim.yaw;
    steer.intent.move.y = 1;
    steer.intent.set(Button::sprint);
  };
  Random random(1);
  const auto heap_up = [&](ActorId actor) {
    const Fixed x = random.between(-2, 2);
    const Fixed y = random.between(0, 30);
    const Fixed z = random.between(-2, 2);
    world.move(actor, {x, y, z});
  };
  std::ranges::for_each(world.actors<Walker>(), heap_up);

  int wrong = 0;
  for (int tick = 0; tick < 40; ++tick) {
    const Found<ActorId> walkers = world.actors<Walker>();
    const ActorId thrown_back = walkers[random.below(walkers.size())];
    heap_up(thrown_back);
    world.destroy(walkers.back());
    std::vector<Body> bodies;
    world.each<Collider>([&](ActorId actor, const Collider& collider) {
      bodies.push_back({actor, world.position(actor) + collider.offset, collider.shape});
    });
    for (const Fixed side : {1, 6, 300}) {
      const Body probe{
          {}, bodies[random.below(bodies.size())].centre, Shape::box({side, side, side})};
      Found<ActorId> touching;
      for (const Body& body : bodies) {
        if (detail::within(detail::to_solid(probe), detail::to_solid(body), 0)) {
          touching.push_back(body.actor);
        }
      }
      wrong += world.overlap(probe.centre, probe.shape) == touching ? 0 : 1;
    }

    // The last to move meets all the others where they end the tick.
    const ActorId last = bodies.back().actor;
    Vec3 feet = world.position(last);
    Character character = world.get<Character>(last);
    match.step();
    bodies.pop_back();
    for (Body& body : bodies) {
      body.centre = world.position(body.actor) + world.get<Collider>(body.actor).offset;
    }
    move_character(feet, character, {}, world.get<MoveIntent>(last), bodies, world.tick_rate());
    wrong += feet == world.position(last) ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE(
    "a keyframe with a broken link is refused, and a cache that disagrees with the state is "
    "found") {
  TestMatch match(walking_game(), {.engine_rules = 1});
  World& world = match.world();
  const ControllerId player = match.join(0);
  const ActorId pawn = world.pawn_of(player);
  CHECK_NOTHROW(inspection::validate_world(match.simulation()));

  world.get<Controller>(player).pawn = {};
  CHECK_NOTHROW(match.step());  // As released.
  TestMatch other(walking_game(), {.engine_rules = 1});
  CHECK_THROWS_WITH(other.simulation().load(match.simulation().image()),
                    contains("a pawn's controller does not possess it"));

  const_cast<Transform&>(world.get<Transform>(pawn)).position.x = 50;
  const std::string problem = "the broad phase does not have an actor as the state does";
  CHECK_THROWS_WITH(inspection::validate_world(match.simulation()),
                    "the world is broken: " + problem);
#ifndef NDEBUG
  CHECK_THROWS_WITH(match.step(), contains(problem));
#endif
}

TEST_CASE("fields are matched by a former name, whichever side is the newer") {
  using Lack = detail::FieldMatch::Lack;
  const Field before = detail::row_type<OldPurse>.describe();
  const Field after = detail::row_type<NewPurse>.describe();
  CHECK(detail::find_twin(before, {&before, 1}, {&after, 1}) == &after);
  CHECK(detail::find_twin(after, {&after, 1}, {&before, 1}) == &before);

  const detail::FieldMatch old_reader = detail::match_fields(before, after);
  CHECK((old_reader.pairs.at(0).offered->name == "gold" && old_reader.pairs[0].offered_at == 4));
  REQUIRE(old_reader.gaps.size() == 2);
  CHECK((old_reader.gaps[0].path == "Purse.gems" && old_reader.gaps[0].lack == Lack::other_number));
  CHECK((old_reader.gaps[1].path == "Purse.owner" && old_reader.gaps[1].lack == Lack::other_shape));
  CHECK(detail::match_fields(after, before).pairs.at(1).offered->name == "coins");

  // A name that has been given to something new is that thing's.
  Field reused = after;
  reused.children.push_back(before.children[0]);
  CHECK(detail::find_twin(reused.children[1], reused.children, before.children) == nullptr);
}

}  // namespace reprise::test
