// What a tick draws for the replay viewer. None of it may touch the state.

#include "world/engine.hpp"

namespace reprise {

void World::draw_line(Vec3 from, Vec3 to, std::uint32_t colour) const {
  if (Sketch* sketch = engine().sketch_) {
    sketch->add({from, to, Sketch::Layer::game, colour & 0xFFFFFFU});
  }
}

void detail::Engine::sketch_route(std::span<const Vec3> points) const {
  for (std::size_t corner = 1; sketch_ != nullptr && corner < points.size(); ++corner) {
    sketch_->add({points[corner - 1], points[corner], Sketch::Layer::routes});
  }
}

void detail::Engine::sketch_contacts() {
  const World& world = *this;
  // The point of one's bounds that is nearest to the other's middle.
  const auto nearest = [&world](ActorId actor, Vec3 to) {
    const auto* collider = world.find<Collider>(actor);
    if (collider == nullptr) {
      return to;
    }
    const Vec3 centre = world.position(actor) + collider->offset;
    const auto [x, y, z] = collider->shape.half_size();
    const Vec3 line = to - centre;
    return centre + Vec3{clamp(line.x, -x, x), clamp(line.y, -y, y), clamp(line.z, -z, z)};
  };
  const auto join = [&](ActorId actor, ActorId other) {
    if (const auto* collider = world.find<Collider>(actor); collider != nullptr && alive(other)) {
      const Vec3 middle = position(actor) + collider->offset;
      sketch_->add({middle, nearest(other, middle), Sketch::Layer::contacts});
    }
  };
  for (const Contact& contact : store_.rows<Contact>().all()) {
    join(contact.second, contact.first);
  }
  world.each<Character>([&](ActorId actor, const Character& character) {
    join(actor, character.blocker);
    if (character.grounded) {
      const Vec3 feet = position(actor);
      sketch_->add({feet, feet + Vec3{0, 0.4_fx, 0}, Sketch::Layer::contacts});
    }
  });
  if (dynamics_) {
    dynamics_->sketch_contacts(*sketch_);
  }
}

}  // namespace reprise
