#include "checks/watch.hpp"

#include <algorithm>

#include "file/game_error.hpp"
#include "platform/profile.hpp"
#include "reprise/map.hpp"
#include "reprise/world.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

/// Each look goes over every collider. A pawn that has left stays out for longer than this.
constexpr Tick ticks_between_looks_for_pawns = 32;

/// The box round a level, grown by a margin.
class LevelBounds {
 public:
  LevelBounds(const Simulation& simulation, Fixed margin) {
    const World& world = simulation.world();
    if (const Map* map = map_of(world)) {
      take_in((map->low() + map->high()) / 2,
              ((map->high() - map->low()) / 2) + Vec3{margin, margin, margin});
    }
    world.each<Collider>([&](ActorId actor, const Collider& /*collider*/) {
      if (!world.has<Possession>(actor) && !world.has<Character>(actor)) {
        if (const auto box = inspection::scenery_box(simulation, actor)) {
          take_in(box->first, box->second + Vec3{margin, margin, margin});
        }
      }
    });
  }

  bool holds(Vec3 place) const {
    return std::ranges::all_of(axes, [&](Fixed Vec3::* axis) {
      const Fixed along = place.*axis;
      return abs(along) < world_extent && (empty_ || (along >= low_.*axis && along <= high_.*axis));
    });
  }

 private:
  static constexpr std::array axes{&Vec3::x, &Vec3::y, &Vec3::z};

  void take_in(Vec3 centre, Vec3 half_size) {
    const Vec3 low = centre - half_size;
    const Vec3 high = centre + half_size;
    for (Fixed Vec3::* axis : axes) {
      low_.*axis = empty_ ? low.*axis : min(low_.*axis, low.*axis);
      high_.*axis = empty_ ? high.*axis : max(high_.*axis, high.*axis);
    }
    empty_ = false;
  }

  bool empty_ = true;
  Vec3 low_;
  Vec3 high_;
};

std::optional<std::string> lost_pawn(const Simulation& simulation, Fixed margin) {
  const World& world = simulation.world();
  const LevelBounds bounds(simulation, margin);
  std::optional<std::string> problem;
  world.each<Possession, Entity>([&](ActorId pawn, const Possession& link, const Entity& entity) {
    if (!problem && link.controller && !bounds.holds(world.position(pawn))) {
      const auto& classes = detail::Registry::of(simulation.game()).classes;
      const auto type = std::ranges::find(classes, entity.type, &detail::ClassEntry::id);
      const Vec3 at = world.position(pawn);
      problem = "a " + std::string(type->name) + " has left the world, and is at " +
                to_string(Vec3{at.x.round(), at.y.round(), at.z.round()});
    }
  });
  return problem;
}

}  // namespace

Watch::Watch(const Game& game, const Metadata& labels) : states_(game) {
  if (const auto label = labels.find(margin_label); label != labels.end()) {
    if (const std::optional<Fixed> metres = parse_fixed(label->second)) {
      margin_ = clamp(*metres, 0, world_extent);
    }
  }
}

std::optional<std::string> Watch::look_at(const Simulation& simulation) {
  const Profile::Lap lap("invariants");
  std::optional<std::string> problem;
  if (const std::optional<std::string> error = error_from([&] {
        states_.look_at(simulation.world());
        problem = detail::broken_invariant(simulation.game(), simulation.world());
      })) {
    return "a condition of the game threw: " + *error;
  }
  if (!problem && margin_ && simulation.ticks() % ticks_between_looks_for_pawns == 0) {
    return lost_pawn(simulation, *margin_);
  }
  return problem;
}

}  // namespace reprise
