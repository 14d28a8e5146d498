#include <reprise/games.hpp>
#include <reprise/world.hpp>

#include "recordings.hpp"
#include "reprise/level_file.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

Simulation match_on(const Level& level) {
  static const Game game = games::arena();
  return {game, {.levels = {level}}};
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) {
    all += text;
  }
  return all;
}

}  // namespace

TEST_CASE("a level file places actors in order, with their values") {
  const Level level = parse_level(R"(
[[actor]]
class = "Box"
Transform.position = [0.1, -2, 1e2]

[[actor]]
class = "HealthPack"
Transform = { yaw = 90 }
Tags.names = ["red", "base"]
Appearance.colour = 0xFF8000
)",
                                  "levels/depot.toml");
  CHECK(level.name == "depot");
  const Simulation match = match_on(level);
  const World& world = match.world();
  const ActorId box = world.actors<Box>().at(0);
  CHECK(world.position(box) == Vec3{0.1_fx, -2, 100});
  const ActorId pack = world.by_tag("base").at(0);
  CHECK(box < pack);
  CHECK(world.get<Transform>(pack).yaw == 90_deg);
  CHECK(world.get<Appearance>(pack).colour == 0xFF8000);
}

TEST_CASE("a level as people type and save it reads as the clean one does") {
  const std::string typed = GENERATE(
      as<std::string>{},
      "\xEF\xBB\xBF[[actor]]\r\nclass = \"Box\"\r\nTransform.position = [1, 2, 3]\r\n"
      "[[actor]]\r\nclass = \"SpawnPoint\"",
      "[[actor]] # a.b.c\n\tCLASS='box'\n[actor.transform]\nposition = {x=1.0, y=+2, z=3}\n"
      "[[Actor]]\nclass='spawnpoint'\n",
      "actor = [{class='Box', Transform.position=[1,2,3,]}, {class='SpawnPoint'}]");
  const Level clean = parse_level(
      "[[actor]]\nclass = \"Box\"\nTransform.position = [1, 2, 3]\n[[actor]]\nclass = "
      "\"SpawnPoint\"",
      "a.toml");
  const TempFolder folder;
  CHECK(match_on(read_level(folder.write("a.toml", typed))).hash() == match_on(clean).hash());
}

TEST_CASE("a wrong level is refused with its file, its line and the nearest valid name") {
  const auto [line, message] = GENERATE(table<std::string, std::string>({
      {"class = 'Bx'", "did you mean 'Box'"},
      {"clas = 'Box'", "did you mean 'class'"},
      {"class = 7", "a name in quotes"},
      {"Transfrom.position = [1, 2, 3]\nclass = 'Box'", "did you mean 'Transform'"},
      {"Transform.positon = [1, 2, 3]\nclass = 'Box'", "did you mean 'position'"},
      {"Transform.position = [1, 2, 3, 4]\nclass = 'Box'", "a vector"},
      {"Transform.yaw = 'left'\nclass = 'Box'", "Transform.yaw"},
      {"Transform.yaw = nan", "finite number"},
      {"Transform.yaw = 2020-01-01", "finite number"},
      {"Transform.yaw = ", ""},
      {"position = [1, 2, 3]", "Transform.position"},
      {"Possession.controller = 3\nclass = 'Box'", "run-time state"},
      {"[[actors]]", "did you mean 'actor'"},
      {"Tags.names = ['" + std::string(300, 'x') + "']", "limit of 256"},
      {repeated("a.", 200'000) + "a = 1", "more than 16 parts"},
      {repeated("'a,'.", 200'000) + "a = 1", "more than 16 parts"},
      {"Tags.names = " + repeated("[", 1000), "depth"},
  }));
  CHECK_THROWS_WITH(match_on(parse_level("name = 'x'\n[[actor]]\n" + line + '\n', "depot.toml")),
                    contains("depot.toml:3: ") && contains(message));
}

TEST_CASE("a level needs contents, and an actor double brackets and a class") {
  CHECK_THROWS_WITH(parse_level("# nothing", "a.toml"), contains("the level is empty"));
  CHECK_THROWS_WITH(parse_level("[actor]\nclass = 'Box'", "a.toml"), contains("double brackets"));
  CHECK_THROWS_WITH(parse_level("\n[[actor]]\nTransform.yaw = 1", "a.toml"),
                    contains("a.toml:2: this actor has no class"));
}

}  // namespace reprise::test
