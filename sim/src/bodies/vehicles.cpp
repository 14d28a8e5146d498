#include "bodies/vehicles.hpp"

#include "game/limits.hpp"
#include "physics/tyres.hpp"

namespace reprise::detail::physics {
namespace {

Point mount_of(const Wheel& wheel) {
  return each_within(raw_of(wheel.mount), RigidBody::max_reach.raw());
}

/// The inner wheel steers further than the outer, so that both roll round one point and do not
/// fight. That lies in line with the last wheel that does not steer.
Vec2 heading_of(const Wheel& wheel, const Chassis& chassis) {
  if (!wheel.steers || chassis.steer == Angle()) {
    return {0, 1};
  }
  const Point mount = mount_of(wheel);
  std::int64_t base = 0;
  for (const Wheel& other : chassis.wheels) {
    base = other.steers ? base : mount_of(other)[z_axis] - mount[z_axis];
  }
  const Fixed aside = sin(chassis.steer);
  const Fixed wider =
      base == 0 ? 0 : clamp(Fixed::from_raw(aside.raw() * mount[x_axis] / base), -1, 1);
  return {aside, cos(chassis.steer) + wider};
}

}  // namespace

Vehicles::Vehicles(const DynamicsContext& context, Participants& participants, const Joints& joints,
                   Solver& solver)
    : entities_(context.entities),
      space_(context.space),
      participants_(participants),
      joints_(joints),
      solver_(solver),
      tick_rate_(context.world.tick_rate()),
      bodies_(context.store.rows<RigidBody>()),
      chassis_(context.store.rows<Chassis>()) {}

void Vehicles::check_bodies(const Require& require) const {
  for (const std::uint32_t key : chassis_.keys()) {
    if (!bodies_.has(key) && !entities_.is_destroyed({key})) {
      participants_.complain(require, {{key}}, "has a Chassis, so it needs a RigidBody");
    }
  }
}

void Vehicles::drive_all() {
  for (std::uint32_t row = 0; row < chassis_.size(); ++row) {
    const ActorId actor{{chassis_.key(row)}};
    if (entities_.is_destroyed(actor)) {
      continue;
    }
    if (const Participant& body = participants_.load(actor);
        body.role == Participant::Role::awake) {
      push(body, chassis_[row], find_ground(body, row));
    }
  }
}

[[gnu::flatten]] Vehicles::Footprints Vehicles::find_ground(const Participant& body,
                                                            std::uint32_t row) {
  const Chassis& chassis = chassis_[row];
  const Placement& placement = body.shape.placement();
  const Point down = Point{} - placement.basis.axes[y_axis];
  const auto length_for = [&](const Wheel& wheel) {
    return (limits::wheel(chassis.travel) + limits::wheel(wheel.radius)).raw();
  };
  Few<Point, 8> mounts;
  Bounds reach = body.shape.bounds();
  for (const Wheel& wheel : chassis.wheels) {
    const Point& from = mounts.emplace_back(placement.to_world(mount_of(wheel)));
    reach = reach.joined(Bounds::between(from, from + scaled(down, length_for(wheel)), 0));
  }
  BroadPhase& broad_phase = space_.broad_phase();
  const BroadPhase::Proxy own = broad_phase[body.slot];
  nearby_.clear();
  broad_phase.around(body.slot, reach.grown(Participants::short_travel),
                     [&](const BroadPhase::Proxy& other) {
                       if (response(own, other) == Response::block &&
                           !joints_.parts(body.actor, other.solid.actor)) {
                         nearby_.push_back(&participants_.load(other.solid.actor));
                       }
                     });
  const Meshes& meshes = space_.meshes();
  const Mesh* map =
      response(own, Meshes::map_collider) == Response::block ? meshes.map_mesh() : nullptr;

  Footprints prints;
  std::array<ActorId, 8> ground{};
  for (std::size_t at = 0; at < mounts.size(); ++at) {
    const Wheel& wheel = chassis.wheels[at];
    if (const std::optional<Footprint> print =
            cast(wheel, mounts[at], down, length_for(wheel), map)) {
      prints.push_back(*print);
      ground[at] = print->ground == nullptr ? meshes.map_actor() : print->ground->actor;
    }
  }
  if (ground != chassis.ground) {
    chassis_.edit_row(row).ground = ground;
  }
  return prints;
}

std::optional<Vehicles::Footprint> Vehicles::cast(const Wheel& wheel, const Point& from,
                                                  const Point& down, std::int64_t length,
                                                  const Mesh* map) const {
  std::optional<Strike> first;
  Participant* ground = nullptr;
  if (map != nullptr) {
    first = map->cast(RawRay({to_vector(from), to_unit_vector(down), Fixed::from_raw(length)}), 0);
  }
  const Bounds bounds = Bounds::between(from, from + scaled(down, length), 0);
  for (Participant* other : nearby_) {
    for (const Convex& piece : other->shape.pieces()) {
      const std::optional<Strike> strike =
          touch(bounds, piece.bounds) ? cast_at(piece, from, down, length) : std::nullopt;
      if (strike && (!first || strike->distance < first->distance)) {
        first = strike;
        ground = other;
      }
    }
  }
  // A wheel that only grazes a wall does not stand on it.
  if (!first || -along(first->normal, down) < unit / 4) {
    return std::nullopt;
  }
  return Footprint{&wheel, ground, from + scaled(down, first->distance), first->normal,
                   length - first->distance};
}

void Vehicles::push(const Participant& body, const Chassis& chassis, const Footprints& prints) {
  for (const Footprint& print : prints) {
    if (print.ground != nullptr) {
      participants_.keep_awake(*print.ground);
    }
  }
  const auto wheels = static_cast<std::int64_t>(chassis.wheels.size());
  const auto share_of_tick = [this](Fixed force, std::int64_t among) {
    return force == 0 || among == 0 ? 0 : force.raw() / (among * tick_rate_);
  };
  Tyres tyres(
      solver_, body.mover, body.shape.placement().basis,
      {wheels * tick_rate_, clamp(chassis.frequency, 0, Fixed(tick_rate_) / 12),
       limits::share(chassis.damping), limits::friction(chassis.grip), limits::share(chassis.lean),
       share_of_tick(limits::force(chassis.drive),
                     std::ranges::count(chassis.wheels, true, &Wheel::drives)),
       share_of_tick(limits::strength(chassis.brake), wheels)});
  for (const auto& [wheel, ground, point, normal, pressed_in] : prints) {
    tyres.add({ground == nullptr ? 0 : ground->mover, point, normal, pressed_in,
               heading_of(*wheel, chassis), wheel->drives});
  }
  tyres.apply();
}

}  // namespace reprise::detail::physics
