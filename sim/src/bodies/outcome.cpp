#include "bodies/outcome.hpp"

#include <numeric>

namespace reprise::detail::physics {
namespace {

/// A body is still while no part of it is faster than this. An island sleeps after half a second.
constexpr std::int64_t still_speed = 30 * millimetre;

Point raw_speed(const Point& wide) {
  constexpr int bits = (2 * fine_bits) - Fixed::fraction_bits;
  return {rounding_shift(wide[0], bits), rounding_shift(wide[1], bits),
          rounding_shift(wide[2], bits)};
}

}  // namespace

Outcome::Outcome(const DynamicsContext& context, Participants& participants, const Joints& joints,
                 const Solver& solver)
    : space_(context.space),
      rules_(context.rules),
      participants_(participants),
      joints_(joints),
      solver_(solver),
      tick_rate_(context.world.tick_rate()),
      transforms_(context.store.rows<Transform>()),
      rolls_(context.store.rows<Roll>()),
      bodies_(context.store.rows<RigidBody>()),
      states_(context.store.rows<BodyState>()) {}

void Outcome::store() {
  moves_.clear();
  for (Participant* body : participants_.awake()) {
    const Point travel = travel_of(*body);
    moves_.push_back({body, scaled(travel, clear_share(*body, travel))});
  }
  for (Participant* driven : participants_.driven()) {
    if (driven->role == Participant::Role::kinematic) {
      moves_.push_back({driven, travel_of(*driven)});
    } else {
      space_.place(driven->actor);
    }
  }
  for (Move& move : moves_) {
    write(move);
  }
  fall_asleep();
  // Characters are carried among bodies that all stand in their new places.
  for (const Move& move : moves_) {
    if (move.has_moved) {
      rules_.actor_moved(move.body->actor, move.before, false);
    }
  }
}

Point Outcome::travel_of(const Participant& body) const {
  return divided(solver_.movers[body.mover].travel.linear, fine_per_raw * solver_.rate());
}

// A body's contacts lie along the way that it set out on. One that is struck within the tick may
// go another way, past scenery that it has no contact with.
std::int64_t Outcome::clear_share(const Participant& body, const Point& travel) {
  const std::int64_t radius = body.shape.core() / 2;
  const Point unforeseen = travel - body.travel;
  if (is_within(travel, radius) || (is_within(unforeseen, radius) && body.swing <= radius))
      [[likely]] {
    return unit;
  }
  const Convex ball =
      Convex(Shape::sphere(Fixed::from_raw(radius))).shifted(body.shape.pieces()[0].middle);
  std::int64_t least = unit;
  const auto test = [&](const Convex& shape, const Point& way) {
    const Approach approach(way, millimetre - contact_margin);
    Manifold manifold;
    if (collide(ball, shape, approach.margin, manifold)) {
      const std::optional<std::int64_t> share = foresee(ball, shape, approach, manifold);
      // One that is in something already may only not go on through it.
      if (share && manifold.separation + along(manifold.normal, way) <
                       std::min<std::int64_t>(manifold.separation, 0) - (radius / 2)) {
        least = std::min(least, *share);
      }
    }
  };
  const Bounds way = ball.bounds.joined(ball.bounds.shifted(travel));
  const BroadPhase& broad_phase = space_.broad_phase();
  const BroadPhase::Proxy& own = broad_phase[body.slot];
  found_.clear();
  broad_phase.query(way, channel::all, [&](const BroadPhase::Proxy& other) {
    if (response(own, other) == Response::block) {
      found_.push_back(other.solid.actor);
    }
  });
  for (const ActorId actor : found_) {
    const Participant& other = participants_.load(actor);
    if (!other.is_dynamic() && other.role != Participant::Role::character &&
        !joints_.parts(body.actor, actor)) {
      for (const Convex& piece : other.shape.pieces()) {
        test(piece, travel - other.travel);
      }
    }
  }
  const Mesh* map = space_.meshes().map_mesh();
  if (map != nullptr && response(own, Meshes::map_collider) == Response::block) {
    map->visit_near(
        way, [&](const Facet& facet, const Bounds& /*bounds*/) { test(Convex(facet), travel); });
  }
  return least;
}

[[gnu::flatten]] void Outcome::write(Move& move) {
  const Participant& body = *move.body;
  const Mover& mover = solver_.movers[body.mover];
  const std::uint32_t key = body.actor.value;
  Transform& transform = transforms_.edit(key);
  Angle& roll = rolls_.edit(key).angle;
  BodyState& state = states_.edit(key);
  move.before = {transform, roll};

  Point place = mover.centre + move.travel - (body.shape.centre() - body.shape.placement().origin);
  Orientation orientation = mover.orientation;
  if (mover.travel.angular != Point{}) {
    orientation = turn_of(mover, solver_.rate()) * orientation;
    const Basis basis(orientation);
    place = mover.centre + move.travel - basis.to_world(body.shape.inertia().centre);
    const Attitude attitude = basis.attitude();
    transform.yaw = attitude.yaw;
    transform.pitch = attitude.pitch;
    roll = attitude.roll;
  }
  transform.position = to_vector(in_world(place));
  move.has_moved = transform.position != move.before.transform.position ||
                   Posture{transform, roll}.attitude() != move.before.attitude();
  if (move.has_moved || body.is_refiled) {
    space_.place(body.actor);
  }

  RigidBody& written = bodies_.edit_row(body.row);
  const bool is_at_edge = place != in_world(place);
  const Point velocity = is_at_edge ? Point{} : raw_speed(mover.velocity.linear);
  const Point spin = is_at_edge ? Point{} : raw_speed(mover.velocity.angular);
  written.velocity = to_vector(velocity);
  written.spin = to_vector(spin);
  written.force = written.torque = {};

  // A body that is being pushed out of another moves with no velocity.
  const Point moved = in_world(place) - body.shape.placement().origin;
  const bool is_still = body.may_sleep && is_within(velocity, still_speed) &&
                        is_within(spin, still_speed * Fixed::raw_one /
                                            std::max<std::int64_t>(body.shape.reach(), 1)) &&
                        is_within(moved, (still_speed / tick_rate_) + 1);
  const auto still_ticks = std::min<std::int64_t>(state.still_ticks + 1, tick_rate_);
  written.asleep = false;
  state = {stored(orientation),
           transform.yaw,
           transform.pitch,
           roll,
           static_cast<std::uint16_t>(is_still ? still_ticks : 0),
           state.terms};
}

std::uint32_t Outcome::island_of(std::uint32_t mover) {
  while (islands_[mover] != mover) {
    mover = islands_[mover] = islands_[islands_[mover]];
  }
  return mover;
}

void Outcome::fall_asleep() {
  const auto is_settled = [this](const Participant* body) {
    return std::int64_t{2} * states_.at(body->actor.value).still_ticks >= tick_rate_;
  };
  const std::vector<Participant*>& awake = participants_.awake();
  if (std::ranges::none_of(awake, is_settled)) {
    return;
  }
  islands_.resize(solver_.movers.size());
  std::iota(islands_.begin(), islands_.end(), 0U);
  const auto join = [this](std::uint32_t a, std::uint32_t b) {
    if (solver_.movers[a].mass != 0 && solver_.movers[b].mass != 0) {
      const std::uint32_t island = island_of(b);
      islands_[island_of(a)] = island;
    }
  };
  for (const ContactPoint& contact : solver_.contacts) {
    join(contact.first, contact.second);
  }
  for (const Linkage& joint : solver_.joints) {
    join(joint.terms.first, joint.terms.second);
  }
  is_restless_.assign(islands_.size(), 0);
  for (const Participant* body : awake) {
    is_restless_[island_of(body->mover)] |= is_settled(body) ? 0 : 1;
  }
  for (const Participant* body : awake) {
    if (is_restless_[island_of(body->mover)] == 0) {
      RigidBody& written = bodies_.edit_row(body->row);
      written.asleep = true;
      written.velocity = written.spin = {};
      states_.edit(body->actor.value).still_ticks = 0;
    }
  }
}

}  // namespace reprise::detail::physics
