#include "arena.hpp"

namespace reprise::games::deathmatch {

struct Pickup {
  std::int32_t visitors = 0;
  bool stocked = true;
};
REPRISE_COMPONENT(Pickup, visitors, stocked)
REPRISE_REPLICATE(Pickup, stocked)

struct Restock {
  ActorId pack;
};
REPRISE_NAMED(Restock, "restock", pack)

struct Healed {
  ActorId soldier;
  ActorId pack;
};
REPRISE_NAMED(Healed, "heal", soldier, pack)

namespace {

constexpr int healing = 50;
constexpr Delay restock_time = std::chrono::seconds(10);
constexpr std::uint32_t pack_colour = 0x5EE08A;

void set_stocked(World& world, ActorId pack, bool stocked) {
  world.get<Pickup>(pack).stocked = stocked;
  world.get<Appearance>(pack).hidden = !stocked;
}

template <class Overlap, int Change>
void count_visitor(World& world, const Overlap& overlap) {
  for (const ActorId actor : {overlap.first, overlap.second}) {
    if (auto* pickup = world.find<Pickup>(actor)) {
      pickup->visitors += Change;
    }
  }
}

}  // namespace

void HealthPack::construct(World& world, ActorId self) const {
  Collider collider = Collider::trigger(Shape::sphere(0.4_fx));
  collider.offset.y = 0.6_fx;
  world.set(self, collider);
  world.set(self, Appearance{pack_colour});
  world.set<Pickup>(self);
}

void HealthPack::tick(World& world, ActorId self) const {
  if (const auto& pickup = world.get<const Pickup>(self); !pickup.stocked || pickup.visitors == 0) {
    return;
  }
  const Collider& collider = world.get<Collider>(self);
  Found<ActorId> hurt;
  for (const ActorId pawn :
       world.overlap(world.position(self) + collider.offset, collider.shape, {channel::pawn})) {
    const auto* health = world.find<const Health>(pawn);
    if (health != nullptr && health->points < full_health) {
      hurt.push_back(pawn);
    }
  }
  if (hurt.empty()) {
    return;
  }
  // By lot: taking the first would always favour whoever spawned earlier.
  const ActorId winner = hurt[world.random().below(hurt.size())];
  Health& health = world.get<Health>(winner);
  health.points = std::min(health.points + healing, full_health);
  set_stocked(world, self, false);
  world.after(restock_time, Restock{self});
  world.emit(Healed{winner, self});
}

void add_health_packs(Game& game) {
  game.components<Pickup>()
      .add_class<HealthPack>()
      .events<Healed>()
      .on<OverlapBegan>(count_visitor<OverlapBegan, 1>)
      .on<OverlapEnded>(count_visitor<OverlapEnded, -1>)
      .on<Restock>([](World& world, Restock event) { set_stocked(world, event.pack, true); });
}

}  // namespace reprise::games::deathmatch
