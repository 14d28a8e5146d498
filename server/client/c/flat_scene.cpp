#include "flat_scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "replica/replica_tables.hpp"

namespace reprise::c_api {

void write_vector(Vec3 vector, float* out) {
  for (const Fixed part : {vector.x, vector.y, vector.z}) {
    *out++ = to_float(part);
  }
}

void write_quaternion(const detail::Attitude& attitude, float* out) {
  const auto [axis, w] = detail::Orientation::of(attitude);
  for (const std::int64_t part : {axis[0], axis[1], axis[2], w}) {
    *out++ = static_cast<float>(part) / static_cast<float>(detail::unit);
  }
}

FlatScene::Look FlatScene::look_of(const Replica& replica, EntityId actor) {
  Look look{actor.value, replica.find<Entity>(actor).value_or(Entity{}).type.hash};
  if (const std::optional<Collider> collider = replica.find<Collider>(actor)) {
    write_vector(collider->shape.core, look.shape.data());
    look.shape[3] = to_float(collider->shape.radius);
    write_vector(collider->offset, &look.shape[4]);
    look.channel = collider->channel;
    look.flags |= REPRISE_ACTOR_HAS_SHAPE | (collider->blocks != 0 ? REPRISE_ACTOR_SOLID : 0);
    const ReplicaForm shape(replica, actor, *collider);
    look.flags |= shape.hull || shape.compound ? REPRISE_ACTOR_HAS_MESH | REPRISE_ACTOR_TURNS : 0;
    look.flags |= shape.roll ? REPRISE_ACTOR_TURNS : 0;
  }
  if (actor == replica.map_actor()) {
    look.channel = channel::scenery;
    look.flags |= REPRISE_ACTOR_HAS_MESH | REPRISE_ACTOR_SOLID;
  }
  if (const std::optional<Appearance> appearance = replica.find<Appearance>(actor)) {
    look.colour = appearance->colour;
    look.flags |= REPRISE_ACTOR_HAS_COLOUR | (appearance->hidden ? REPRISE_ACTOR_HIDDEN : 0);
  }
  return look;
}

void FlatScene::learn(const Replica& replica) {
  std::swap(looks_, older_looks_);
  looks_.clear();
  const std::span<const std::uint32_t> drawn(ids_.data(), drawn_);
  auto older = older_looks_.begin();
  const auto remember_before = [&](std::uint64_t id) {
    for (; older != older_looks_.end() && older->id <= id; ++older) {
      if (older->id != id && std::ranges::binary_search(drawn, older->id)) {
        looks_.push_back(*older);
      }
    }
  };
  replica.each<Transform>([&](EntityId actor, const Transform& /*place*/) {
    remember_before(actor.value);
    looks_.push_back(look_of(replica, actor));
  });
  remember_before(UINT64_MAX);

  const std::size_t room = std::max(looks_.size(), ids_.size());
  for (std::vector<std::uint32_t>* list :
       {&ids_, &identities_, &classes_, &channels_, &colours_, &flags_}) {
    list->resize(room);
  }
  positions_.resize(3 * room);
  rotations_.resize(4 * room);
  angles_.resize(2 * room);
  shapes_.resize(shape_floats * room);
}

reprise_scene FlatScene::flatten(std::span<const Pose> poses) {
  drawn_ = 0;
  auto look = looks_.begin();
  for (const auto& [actor, transform, predicted, identity, roll] : poses) {
    while (look != looks_.end() && look->id < actor.value) {
      ++look;
    }
    if (look == looks_.end() || look->id != actor.value) {
      continue;
    }
    const std::size_t at = drawn_++;
    ids_[at] = look->id;
    identities_[at] = identity;
    classes_[at] = look->type;
    write_vector(transform.position, &positions_[3 * at]);
    write_quaternion({transform.yaw, transform.pitch, roll.value_or(Angle())}, &rotations_[4 * at]);
    angles_[2 * at] = degrees(transform.yaw);
    angles_[(2 * at) + 1] = degrees(transform.pitch);
    std::ranges::copy(look->shape, &shapes_[shape_floats * at]);
    channels_[at] = look->channel;
    colours_[at] = look->colour;
    flags_[at] = look->flags | (predicted ? REPRISE_ACTOR_PREDICTED : 0);
    ++look;
  }
  return {.count = static_cast<std::uint32_t>(drawn_),
          .ids = ids_.data(),
          .classes = classes_.data(),
          .positions = positions_.data(),
          .rotations = rotations_.data(),
          .angles = angles_.data(),
          .shapes = shapes_.data(),
          .channels = channels_.data(),
          .colours = colours_.data(),
          .flags = flags_.data(),
          .identities = identities_.data()};
}

}  // namespace reprise::c_api
