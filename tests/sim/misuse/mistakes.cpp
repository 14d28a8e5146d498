#include <reprise/reprise.hpp>
#include <reprise/simulation.hpp>
#include <unordered_map>

struct Fuel {
#if defined(MISTAKE_float)
  float litres = 0;
#elif defined(MISTAKE_pointer)
  int* litres = nullptr;
#elif defined(MISTAKE_container)
  std::unordered_map<int, int> litres;
#else
  reprise::Fixed litres;
#endif
#if defined(MISTAKE_unlisted)
  int octane = 0;
#endif
};
#if !defined(MISTAKE_undeclared)
REPRISE_COMPONENT(Fuel, litres)
#endif

void declare(reprise::Game& game) { game.components<Fuel>(); }

#if defined(MISTAKE_actions_in_a_pawn)
bool jumps(reprise::World& world) { return world.pressed(reprise::actions::jump); }
#elif defined(MISTAKE_observer_writes)
void observe(reprise::Simulation& match) { match.world().get<Fuel>({}).litres = reprise::Fixed(); }
#endif
