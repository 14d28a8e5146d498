// Plays seeded matches, and prints digests of every tick's state hash and events. Every compiler,
// processor and standard library must print expected.txt. It links only sim and the games.

#include <cinttypes>
#include <cstdio>
#include <reprise/games.hpp>

#include "../support/piles.hpp"
#include "../support/terrain.hpp"
#include "blast.hpp"
#include "checks/random_input.hpp"

namespace reprise::test {
namespace {

/// FNV-1a.
struct Digest {
  std::uint64_t value = 0xCBF29CE484222325;

  void add(std::span<const std::byte> bytes) {
    for (const std::byte byte : bytes) {
      value = (value ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3;
    }
  }
};

void play(const char* title, const Game& game, const MatchSetup& setup, int players, Tick ticks) {
  constexpr Tick ticks_between_keyframes = 250;
  Simulation simulation(game, setup);
  RandomInput input(setup.seed, players);
  Digest states;
  Digest events;
  std::uint64_t event_count = 0;
  for (TickRecord record; simulation.ticks() < ticks && !simulation.over(); record.clear()) {
    input.next(simulation, record);
    simulation.step(record);
    const std::uint64_t hash = simulation.hash();
    states.add(std::as_bytes(std::span(&hash, 1)));
    for (const EventView& event : simulation.events()) {
      events.add(std::as_bytes(std::span(simulation.description().events[event.type].name)));
      events.add(event.packed);
      ++event_count;
    }
    if (simulation.ticks() % ticks_between_keyframes == 0) {
      Simulation restored(game, setup);
      restored.load(simulation.image());
      simulation = std::move(restored);
    }
  }
  std::printf("%-14s %5" PRIu32 " ticks %016" PRIx64 " %6" PRIu64 " events %016" PRIx64 "\n", title,
              simulation.ticks(), states.value, event_count, events.value);
}

void play_all(std::uint32_t engine_rules) {
  Game arena = games::arena();
  Game paddles = games::paddles();
  Game blast = blast_game();
  for (Game* game : {&arena, &paddles, &blast}) {
    game->engine_rules = engine_rules;
  }
  play("arena", arena, {.seed = 1, .bots = 4, .settings = {{"stand_ins", "true"}}}, 8, 3600);
  play("arena rounds", arena,
       {.seed = 2,
        .bots = 6,
        .settings = {{"rounds", "3"}, {"time_limit", "15"}, {"warmup", "0.5"}, {"size", "16"}}},
       4, 3600);
  play("arena crowd", arena,
       {.seed = UINT64_MAX, .bots = 200, .settings = {{"size", "100"}, {"warmup", "0"}}}, 2, 300);
  play("paddles", paddles, {.seed = 3}, 2, 3600);
  play("paddles AI", paddles, {.seed = 4}, 1, 3600);
  play("blast", blast, {.seed = 5}, 1, 600);
}

/// A fight on hills 5 km out, with a lift that turns. Its AI finds routes, and its shots are rays.
void play_on_a_map(std::uint32_t engine_rules) {
  const auto lift = [](const char* component, const char* path, const char* text) {
    return Level::Value{component, path, text};
  };
  const Level level =
      level_on(Terrain({.cells = 40, .origin = {5000, 0, -5000}}).draft(),
               {{"Box",
                 {lift("Transform", "position.x", "5020"), lift("Transform", "position.z", "-4980"),
                  lift("Collider", "shape.core.x", "9"), lift("Collider", "shape.core.z", "3"),
                  lift("Roll", "angle", "8"), lift("Platform", "travel.y", "2"),
                  lift("Platform", "degrees_per_second", "25")}}});
  std::printf("map %016" PRIx64 "\n", level.map->hash());
  play("arena map", games::arena(),
       {6, 0, 10, {{"warmup", "0"}, {"score_limit", "0"}}, {level}, engine_rules}, 4, 1800);
}

/// A pile 5 km out, with a hull on a hinge above it, and soldiers who shoot props on hills.
void play_with_bodies(std::uint32_t engine_rules) {
  Game heap = physics_game();
  heap.level("pit", [](World& world) {
    const Vec3 origin{5000, 0, -5000};
    build_pile(world, 36, true, origin);
    const ActorId flail = world.spawn<Prop>(
        {origin + Vec3{1, 3, 0}},
        reprise::Hull{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0.2_fx}, {0, -0.3_fx, 1}, {0, 0, -1}}},
        Compound{{{Shape::capsule(0.2_fx, 2), {0, 0, 1}, 20_deg, 30_deg}}},
        RigidBody{.mass = 300, .restitution = 0.5_fx});
    add_joint(world, origin + Vec3{0, 3, 0},
              {.kind = JointKind::hinge,
               .first = flail,
               .axis = {0, 1, 1},
               .motor_speed = 2,
               .motor_torque = 9000});
  });
  play("pile", heap, {.seed = 7, .engine_rules = engine_rules}, 1, 300);

  const Terrain hills({.cells = 16});
  std::vector<Level::Actor> props;
  for (int at = 1; at < 14; ++at) {
    const Vec3 place = hills.corner(at, 1 + (at * 5 % 14));
    props.push_back({"Prop",
                     {{"Transform", "position.x", to_string(place.x)},
                      {"Transform", "position.y", "6"},
                      {"Transform", "position.z", to_string(place.z)},
                      {"RigidBody", "mass", "20"},
                      {"Collider", "shape.radius", at % 2 == 0 ? "0.4" : "0"}}});
  }
  play("arena props", games::arena(),
       {8, 0, 4, {{"warmup", "0"}}, {level_on(hills.draft(), props)}, engine_rules}, 2, 400);
  play("kickoff", games::kickoff(),
       {.seed = 9, .settings = {{"warmup", "0.5"}}, .engine_rules = engine_rules}, 1, 2400);
}

}  // namespace
}  // namespace reprise::test

int main() {
  reprise::test::play_all(1);
  for (std::uint32_t rules = 2; rules <= reprise::engine_rules_version; ++rules) {
    std::printf("engine rules %" PRIu32 "\n", rules);
    reprise::test::play_all(rules);
    reprise::test::play_on_a_map(rules);
    reprise::test::play_with_bodies(rules);
  }
}
