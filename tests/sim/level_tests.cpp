#include "stub_game.hpp"

namespace reprise::test {
namespace {

enum class Metal : std::uint8_t { tin, gold };
REPRISE_ENUM(Metal, tin, gold)

struct Chest {
  Metal metal = Metal::tin;
  std::uint8_t coins = 0;
  std::optional<Vec3> exit;
  ActorId owner;
};
REPRISE_COMPONENT(Chest, metal, coins, exit, owner)

TestMatch match_on(std::vector<Level::Actor> actors) {
  Game game = journal_game();
  game.components<Chest>();
  MatchSetup setup;
  setup.levels = {{"cave", "cave.toml", std::move(actors)}};
  return TestMatch(game, setup);
}

TestMatch match_with(std::string component, std::string path, std::string text) {
  return match_on({{"Box", {{std::move(component), std::move(path), std::move(text), 7}}, 6}});
}

}  // namespace

TEST_CASE("a level's values are written over what the class adds, before play begins") {
  TestMatch match = match_on({{"box",
                               {{"transform", "Position.X", "5"},
                                {"Collider", "shape.core.y", "2"},
                                {"Tags", "names[1]", "high"},
                                {"Tags", "names[0]", "wall"},
                                {"Chest", "metal", "Gold"},
                                {"Chest", "exit[2]", "-1.5"},
                                {"Gadget", "", ""}}},
                              {"SpawnPoint", {{"Transform", "yaw", "90"}}}});
  World& world = match.world();
  const ActorId box = world.by_tag("high").at(0);
  CHECK(world.by_tag("wall") == Found<ActorId>{box});
  CHECK(world.raycast({{5, 9, 0}, {0, -1, 0}, 20})->distance == 7);
  CHECK(world.get<Chest>(box).metal == Metal::gold);
  CHECK(world.get<Chest>(box).exit == Vec3{0, 0, -1.5_fx});
  CHECK(read_journal() == Lines{"gadget begins 1", "mode begins"});
  CHECK(world.level() == "cave");
  CHECK(world.get<Steer>(match.join(0)).aim.yaw == 90_deg);
}

TEST_CASE("a game's own level may be data, with room for its actors, and a file stands in for it") {
  Game game("yards");
  game.bindings.move_and_look();
  game.actor_limit = [](const World& /*world*/) { return 0; };
  game.level(Level{"yard", "yard.toml", std::vector<Level::Actor>(100, {"Box"})});
  CHECK(TestMatch(game).world().actors<Box>().size() == 100);
  CHECK(TestMatch(game).simulation().setup().levels.empty());
  TestMatch edited(game, {.levels = {{"yard", "mine.toml", {{"Box"}}}}});
  CHECK(edited.world().actors<Box>().size() == 1);

  game.level(Level{"later", "later.toml", {{"Bocks", {}, 3}}});
  CHECK_THROWS_WITH(TestMatch(game), contains("later.toml:3: unknown actor class"));
}

TEST_CASE("a wrong level names the file, the line and the nearest valid name") {
  CHECK_THROWS_WITH(match_on({{"Bocks", {}, 3}}),
                    "cave.toml:3: unknown actor class 'Bocks'; did you mean 'Box'? "
                    "(a game lists its own with Game::add_class)");
  CHECK_THROWS_WITH(match_with("Chset", "coins", "1"),
                    "cave.toml:7: unknown component 'Chset'; did you mean 'Chest'? "
                    "(a game lists its own with Game::components)");
  CHECK_THROWS_WITH(match_with("Transform", "positon[0]", "1"),
                    contains("did you mean 'position'?"));
  CHECK_THROWS_WITH(match_with("Transform", "position[3]", "1"), contains("is a vector"));
  CHECK_THROWS_WITH(match_with("Transform", "position[0]", "1"), contains("needs [x, y, z]"));
  CHECK_THROWS_WITH(match_with("Chest", "metal", "gild"), contains("did you mean 'gold'?"));
  CHECK_THROWS_WITH(match_with("Chest", "coins", "256"),
                    contains("7: Chest.coins: expected a whole number from 0 to 255"));
  CHECK_THROWS_WITH(match_with("Collider", "shape.radius", "-1"),
                    contains("must be from 0 to 1024"));
}

TEST_CASE("a level cannot hold possession, view targets or any other handle") {
  CHECK_THROWS_WITH(match_with("Possession", "controller", "1"), contains("run-time state"));
  CHECK_THROWS_WITH(match_with("Controller", "view_target", "1"), contains("run-time state"));
  CHECK_THROWS_WITH(match_with("Chest", "owner", "1"), contains("run-time state"));
}

}  // namespace reprise::test
