#include "bodies/participants.hpp"

#include "game/limits.hpp"

namespace reprise::detail::physics {
namespace {

constexpr std::int64_t raw_to_wide = fine_per_raw * fine_one;

bool is_stirred(const RigidBody& body) {
  return body.velocity != Vec3{} || body.spin != Vec3{} || body.force != Vec3{} ||
         body.torque != Vec3{};
}

/// Past a limit it keeps its direction.
Point wide_velocity(Vec3 velocity, const AxisSet& locked) {
  constexpr std::int64_t limit = 1024 * Fixed::raw_one;
  Point raw =
      masked(each_within(raw_of(velocity), Fixed::raw_limit), Participants::freedom(locked));
  if (!is_within(raw, limit)) [[unlikely]] {
    raw = scaled(direction_of(raw), limit);
  }
  return multiplied(raw, raw_to_wide);
}

}  // namespace

Participants::Participants(const DynamicsContext& context, Solver& solver)
    : solver_(solver),
      entities_(context.entities),
      space_(context.space),
      tick_rate_(context.world.tick_rate()),
      transforms_(context.store.rows<Transform>()),
      colliders_(context.store.rows<Collider>()),
      characters_(context.store.rows<Character>()),
      bodies_(context.store.rows<RigidBody>()),
      chassis_(context.store.rows<Chassis>()),
      states_(context.store.rows<BodyState>()),
      rolls_(context.store.rows<Roll>()) {}

[[gnu::cold]] void Participants::complain(const Require& require, ActorId actor,
                                          std::string_view problem) const {
  const Transform* place = transforms_.find(actor.value);
  require(false,
          std::string(entities_.class_of(actor).name) + " " + std::to_string(actor.value) +
              (place == nullptr ? "" : " at " + to_string(place->position)) + " ",
          problem);
}

void Participants::enrol(std::uint32_t row, const Require& require) {
  const ActorId actor{{bodies_.key(row)}};
  const RigidBody& body = bodies_[row];
  if (!colliders_.has(actor.value) || characters_.has(actor.value)) {
    complain(require, actor, "has a RigidBody, so it needs a Collider, and cannot be a character");
  }
  if (body.mass != limits::mass(body.mass)) {
    complain(require, actor,
             "has a mass of " + to_string(body.mass) + " kg, and must have from " +
                 to_string(limits::mass.low) + " to " + to_string(limits::mass.high));
  }
  if (!states_.has(actor.value) || !rolls_.has(actor.value)) {
    entities_.component(states_, actor);
    entities_.component(rolls_, actor);
    space_.place(actor);
  }
}

void Participants::begin(Vec3 gravity, const Require& require) {
  ++step_;
  gravity_ = each_within(raw_of(gravity), 100 * Fixed::raw_one);
  fall_ = divided(multiplied(gravity_, raw_to_wide), solver_.rate());
  solver_.clear();
  awake_.clear();
  driven_.clear();
  for (std::uint32_t row = 0; row < bodies_.size(); ++row) {
    const ActorId actor{{bodies_.key(row)}};
    const RigidBody& body = bodies_[row];
    if (entities_.is_destroyed(actor)) {
      continue;
    }
    enrol(row, require);
    const bool may_sleep = body.can_sleep && !chassis_.has(actor.value);
    const bool is_dynamic = body.kind == BodyKind::dynamic;
    if (body.kind == BodyKind::fixed ||
        (!is_stirred(body) && (!is_dynamic || (body.asleep && may_sleep)))) {
      continue;
    }
    Participant& loaded = load(actor);
    if (!loaded.shape.problem().empty()) {
      check_shape(actor, require);
    }
    set_going(loaded);
    loaded.may_sleep = may_sleep && body.force == Vec3{} && body.torque == Vec3{};
  }
}

const BodyShape& Participants::check_shape(ActorId actor, const Require& require) {
  const BodyShape& shape = shaped(actor, slot_of(actor)).shape;
  if (bodies_.at(actor.value).kind == BodyKind::dynamic && !shape.problem().empty()) {
    complain(require, actor, "is a dynamic body, and " + std::string(shape.problem()));
  }
  return shape;
}

Orientation Participants::orientation_of(ActorId actor) const {
  const Meshes& meshes = space_.meshes();
  const Attitude attitude = meshes.posture_of(actor).attitude();
  const BodyState* state = states_.find(actor.value);
  if (state != nullptr && attitude == Attitude{state->yaw, state->pitch, state->roll}) {
    return restored(state->orientation);
  }
  return bodies_.has(actor.value) || meshes.is_hull(actor, colliders_.at(actor.value))
             ? Orientation::of(attitude)
             : Orientation{};
}

[[gnu::noinline, gnu::flatten]] Participant& Participants::shaped(ActorId actor,
                                                                  std::uint32_t slot) {
  kept_.resize(std::max<std::size_t>(kept_.size(), slot + 1));
  if (!kept_[slot]) {
    kept_[slot] = std::make_unique<Participant>();
  }
  Participant& kept = *kept_[slot];
  kept.shape.update(space_.meshes().form_of(actor, colliders_.at(actor.value)));
  kept.shape.place(to_place(transforms_.at(actor.value).position), orientation_of(actor));
  return kept;
}

[[gnu::noinline]] Participant& Participants::load_anew(ActorId actor, std::uint32_t slot) {
  using enum Participant::Role;
  Participant& loaded = shaped(actor, slot);
  loaded.step = step_;
  loaded.actor = actor;
  loaded.slot = slot;
  loaded.row = bodies_.table().find(actor.value);
  loaded.has_searched = false;
  loaded.is_refiled = false;
  loaded.may_sleep = true;
  loaded.mover = 0;
  loaded.travel = {};
  loaded.swing = 0;
  if (const RigidBody* body = body_of(loaded)) {
    loaded.role = body->kind == BodyKind::dynamic ? sleeping
                  : body->kind == BodyKind::fixed ? scenery
                                                  : kinematic;
  } else {
    loaded.role = characters_.has(actor.value) ? character : scenery;
  }
  return loaded;
}

std::uint32_t Participants::mover_for(Participant& participant) {
  if (participant.mover == 0) {
    participant.mover = static_cast<std::uint32_t>(solver_.movers.size());
    Mover& mover = solver_.movers.emplace_back();
    mover.centre = participant.shape.centre();
    mover.orientation = participant.shape.orientation();
  }
  return participant.mover;
}

void Participants::wake(Participant& body) {
  if (body.role == Participant::Role::sleeping && body.shape.problem().empty()) {
    set_going(body);
  }
}

Tensor Participants::inverse_inertia(const RigidBody& body, const BodyShape& shape) {
  Tensor inverse = shape.inertia().inverse_in(shape.placement().basis);
  const Point free = freedom(body.lock_turn);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (free[axis] != 0 || inverse.rows[axis][axis] == 0) {
      continue;
    }
    // The lock gives whatever torque keeps it from turning that way, which tells on the other axes.
    const Point locked = inverse.rows[axis];
    for (std::size_t row = 0; row < 3; ++row) {
      const std::int64_t share = locked[row] * fine_one / locked[axis];
      inverse.rows[row] = inverse.rows[row] - times(locked, share);
      inverse.rows[row][axis] = 0;
    }
    inverse.rows[axis] = {};
  }
  return inverse;
}

[[gnu::noinline, gnu::flatten]] void Participants::set_going(Participant& body) {
  const RigidBody& given = bodies_[body.row];
  Mover& mover = solver_.movers[mover_for(body)];
  mover.velocity = {wide_velocity(given.velocity, given.lock_move),
                    wide_velocity(given.spin, given.lock_turn)};
  solver_.limit_speed(mover.velocity);
  if (body.role == Participant::Role::kinematic) {
    driven_.push_back(&body);
  } else {
    body.role = Participant::Role::awake;
    awake_.push_back(&body);
    mover.mass = given.mass.raw();
    mover.freedom = freedom(given.lock_move);
    mover.inverse_inertia = inverse_inertia(given, body.shape);
    const std::int64_t scale = limits::gravity_scale(given.gravity_scale).raw();
    mover.gain.linear = masked(divided(multiplied(fall_, scale), Fixed::raw_one), mover.freedom);
    const auto drag = [&](Fixed damping) {
      const std::int64_t raw = limits::damping(damping).raw();
      return raw == 0 ? 0
                      : rounding_divide(raw * fine_one, raw + (solver_.rate() * Fixed::raw_one));
    };
    mover.linear_drag = drag(given.damping);
    mover.angular_drag = drag(given.spin_damping);
    if (given.force != Vec3{} || given.torque != Vec3{}) {
      add_force(body, raw_of(given.force), raw_of(given.torque));
    }
  }
  look_ahead(body);
}

[[gnu::noinline]] void Participants::add_force(const Participant& body, const Point& force,
                                               const Point& torque) {
  Mover& mover = solver_.movers[body.mover];
  // For each kilogram, in a substep.
  const auto share_of_it = [&](const Point& raw) {
    const Point share = divided(multiplied(each_within(raw, limits::force.high.raw()), fine_one),
                                mover.mass * solver_.rate());
    constexpr std::int64_t most = 256 * fine_one;
    return is_within(share, most) ? share : scaled(direction_of(share), most);
  };
  const auto add = [](Point& gain, const Point& more) {
    gain = each_within(gain + multiplied(each_within(more, 512 * fine_one), fine_one),
                       512 * fine_one * fine_one);
  };
  add(mover.gain.linear, masked(share_of_it(force), mover.freedom));
  add(mover.gain.angular, mover.inverse_inertia(share_of_it(torque)));
}

void Participants::add_moved(ActorId actor, const Posture& before) {
  Participant& scenery = load(actor);
  // One that has no velocity of its own is moved as any scenery is.
  if (scenery.role == Participant::Role::kinematic && scenery.mover == 0) {
    scenery.role = Participant::Role::scenery;
  }
  if (scenery.role != Participant::Role::scenery) {
    return;
  }
  const Point centre = scenery.shape.centre();
  const Orientation now = scenery.shape.orientation();
  const bool turns = space_.broad_phase()[scenery.slot].is_hull || body_of(scenery) != nullptr;
  const Orientation then = turns ? Orientation::of(before.attitude()) : now;
  scenery.shape.place(to_place(before.transform.position), then);
  Twist& velocity = solver_.movers[mover_for(scenery)].velocity;
  velocity = {multiplied(each_within(centre - scenery.shape.centre(), 32 * Fixed::raw_one),
                         tick_rate_ * raw_to_wide),
              multiplied((now * then.inverse()).small_radians(),
                         tick_rate_ * (fine_one * fine_one / unit))};
  solver_.limit_speed(velocity);
  driven_.push_back(&scenery);
  look_ahead(scenery);
}

void Participants::look_ahead(Participant& participant) {
  const Mover& mover = solver_.movers[participant.mover];
  const int substeps = solver_.substeps();
  Twist mean{mover.velocity.linear + multiplied(mover.gain.linear, (substeps + 2) / 2),
             mover.velocity.angular + multiplied(mover.gain.angular, (substeps + 2) / 2)};
  solver_.limit_speed(mean);
  participant.travel = times(to_fine(mean.linear), Fixed::raw_one / tick_rate_);
  const std::int64_t arm = participant.shape.arm();
  if (arm != 0) {
    const std::int64_t radians = length_of(to_fine(mean.angular)) / tick_rate_;
    participant.swing = times(arm, std::min(radians, 2 * fine_one));
  }
  const Point& way = participant.travel;
  if (std::max({size_of(way[0]), size_of(way[1]), size_of(way[2])}) + participant.swing >
      short_travel) {
    BroadPhase& broad_phase = space_.broad_phase();
    BroadPhase::Proxy proxy = broad_phase[participant.slot];
    proxy.solid.bounds = participant.swept(participant.shape.bounds());
    broad_phase.replace(participant.slot, proxy);
    participant.is_refiled = true;
  }
}

}  // namespace reprise::detail::physics
