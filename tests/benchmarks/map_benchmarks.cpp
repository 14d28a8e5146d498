// Steps and rays on hills 64 m across, in 8,000 triangles and in ten times as many.

#include <benchmark/benchmark.h>

#include "reprise/reprise.hpp"
#include "reprise/testing.hpp"
#include "support/terrain.hpp"

namespace reprise::test {
namespace {

Game bare_game() {
  Game game("hills");
  game.bindings.move_and_look();
  return game;
}

Terrain hills_of(const benchmark::State& state) {
  const auto cells = static_cast<int>(state.range(0));
  return Terrain({.cells = cells, .cell = Fixed(64) / cells, .roughness = 0.05_fx});
}

void map_step(benchmark::State& state) {
  constexpr int count = 16;
  const Terrain hills = hills_of(state);
  TestMatch match(bare_game(), {.levels = {level_on(hills.draft())}});
  Random random(1);
  for (int walker = 0; walker < count; ++walker) {
    match.world().spawn<Walker>({hills.somewhere(random) + Vec3{0, 1, 0}});
  }
  for ([[maybe_unused]] auto round : state) {
    if (match.simulation().ticks() % 20 == 0) {
      match.world().each<MoveIntent>(
          [&](ActorId /*walker*/, MoveIntent& intent) { intent = {{0, 1}, random.angle()}; });
    }
    match.simulation().step({});
  }
  state.SetItemsProcessed(state.iterations() * count);
}
BENCHMARK(map_step)->Arg(64)->Arg(202);

void map_ray(benchmark::State& state) {
  const Terrain hills = hills_of(state);
  TestMatch match(bare_game(), {.levels = {level_on(hills.draft())}});
  Random random(1);
  std::vector<Ray> rays(4096);
  for (Ray& ray : rays) {
    ray = {hills.somewhere(random) + Vec3{0, 1, 0}, forward(random.angle()), 60};
  }
  std::size_t next = 0;
  for ([[maybe_unused]] auto round : state) {
    benchmark::DoNotOptimize(match.world().raycast(rays[next++ % rays.size()]));
  }
}
BENCHMARK(map_ray)->Arg(64)->Arg(202);

}  // namespace
}  // namespace reprise::test
