#include "stub_game.hpp"
#include "world/inspection.hpp"

namespace reprise::test {
namespace {

struct TwoPlayers {
  TwoPlayers() { read_journal(); }

  /// Plays a tick, and gives its changes as "controller:pawn<previous".
  Lines changes() {
    Lines found;
    for (const auto [controller, pawn, previous] : match.step().events<PossessionChanged>()) {
      found.push_back(change(controller, pawn, previous));
    }
    return found;
  }
  static std::string change(ControllerId controller, ActorId pawn, ActorId previous) {
    return std::to_string(controller.value) + ":" + std::to_string(pawn.value) + "<" +
           std::to_string(previous.value);
  }
  static std::string hook(const std::string& what, ActorId pawn, ControllerId by) {
    return line(line(what, pawn) + " by", by);
  }

  TestMatch match{journal_game()};
  World& world = match.world();
  ControllerId ada = match.join(0);
  ControllerId bob = match.join(1);
  ActorId a = world.pawn_of(ada);
  ActorId b = world.pawn_of(bob);
};

}  // namespace

TEST_CASE_METHOD(TwoPlayers,
                 "taking another's pawn unpossesses it first, with its own hook and event") {
  world.possess(ada, b);
  CHECK(read_journal() ==
        Lines{hook("unpossessed", a, ada), hook("unpossessed", b, bob), hook("possessed", b, ada)});
  CHECK(changes() == Lines{change(bob, {}, b), change(ada, b, a)});
  CHECK((!world.pawn_of(bob) && !world.controller_of(a) && world.controller_of(b) == ada));
}

TEST_CASE_METHOD(TwoPlayers,
                 "unpossessing calls the hook and emits once, and with no pawn does nothing") {
  world.unpossess(ada);
  world.unpossess(ada);
  CHECK(read_journal() == Lines{hook("unpossessed", a, ada)});
  CHECK(changes() == Lines{change(ada, {}, a)});
}

TEST_CASE_METHOD(TwoPlayers,
                 "after possessing A, B and A again only A responds, and the events pair up") {
  const ActorId spare = world.spawn<Prop>();
  match.down(0, "KeyW").step();
  world.possess(ada, spare);
  CHECK(changes() == Lines{change(ada, spare, a)});
  world.possess(ada, a);
  CHECK(changes() == Lines{change(ada, a, spare)});
  CHECK(world.get<MoveIntent>(a).move.y == 1);
  CHECK(world.get<MoveIntent>(spare).move.y == 0);
}

TEST_CASE(
    "a pawn that loses its controller keeps its facing and momentum, and its intent is zeroed "
    "once") {
  TestMatch match(walking_game());
  World& world = match.world();
  const ControllerId player = match.join(0);
  const ActorId pawn = world.pawn_of(player);
  match.down(0, "KeyW").down(0, "Enter").send(0, InputEvent::aim(90_deg, 0_deg)).step(30);
  const Fixed x = world.position(pawn).x;
  world.unpossess(player);
  CHECK(world.get<MoveIntent>(pawn) == MoveIntent{{}, 90_deg});
  match.step();
  CHECK(world.position(pawn).x < x);
  CHECK(world.get<Transform>(pawn).yaw == 90_deg);
  world.get<MoveIntent>(pawn).move.x = 1;
  match.step();
  CHECK(world.get<MoveIntent>(pawn).move.x == 1);
}

TEST_CASE_METHOD(TwoPlayers, "destroying a pawn ends possession at once, and play at the flush") {
  world.set<Gadget>(a);
  world.remove(bob);
  match.step();
  CHECK(world.released_count() == 0);
  read_journal();

  world.destroy(a);
  world.destroy(a);
  CHECK_FALSE(world.pawn_of(ada));
  match.step();
  CHECK(read_journal() == Lines{hook("unpossessed", a, ada), line("controller ticks", ada),
                                "mode ticks", line("gadget ends", a), line("actor ends", a),
                                line(line("pawn died", a) + " of", ada)});
  CHECK(world.released_count() == 1);
}

TEST_CASE_METHOD(TwoPlayers, "seat, aim, score and camera carry over to the next pawn") {
  world.get<PlayerState>(ada).score = 7;
  world.set(ada, CameraChannel{{third_person()}});
  world.destroy(a);
  match.send(0, InputEvent::aim(20_deg, 10_deg)).step(3);
  const ActorId next = world.spawn<Prop>();
  world.possess(ada, next);
  match.step();
  CHECK(world.get<MoveIntent>(next) == MoveIntent{{}, 20_deg, 10_deg});
  CHECK(world.get<PlayerState>(ada).score == 7);
  CHECK(world.get<Controller>(ada).view_target == next);
  CHECK(world.get<CameraChannel>(ada).shots[0] == third_person());
}

TEST_CASE_METHOD(TwoPlayers, "a stale handle reaches nothing, and its controller can respawn") {
  world.destroy(b);
  CHECK_THROWS_WITH(world.possess(bob, b), contains("is dead"));
  match.step();
  const ActorId newcomer = world.spawn<Prop>({}, MoveIntent{});
  match.down(1, "KeyW").step();
  CHECK(newcomer != b);
  CHECK(world.find<Transform>(b) == nullptr);
  CHECK(world.get<MoveIntent>(newcomer).move == Vec2{});
  CHECK_THROWS_WITH(world.possess(bob, b), contains("is dead"));
  world.destroy(b);
  CHECK(world.alive(newcomer));

  const ActorId respawned = world.restart(bob);
  match.step();
  CHECK(world.get<MoveIntent>(respawned).move.y == 1);
}

TEST_CASE_METHOD(TwoPlayers, "possession is in snapshots") {
  Snapshot before;
  match.simulation().save(before);
  world.possess(ada, b);
  match.step().simulation().restore(before);
  CHECK((world.pawn_of(ada) == a && world.pawn_of(bob) == b && world.controller_of(b) == bob));
  CHECK(world.get<Controller>(ada).view_target == a);
}

TEST_CASE_METHOD(TwoPlayers, "possession is exclusive both ways after any sequence of operations") {
  Random random(GENERATE(1U, 2U, 3U, 4U));
  std::vector<ControllerId> controllers{ada, bob};
  std::vector<ActorId> pawns{a, b};
  int broken = 0;
  int links = 0;
  for (int round = 0; round < 600; ++round) {
    const ControllerId controller = controllers[random.below(controllers.size())];
    const ActorId pawn =
        pawns[pawns.size() - 1 - random.below(std::min<std::size_t>(pawns.size(), 8))];
    switch (random.below(12)) {
      case 0:
        world.unpossess(controller);
        break;
      case 1:
        world.destroy(pawn);
        break;
      case 2:
        pawns.push_back(world.spawn<Prop>());
        break;
      case 3:
        pawns.push_back(world.restart(controller));
        break;
      case 4:
        world.remove(controller);
        controllers.push_back(world.add_bot());
        break;
      case 5:
        inspection::drop_caches(match.step().simulation());
        break;
      default:
        if (world.alive(controller) && world.alive(pawn)) {
          world.possess(controller, pawn);
        }
    }
    world.each<const Controller>([&](ControllerId id, const Controller& state) {
      links += state.pawn ? 1 : 0;
      broken += state.pawn && (world.controller_of(state.pawn) != id || !world.alive(state.pawn));
    });
    world.each<Possession>([&](ActorId id, const Possession& state) {
      broken += state.controller &&
                (world.pawn_of(state.controller) != id || !world.alive(state.controller));
    });
  }
  CHECK(links > 100);
  CHECK(broken == 0);
}

}  // namespace reprise::test
