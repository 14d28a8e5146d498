// Reading a replica by type, and what a mode can keep out of one.

#include "matches/local_feed.hpp"
#include "reprise/reprise.hpp"
#include "reprise/testing.hpp"
#include "session/scene_camera.hpp"
#include "support/catch.hpp"

namespace reprise::test {
namespace {

namespace served {
struct Kit {
  std::int32_t added = 7;
  Text<8> label = "ab\u00E9d";
  List<std::int16_t, 4> slots{1, 2, 3};
  Fixed weight = 2.5_fx;
};
REPRISE_COMPONENT(Kit, added, label, slots, weight)
REPRISE_REPLICATE(Kit, added, label, slots, weight)
}  // namespace served

namespace older {
struct Kit {
  Fixed weight;
  Text<3> label = "xyz";
  List<std::int16_t, 2> slots;
  std::int32_t dropped = 9;
};
REPRISE_COMPONENT(Kit, weight, label, slots, dropped)
}  // namespace older

namespace retyped {
struct Kit {
  std::int32_t weight = 0;
};
REPRISE_COMPONENT(Kit, weight)
}  // namespace retyped

namespace renamed {
struct Pack {
  Fixed mass;
  std::int32_t added = 0;
};
REPRISE_COMPONENT(Pack, mass, added)
REPRISE_REPLICATE(Pack, mass, added)
REPRISE_RENAMED(Pack, mass was weight, Pack was Kit)
}  // namespace renamed

/// Seat 1 is not sent pawns, by their `Entity` alone, and seat 2 is not sent where they are.
struct SecretiveMode : GameMode {
  bool visible(const World& world, SeatId seat, EntityId entity,
               ComponentType component) const override {
    const bool secret = seat == 1 ? component.is<Entity>() : seat == 2 && component.is<Transform>();
    return !secret || !world.is<Walker>(entity);
  }
};

struct KitRoom {
  static Game kit_game() {
    Game game("kits");
    game.bindings.move_and_look();
    game.components<served::Kit>().mode<SecretiveMode>();
    return game;
  }
  Replica sent_to(SeatId seat) { return LocalFeed(match.simulation(), {seat}).update(); }

  TestMatch match{kit_game()};
  World& world = match.world();
  ControllerId player = match.join(0);
  ActorId pawn = world.pawn_of(player);
};

}  // namespace

TEST_CASE("A typed read follows REPRISE_RENAMED, whichever end is the newer") {
  const auto served_as = [](const auto& component) {
    Game game("kits");
    game.bindings.move_and_look();
    game.components<std::remove_cvref_t<decltype(component)>>();
    TestMatch match(game);
    const ControllerId player = match.join(0);
    match.world().set(player, component);
    return std::pair(Replica(LocalFeed(match.simulation(), {0}).update()), player);
  };
  const auto [from_older, first] = served_as(served::Kit{});
  CHECK(from_older.find<renamed::Pack>(first).value().mass == 2.5_fx);
  const auto [from_newer, second] = served_as(renamed::Pack{4, 1});
  CHECK(from_newer.find<older::Kit>(second).value().weight == 4);
}

TEST_CASE_METHOD(KitRoom, "A client reads the fields that it shares with another build's server") {
  world.set<served::Kit>(player).weight = 1;
  world.set<served::Kit>(pawn);
  const Replica replica = sent_to(0);
  const older::Kit kit = replica.find<older::Kit>(pawn).value();
  CHECK(kit.weight == 2.5_fx);
  CHECK(kit.label.view() == "ab");
  CHECK(std::vector(kit.slots.begin(), kit.slots.end()) == std::vector<std::int16_t>{1, 2});
  CHECK(kit.dropped == 9);

  Fixed total;
  replica.each<older::Kit>([&](EntityId /*id*/, const older::Kit& one) { total += one.weight; });
  CHECK(total == 3.5_fx);
  CHECK_THROWS_WITH(replica.find<retyped::Kit>(pawn), contains("Kit.weight is of another type"));
}

TEST_CASE_METHOD(KitRoom, "A replica's each takes a kind of id and several components") {
  using served::Kit;
  world.set<Kit>(player);
  world.set<Kit>(pawn);
  const Replica replica = sent_to(0);
  std::vector<EntityId> seen;
  replica.each<Kit>([&](ActorId id, const Kit& /*kit*/) { seen.push_back(id); });
  replica.each<Kit>([&](ControllerId id, const Kit& /*kit*/) { seen.push_back(id); });
  replica.each<Kit, Transform>(
      [&](EntityId id, const Kit&, const Transform&) { seen.push_back(id); });
  CHECK(seen == std::vector<EntityId>{pawn, player, pawn});
  CHECK(replica.name_of(replica.find<Entity>(pawn).value().type) == "Walker");
}

TEST_CASE_METHOD(KitRoom, "Hiding an Entity hides all its components, and a test sees the same") {
  for (const SeatId seat : std::initializer_list<SeatId>{0, 1, 2, no_seat}) {
    CAPTURE(seat);
    const Replica replica =
        seat == no_seat ? LocalFeed(match.simulation(), {}).update() : sent_to(seat);
    const auto sent = [&]<class T>(T /*type*/) {
      CHECK(match.sees<T>(seat, pawn) == replica.find<T>(pawn).has_value());
      return replica.find<T>(pawn).has_value();
    };
    CHECK(sent(Entity{}) == (seat != 1));
    CHECK(sent(Collider{}) == (seat != 1));
    CHECK(sent(Transform{}) == (seat != 1 && seat != 2));
    CHECK(sent(Character{}) == (seat == 0));
    CHECK_FALSE(sent(MoveIntent{}));
    CHECK_FALSE(sent(Appearance{}));
  }
}

TEST_CASE_METHOD(KitRoom, "A client's camera is the server's, but over what the client draws") {
  const ActorId wall = world.spawn_box({0, 2, 2.5_fx}, {9, 4, 1});
  world.set(player, CameraChannel{{third_person(channel::all)}});
  const Replica replica = sent_to(0);
  std::vector<Pose> poses{{pawn, world.get<Transform>(pawn)}, {wall, world.get<Transform>(wall)}};
  Director director;
  const auto follow = [&](Angle yaw, Fixed seconds) {
    return follow_scene(director, {replica, poses, replica.player(0)->controller, {yaw, 0_deg}},
                        seconds.to_double())
        .view.position;
  };
  CHECK(follow(0_deg, 0) == view_of(world, player).value().position);
  CHECK(follow(0_deg, 0).z < 2);
  CHECK(follow(180_deg, 0).z == -4);
  poses[0].transform.position.x = 2;
  CHECK(follow(180_deg, third_person().damping).x == 1);
}

TEST_CASE("A float becomes the nearest Fixed, whatever it holds") {
  CHECK(to_fixed(-1.25) == -1.25_fx);
  CHECK(to_fixed(std::nan("")) == 0);
  CHECK(to_fixed(1e300).raw() == Fixed::raw_limit - 1);
}

}  // namespace reprise::test
