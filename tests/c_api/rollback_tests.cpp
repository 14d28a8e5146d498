#include "c_client.hpp"

namespace reprise::test {
namespace {

TEST_CASE("a library that was built with a game rolls it back, and reads both of its worlds") {
  HostConfig config = open_arena(2);
  config.allow_rollback = true;
  config.plan.setup.settings.push_back({"damage", "0"});
  Rig rig(config, arena_games());
  CClient client(rig, {.names = {"Ada"},
                       .flags = REPRISE_ROLLBACK | REPRISE_NO_FALL_BACK | REPRISE_PREDICT_EVENTS,
                       .added_round_trip = 0.2F});
  client.play_for(3s);
  REQUIRE(client.info().rollback == 1);
  const reprise_seat seat = client.seat();
  const auto ammo = [&](std::uint32_t confirmed) {
    std::int64_t value = 0;
    REQUIRE(reprise_use_confirmed(client.handle, confirmed) == REPRISE_OK);
    REQUIRE(reprise_get_integer(client.handle, seat.pawn, "Weapon.ammo", &value) == REPRISE_OK);
    return value;
  };
  const auto own_shot = [&] {
    auto event = sized<reprise_event>();
    for (std::uint32_t at = 0; at < client.info().event_count; ++at) {
      std::int64_t shooter = 0;
      if (reprise_get_event_integer(client.handle, at, "shooter", &shooter) == REPRISE_OK &&
          shooter == seat.controller) {
        reprise_get_event(client.handle, at, &event);
      }
    }
    return event;
  };

  reprise_key(client.handle, 0, "Mouse0", REPRISE_DOWN);
  reprise_key(client.handle, 0, "Mouse0", REPRISE_UP);
  client.frame();
  const reprise_event predicted = own_shot();
  CHECK(predicted.stage == REPRISE_PREDICTED);
  CHECK((ammo(1) == 12 && ammo(0) == 11));
  client.frame();
  client.play_until([&] { return own_shot().name != nullptr; });
  CHECK((own_shot().stage == REPRISE_CONFIRMED && own_shot().prediction == predicted.prediction));
  CHECK(ammo(1) == 11);

  const reprise_scene scene = client.scene();
  CHECK(scene.identities[client.own_index()] == seat.pawn);
  CHECK(std::all_of(scene.flags, scene.flags + scene.count,
                    [](std::uint32_t flags) { return (flags & REPRISE_ACTOR_PREDICTED) != 0; }));
  const std::uint8_t* bytes = nullptr;
  std::uint32_t count = 0;
  CHECK(reprise_get_desync_report(client.handle, &bytes, &count) == REPRISE_ABSENT);

  reprise_leave(client.handle);
  CHECK(reprise_say(client.handle, 0, "Too late", 0) == REPRISE_ERROR_STATE);
}

}  // namespace
}  // namespace reprise::test
