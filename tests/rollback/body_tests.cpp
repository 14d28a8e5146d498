// Rigid bodies as clients draw them.

#include "lan.hpp"
#include "reprise/games.hpp"
#include "reprise/level_file.hpp"
#include "reprise/physics.hpp"
#include "reprise/picking.hpp"

namespace reprise::test {
namespace {

/// Where its own +Y points, which leaps for no way of turning.
Vec3 up_of(const Pose& pose) {
  const Angle roll = pose.roll.value_or(Angle());
  return (forward(pose.transform.yaw, pose.transform.pitch + 90_deg) * cos(roll)) -
         (right(pose.transform.yaw) * sin(roll));
}

TEST_CASE("a body that tumbles end over end is drawn turning smoothly, and can be pointed at") {
  HostConfig config = match_with({{"warmup", "0"}, {"gravity", "0"}});
  config.allow_rollback = true;
  config.plan.setup.levels = {parse_level(R"([[actor]]
    class = "Box"
    Transform.position = [0, -0.5, 0]
    Collider.shape.core = [20, 0.5, 20]
    [[actor]]
    class = "Prop"
    Transform.position = [9, 5, 9]
    Collider.shape.core = [0.2, 2, 0.2]
    RigidBody.spin = [3, 0, 0.01])",
                                          "tumble.toml")};
  Lan lan(games::arena(), config);
  ClientOptions options = GENERATE(false, true) ? lan.by_rollback(80ms) : lan.by_snapshots(80ms);
  Lan::Guest& guest = lan.join(options);
  lan.run(3s);
  REQUIRE(guest->match().prediction_problem.empty());
  ActorId pole;
  guest->replica().each<Roll>([&](ActorId actor, const Roll& /*roll*/) { pole = actor; });
  Vec3 last = up_of(guest.pose_of(pole));
  Fixed turned;
  const std::uint64_t bytes = guest->stats().bytes_down;
  lan.run(3s, [&] {
    const Vec3 up = up_of(guest.pose_of(pole));
    REQUIRE(distance(up, last) < 0.1_fx);
    REQUIRE(abs(up.x) < 0.02_fx);
    turned += distance(std::exchange(last, up), up);
    const ScreenView screen{{Vec3{15, 5, 9} + (up * 1.7_fx), 90_deg}, 100, 100};
    REQUIRE(pick(screen, {50, 50}, guest->scene(), guest->replica()).value_or(Pointing{}).actor ==
            pole);
  });
  CHECK(abs(turned - 9) < 0.3_fx);
  CHECK((options.rollback.enabled || guest->stats().bytes_down - bytes < 6000));
}

TEST_CASE("in kickoff a correction turns no car with a jump, and nobody falls out of step") {
  Lan lan(games::kickoff(), match_with({{"warmup", "0.5"}}));
  Lan::Guest& watcher = lan.join(lan.by_rollback(150ms));
  Lan::Guest& driver = lan.join(lan.by_rollback(150ms));
  lan.run(3s);
  driver->send(InputEvent::down(control("KeyW")));
  for (int leg = 0; leg < 10; ++leg) {
    driver->send((leg % 2 == 0 ? InputEvent::down : InputEvent::up)(control("KeyA")));
    const ActorId car = driver.pawn();
    Angle last = watcher.pose_of(car).transform.yaw;
    lan.run(400ms, [&] {
      const Angle yaw = watcher.pose_of(car).transform.yaw;
      REQUIRE(abs((yaw - std::exchange(last, yaw)).degrees()) < 6);
    });
  }
  CHECK(watcher->stats().rollbacks >= 10);
  CHECK(watcher->stats().desyncs + driver->stats().desyncs == 0);
}

}  // namespace
}  // namespace reprise::test
