#include <algorithm>

#include "baking/bake.hpp"
#include "game/form_mesh.hpp"
#include "io/files.hpp"
#include "reprise/level_file.hpp"
#include "reprise/simulation.hpp"
#include "reprise/world.hpp"
#include "text/words.hpp"
#include "toml/level_text.hpp"

namespace reprise::bake {
namespace {

/// With nothing that needs the game's code, and no map, which may be the one being made.
Level boxes_alone(Level level) {
  level.map_file.clear();
  const auto is = [](const Level::Value& value, std::string_view component) {
    return same_word(value.component, component);
  };
  std::erase_if(level.actors, [&](const Level::Actor& actor) {
    return !same_word(actor.type, Box::name) ||
           std::ranges::any_of(actor.values, [&](const auto& value) {
             return is(value, "Platform") || is(value, "RigidBody");
           });
  });
  for (Level::Actor& actor : level.actors) {
    std::erase_if(actor.values, [&](const Level::Value& value) {
      return !is(value, "Transform") && !is(value, "Collider") && !is(value, "Hull") &&
             !is(value, "Roll") && !is(value, "Compound");
    });
  }
  return level;
}

/// A round shape as a pillar of eight sides.
Hull pillar_for(const Shape& shape) {
  Hull hull;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 way = forward(Angle::from_degrees((45 * corner) + 22.5_fx));
    const Vec3 at = Vec3{way.x < 0 ? -shape.core.x : shape.core.x, 0,
                         way.z < 0 ? -shape.core.z : shape.core.z} +
                    (way * shape.radius);
    hull.points.push_back(at + Vec3{0, shape.half_size().y, 0});
    hull.points.push_back(at - Vec3{0, shape.half_size().y, 0});
  }
  return hull;
}

}  // namespace

void add_boxes(const std::string& path, Source& source) {
  Game game("bake");
  game.bindings.move_and_look();
  game.components<Hull, Roll, Compound>();
  const Level level = parse_level(read_text_file(path, "level", max_level_file_bytes), path);
  const Simulation simulation(game, {.levels = {boxes_alone(level)}});
  const World& world = simulation.world();
  detail::FormMesh placed;
  world.each<Collider, Transform>([&](ActorId box, const Collider& collider, const Transform& at) {
    if (response(collider, Collider{.channel = channel::pawn}) != Response::block) {
      return;
    }
    const Roll* roll = world.find<Roll>(box);
    const detail::Form form{collider, world.find<Hull>(box), world.find<Compound>(box)};
    const bool turns = form.turns(roll != nullptr);
    const bool is_round = collider.shape.radius > 0;
    const Hull upright = is_round ? pillar_for(collider.shape) : Hull{};
    const detail::Mesh& mesh = turns
                                   ? placed.at(form, {at, roll == nullptr ? Angle() : roll->angle})
                                   : placed.at({collider, &upright}, {{at.position}});
    const std::uint32_t surface =
        source.surface(std::string(form.hull == nullptr ? "" : form.hull->surface.view()));
    for (const detail::Facet& facet : mesh.facets()) {
      source.add({{detail::to_vector(facet.corner(0)), detail::to_vector(facet.corner(1)),
                   detail::to_vector(facet.corner(2))},
                  surface});
    }
    if (!turns && !is_round) {
      const Vec3 centre = at.position + collider.offset;
      source.solids.emplace_back(centre - collider.shape.core, centre + collider.shape.core);
    }
  });
}

}  // namespace reprise::bake
