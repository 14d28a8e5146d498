// Maps on their way to clients, and what is predicted on them.

#include "lan.hpp"
#include "reprise/games.hpp"
#include "reprise/geometry.hpp"
#include "reprise/level_file.hpp"
#include "reprise/picking.hpp"
#include "support/terrain.hpp"

namespace reprise::test {
namespace {

/// A player starts on a lift that tilts and turns, among hills. A seed has a map of its own, which
/// no earlier test has left open in this process.
HostConfig on_hills(std::uint64_t seed, int cells = 32) {
  HostConfig config = match_with({{"warmup", "0"}});
  config.allow_rollback = true;
  Level level = parse_level(R"([[actor]]
    class = "Box"
    Transform.position = [16, 5, 16]
    Collider.shape.core = [3, 0.2, 3]
    Roll.angle = 10
    Platform = { travel = [2, 3, 0], seconds = 1, wait = 0.5, degrees_per_second = 40 }
    [[actor]]
    class = "SpawnPoint"
    Transform.position = [17, 6, 16])",
                            "hills.toml");
  level.map = make_map(Terrain({seed, cells}).draft());
  config.plan.setup.levels = {level};
  return config;
}

TEST_CASE(
    "a character on a platform and on hills is predicted to the bit, with or without the game") {
  Lan lan(games::arena(), on_hills(1));
  const int way = GENERATE(0, 1, 2);
  ClientOptions options = way == 2 ? lan.by_rollback(150ms) : lan.by_snapshots(150ms);
  options.rollback.fall_back = false;
  options.games.resize(way == 0 ? 0 : 1);
  Lan::Guest& guest = lan.join(options);
  lan.run(3s);
  REQUIRE(guest->match().prediction_problem.empty());
  const ClientStats before = guest->stats();

  ActorId lift;
  guest->replica().each<Platform>([&](ActorId actor, const Platform& /*motion*/) { lift = actor; });
  lan.run(3s, [&] {
    const Vec3 apart =
        guest.pose_of(guest.pawn()).transform.position - guest.pose_of(lift).transform.position;
    REQUIRE(abs(apart.y - 0.4_fx) < 0.1_fx);
  });
  guest->send(InputEvent::down(control("KeyW")));
  for (int leg = 0; leg < 12; ++leg) {
    guest->send(InputEvent::look(Angle::from_degrees(leg * 17), 0_deg));
    guest->send(leg % 2 == 0 ? InputEvent::down(control("Space"))
                             : InputEvent::up(control("Space")));
    lan.run(700ms);
  }
  CHECK(guest.pose_of(guest.pawn()).transform.position.y < 4);
  // By rollback, a prediction is compared only if it has to be made again.
  CHECK((way == 2 || guest->stats().predictions > before.predictions + 100));
  CHECK(guest->stats().corrections == before.corrections);
  CHECK(guest->stats().desyncs == 0);
}

TEST_CASE("a map far larger than the send queue comes once, on a bad link and across a restart") {
  HostConfig config = on_hills(2, 100);
  config.limits.send_queue_bytes = 64 << 10;
  const std::shared_ptr<const Map> map = config.plan.setup.levels[0].map;
  REQUIRE(map->bytes().size() > 8 * config.limits.send_queue_bytes);
  Lan lan(games::arena(), config);
  ClientOptions options = GENERATE(false, true) ? lan.by_rollback(40ms) : lan.by_snapshots(40ms);
  options.udp = GENERATE(false, true);
  options.link.loss = options.udp ? 0.03 : 0;
  Lan::Guest& guest = lan.join(options);
  lan.run(500ms);
  CHECK(guest->status() == ClientStatus::connecting);
  lan.run(GENERATE(0s, 15s));
  lan.restart();
  lan.run(15s);
  REQUIRE(guest->status() == ClientStatus::playing);
  CHECK(guest->match().rollback == options.rollback.enabled);
  REQUIRE(guest->replica().map() != nullptr);
  CHECK(guest->replica().map()->hash() == map->hash());
  CHECK(guest->stats().bytes_down < 3 * map->bytes().size() / 2);
}

TEST_CASE("a client points at a map and a hull where they are drawn") {
  Lan lan(games::arena(), on_hills(3));
  Lan::Guest& guest = lan.join(lan.by_snapshots());
  lan.run(300ms);
  const auto height_seen = [&](Vec3 at) {
    const ScreenView screen{{at + Vec3{0, 25, 0}, {}, -90_deg, 60_deg}, 100, 100};
    return pick(screen, {50, 50}, guest->scene(), guest->replica()).value_or(Pointing{}).point.y;
  };
  CHECK(abs(height_seen({5, 0, 5}) - Terrain({3}).corner(5, 5).y) < 0.01_fx);
  CHECK(height_seen({18, 0, 16}) > height_seen({14, 0, 16}) + 0.5_fx);
}

TEST_CASE("a client that never asks for maps plays at once, and one that asks twice is refused") {
  Lan lan(games::arena(), on_hills(4, 4));
  Probe released = lan.rig.greet({.seats = {{"Old"}}});
  Probe greedy = lan.rig.greet({.seats = {{"New"}}, .maps = true});
  lan.run(200ms);
  CHECK(released.welcome().maps.empty());
  CHECK_FALSE(released.got<wire::Snapshot>().empty());
  CHECK(greedy.got<wire::Snapshot>().empty());
  const wire::MapRequest request{greedy.welcome().maps.at(0).hash};
  greedy.send(request);
  greedy.send(request);
  lan.run(100ms);
  CHECK(greedy.got<wire::MapPart>().size() == 1);
  CHECK(greedy.goodbye().code == wire::Farewell::flooding);
}

}  // namespace
}  // namespace reprise::test
