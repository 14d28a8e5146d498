// Tag. Whoever is "it" chases the others, who score a point for each second that they stay free.

#include <reprise/main.hpp>
#include <reprise/reprise.hpp>

using namespace reprise;

// State: plain structs, each with one line that lists its fields.

struct Runner {
  bool it = false;
  Tick frozen_until = 0;
};
REPRISE_COMPONENT(Runner, it, frozen_until)
REPRISE_REPLICATE(Runner, it)

struct SecondPassed {};
REPRISE_EVENT(SecondPassed)

struct TimeUp {};
REPRISE_EVENT(TimeUp)

constexpr Setting<int> duration{"duration", 60, 1, 3600, "seconds in a match"};
constexpr Fixed field_size = 20;
constexpr Fixed arm_length = 1.1_fx;

ActorId who_is_it(const World& world) {
  ActorId it;
  world.each<Runner>([&](ActorId pawn, const Runner& runner) { it = runner.it ? pawn : it; });
  return it;
}

void set_it(World& world, ActorId pawn, bool it) {
  world.set(pawn, Runner{it, it ? world.tick() + world.ticks_in(1s) : 0});
  world.set(pawn, Appearance{it ? 0xE4572EU : 0x2E86DEU});
}

// Behaviour: hooks over that state, with no memory of their own.

struct Child : Actor {
  static constexpr std::string_view name = "Child";

  void construct(World& world, ActorId self) const override {
    world.make_character(self);
    set_it(world, self, false);
  }

  void tick(World& world, ActorId self) const override {
    const Runner runner = world.get<const Runner>(self);
    const bool frozen = world.tick() < runner.frozen_until;
    if (frozen) {
      world.get<MoveIntent>(self).move = {};
    }
    if (!runner.it || frozen) {
      return;
    }
    const Vec3 chest = world.position(self) + Vec3{0, 1, 0};
    const auto touched = world.overlap(chest, Shape::sphere(arm_length), {channel::pawn, {self}});
    if (!touched.empty()) {
      set_it(world, self, false);
      set_it(world, touched[world.random().below(touched.size())], true);
    }
  }
};

struct Playmate : AiController {
  static constexpr std::string_view name = "Playmate";

  void tick(World& world, ControllerId self, Steer& steer, Random& random) const override {
    const ActorId pawn = world.pawn_of(self);
    const ActorId it = who_is_it(world);
    if (!it || !random.chance(0.1_fx)) {
      return;
    }
    const Vec3 here = world.position(pawn);
    Vec3 way = here - world.position(it) - (here / 2);  // away from "it", and from the walls
    if (pawn == it) {
      way = {field_size, 0, field_size};
      world.each<const Runner>([&](ActorId other, const Runner& /*runner*/) {
        const Vec3 line = world.position(other) - here;
        way = other != pawn && length(line) < length(way) ? line : way;
      });
    }
    steer.aim.yaw = yaw_of(way);
    steer.intent.move = {0, 1};
    steer.intent.set(Button::sprint, pawn == it);
  }
};

struct TagMode : GameMode {
  using Pawn = Child;
  using Ai = Playmate;

  void begin_play(World& world) const override {
    const Fixed seconds = world.setting(duration);
    world.set_phase(Phase::playing);
    world.every(1s, SecondPassed{});
    world.after(seconds, TimeUp{});
    world.show_countdown(seconds);
  }

  void player_added(World& world, ControllerId player) const override {
    world.set(player, CameraChannel{{third_person(channel::scenery)}});
  }

  Transform spawn_point(World& world, ControllerId /*player*/) const override {
    const Angle yaw = world.random().angle();
    return {forward(yaw) * -8, yaw};  // on a ring, facing the middle
  }

  void on(World& world, SecondPassed /*event*/) const {
    for (const ControllerId player : world.players()) {
      if (const ActorId pawn = world.pawn_of(player); pawn && !who_is_it(world)) {
        set_it(world, pawn, true);
      } else if (pawn && pawn != who_is_it(world)) {
        ++world.get<PlayerState>(player).score;
      }
    }
  }

  void on(World& world, TimeUp /*event*/) const { world.finish(world.leader()); }
};

void build_field(World& world) {
  world.spawn_box({0, -0.5_fx, 0}, {field_size, 1, field_size});
  for (const Fixed edge : {-field_size / 2, field_size / 2}) {
    world.spawn_box({edge, 1, 0}, {1, 2, field_size});
    world.spawn_box({0, 1, edge}, {field_size, 2, 1});
  }
}

int main(int argc, char** argv) {
  Game tag("tag", "Don't be it");
  tag.bindings.move_and_look()
      .digital(actions::jump, {"Space"})
      .digital(actions::sprint, {"ShiftLeft"})
      .touch_layout("dual-stick");
  tag.settings(duration).components<Runner>().level("field", build_field);
  tag.mode<TagMode, SecondPassed, TimeUp>();
  return reprise::main(argc, argv, {tag});
}
