#include <cmath>

#include "c_client.hpp"
#include "read_everything.hpp"
#include "reprise/level_file.hpp"
#include "sim/allocation/counting_new.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

std::string text_field(const CClient& client, std::uint32_t entity, const char* field) {
  const char* text = "(absent)";
  REQUIRE(reprise_get_text(client.handle, entity, field, &text) >= 0);
  return text;
}

/// The number of each Echo that comes within a second.
std::vector<std::int64_t> echoes_heard(CClient& client) {
  std::vector<std::int64_t> numbers;
  for (int frame = 0; frame < 60; ++frame) {
    REQUIRE(client.frame() == REPRISE_OK);
    for (std::uint32_t at = 0; at < client.info().event_count; ++at) {
      auto event = sized<reprise_event>();
      REQUIRE(reprise_get_event(client.handle, at, &event) == REPRISE_OK);
      if (event.name == std::string_view("Echo")) {
        REQUIRE(reprise_get_event_integer(client.handle, at, "number", &numbers.emplace_back()) ==
                0);
      }
    }
  }
  return numbers;
}

}  // namespace

TEST_CASE("The map and hulls are in the scene, and their triangles can be had") {
  HostConfig config = open_arena();
  config.plan.setup.levels = {read_level(source_path("sim/games/arena/maps/foundry.toml"))};
  Rig rig(config, arena_games());
  CClient client(rig);
  client.play_for(1s);
  const reprise_scene scene = client.scene();
  std::vector<reprise_mesh> meshes;
  for (std::uint32_t at = 0; at < scene.count; ++at) {
    auto mesh = sized<reprise_mesh>();
    const bool has_mesh = (scene.flags[at] & REPRISE_ACTOR_HAS_MESH) != 0;
    REQUIRE(reprise_get_mesh(client.handle, scene.ids[at], &mesh) ==
            (has_mesh ? REPRISE_OK : REPRISE_ABSENT));
    if (has_mesh) {
      meshes.push_back(mesh);
    }
  }
  REQUIRE(meshes.size() == 3);
  CHECK(meshes[0].triangle_count > 200);
  const char* surface = "";
  CHECK(reprise_get_name(client.handle, meshes[0].surfaces[0], &surface) == REPRISE_OK);
  CHECK_THAT("concrete brick steel grating slag", contains(surface));
  CHECK((meshes[1].triangle_count == 12 && std::abs(meshes[1].corners[0]) == 2.5F));

  // The turntable turns, but its triangles are about itself.
  const std::uint32_t turntable = scene.ids[2];
  client.play_for(200ms);
  auto again = sized<reprise_mesh>();
  REQUIRE(reprise_get_mesh(client.handle, turntable, &again) == REPRISE_OK);
  CHECK(again.revision == meshes[1].revision);
}

TEST_CASE("A body's shape turns with it, and its rotation has its roll") {
  HostConfig config = open_arena();
  config.plan.setup.levels = {read_level(source_path("sim/games/arena/maps/playground.toml"))};
  Rig rig(config, arena_games());
  CClient client(rig);
  client.play_for(2s);
  const reprise_scene scene = client.scene();
  constexpr std::size_t plank = 6;
  CHECK((scene.flags[0] & REPRISE_ACTOR_TURNS) == 0);
  CHECK((scene.flags[plank] & (REPRISE_ACTOR_TURNS | REPRISE_ACTOR_HAS_MESH)) ==
        REPRISE_ACTOR_TURNS);
  // The sine of half of 6 degrees.
  CHECK(std::abs(scene.rotations[(4 * plank) + 2] - 0.052F) < 0.01F);
}

TEST_CASE("At a 150 ms round trip, a key moves one's own character on the next frame") {
  Rig rig(open_arena(), arena_games());
  CClient client(rig, {.names = {"Ada"}, .added_round_trip = 0.15F});
  // So that the key falls at each part of a tick.
  client.play_for(2s);
  REQUIRE(reprise_link_poll(client.handle, GENERATE(0.0, 0.004, 0.008, 0.012)) == REPRISE_OK);
  client.play_for(1s);

  const auto place = [&] {
    const float* position = client.scene().positions + (3 * client.own_index());
    return std::pair(position[0], position[2]);
  };
  const auto before = place();
  client.frame();
  REQUIRE(place() == before);
  REQUIRE(reprise_key(client.handle, 0, "KeyW", REPRISE_DOWN) == REPRISE_OK);
  client.frame();
  CHECK(place() != before);
  CHECK((client.scene().flags[client.own_index()] & REPRISE_ACTOR_PREDICTED) != 0);
}

TEST_CASE("A frame's reading allocates nothing, through joins, shots, kills and respawns") {
  Rig rig(open_arena(12), arena_games());
  CClient client(rig, {.names = {"A name that is too long for a short string", "Bo"}});
  std::set<std::uint32_t> pawns;
  std::size_t events = 0;
  std::size_t while_reading = 0;
  const std::size_t at_start = allocations;
  for (int frame = 0; frame < 900; ++frame) {
    reprise_key(client.handle, 0, "KeyW", frame / 50 % 2);
    reprise_set_action(client.handle, 1, "move-left", static_cast<float>(frame / 70 % 2));
    reprise_look(client.handle, 0, 1, 0);
    REQUIRE(client.frame() == REPRISE_OK);

    std::uint64_t sum = 0;
    const std::size_t before = allocations;
    const reprise_code code = read_everything(client.handle, sum);
    while_reading += allocations - before;
    REQUIRE(code == REPRISE_OK);
    events += client.info().event_count;
    pawns.insert(client.info().seat_count == 0 ? 0 : client.seat().pawn);
  }
  CHECK(while_reading == 0);
  CHECK(allocations > at_start);
  CHECK(events > 20);
  CHECK(pawns.size() > 2);
}

TEST_CASE("The scene and the view are in metres and degrees, and rotations turn -Z to the aim") {
  Rig rig(open_arena(), arena_games());
  CClient client(rig);
  auto view = sized<reprise_view>();
  CHECK(reprise_get_view(client.handle, 0, 0, &view) == REPRISE_ABSENT);
  client.play_for(1s);
  REQUIRE(reprise_aim(client.handle, 0, 90, 45) == REPRISE_OK);
  client.play_for(1s);

  const reprise_scene scene = client.scene();
  const std::size_t own = client.own_index();
  const char* name = nullptr;
  REQUIRE(reprise_get_name(client.handle, scene.classes[own], &name) == REPRISE_OK);
  CHECK(name == std::string("Soldier"));
  CHECK(std::abs(scene.shapes[(7 * own) + 3] - 0.4) < 0.001);
  CHECK(scene.angles[2 * own] == 90);

  REQUIRE(reprise_get_view(client.handle, 0, 0.016, &view) == REPRISE_OK);
  CHECK(std::abs(view.position[1] - scene.positions[(3 * own) + 1] - 1.65) < 0.001);
  const auto [x, y, z, w] = view.rotation;
  CHECK(std::abs((-2 * ((x * z) + (w * y))) + std::sqrt(0.5)) < 0.001);
  CHECK(std::abs((-2 * ((y * z) - (w * x))) - std::sqrt(0.5)) < 0.001);

  double yaw = 0;
  REQUIRE(reprise_get_number(client.handle, scene.ids[own], "Transform.yaw", &yaw) == REPRISE_OK);
  CHECK(yaw == 90);
  CHECK(text_field(client, 0, "MatchState.phase") == "playing");
  CHECK(text_field(client, client.seat().controller, "PlayerState.name") == "Ada");
  CHECK(text_field(client, client.seat().controller, "Health.points") == "(absent)");
  CHECK(text_field(client, client.seat().controller, "CameraChannel.shots[3].yaw") == "(absent)");
}

TEST_CASE("A device's state may be reported on every frame, and small turns add up") {
  Rig rig(open_arena(), arena_games());
  CClient client(rig);
  client.play_for(1s);
  const float yaw = client.seat().yaw;
  for (int frame = 0; frame < 100; ++frame) {
    reprise_key(client.handle, 0, "KeyW", REPRISE_DOWN);
    reprise_key(client.handle, 0, "KeyS", REPRISE_UP);
    reprise_axis(client.handle, 0, "LeftStickX", 0.5F);
    reprise_look(client.handle, 0, 0.001F, 0);
    client.frame();
  }
  CHECK(std::abs(std::remainder(client.seat().yaw - yaw, 360) - 0.1) < 0.006);
  client.play_for(200ms);

  const std::vector<TickRecord> records = rig.finish();
  CHECK(ticks_of(records, key_down("KeyW")).size() == 1);
  CHECK(ticks_of(records, key_up("KeyS")).empty());
  CHECK(ticks_of(records, InputEvent::axis(control("LeftStickX"), 0.5_fx)).size() == 1);
}

TEST_CASE("A claim takes a seat over, and the new client's commands count") {
  Rig rig;
  CClient first(rig);
  first.play_for(200ms);
  REQUIRE(reprise_send_command(first.handle, 0, "Shout number=1") == REPRISE_OK);
  CHECK(echoes_heard(first) == std::vector<std::int64_t>{1});

  CClient second(rig,
                 {.match = first.info().match, .names = {"Ada"}, .claims = {first.seat().claim}});
  second.play_for(200ms);
  REQUIRE(reprise_send_command(second.handle, 0, "Shout number=2") == REPRISE_OK);
  CHECK(echoes_heard(second) == std::vector<std::int64_t>{2});

  CHECK(first.frame() == REPRISE_ERROR_CONNECTION);
  CHECK(first.info().farewell == std::string("replaced"));
  CHECK(ticks_of(rig.finish(), SeatChange::Verb::join).size() == 1);
}

TEST_CASE("A client on its own link comes back after a crash, chats, and gets the result") {
  Rig rig;
  CClient client(rig);
  client.play_for(1s);
  rig.crash();
  rig.start();
  client.play_until([&] { return client.info().joins == 2; });

  REQUIRE(reprise_say(client.handle, 0, "back", 0) == REPRISE_OK);
  client.play_until([&] { return client.info().chat_count == 1; });
  auto line = sized<reprise_chat>();
  REQUIRE(reprise_get_chat(client.handle, 0, &line) == REPRISE_OK);
  CHECK(line.name + std::string(": ") + line.text == "Ada: back");

  REQUIRE(reprise_key(client.handle, 0, "Space", REPRISE_DOWN) == REPRISE_OK);
  client.play_for(200ms);
  REQUIRE(reprise_command(client.handle, 0, "finish") == REPRISE_OK);
  client.play_until([&] { return client.info().status == REPRISE_ENDED; });
  auto standing = sized<reprise_standing>();
  REQUIRE(reprise_get_standing(client.handle, 0, &standing) == REPRISE_OK);
  CHECK(standing.score == 1);
  CHECK(client.info().finished == 1);
}

}  // namespace reprise::test
