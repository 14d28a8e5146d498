#include "bodies/collisions.hpp"

#include <numeric>

#include "game/limits.hpp"

namespace reprise::detail::physics {
namespace {

std::uint32_t first_of(const ContactImpulse& row) { return row.first.value; }

/// Whether a piece that moves as `approach` says may reach another.
bool may_reach(const Convex& own, const Approach& approach, const Bounds& other) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int64_t way = approach.travel[axis];
    if (own.bounds.high[axis] + std::max<std::int64_t>(way, 0) + approach.slack < other.low[axis] ||
        own.bounds.low[axis] + std::min<std::int64_t>(way, 0) - approach.slack > other.high[axis]) {
      return false;
    }
  }
  return true;
}

}  // namespace

Collisions::Collisions(const DynamicsContext& context, Participants& participants, Solver& solver)
    : space_(context.space),
      events_(context.events),
      options_(context.options),
      participants_(participants),
      solver_(solver),
      characters_(context.store.rows<Character>()),
      tunings_(context.store.rows<CharacterTuning>()),
      intents_(context.store.rows<MoveIntent>()),
      bodies_(context.store.rows<RigidBody>()),
      impulses_(context.store.rows<ContactImpulse>()) {}

void Collisions::load(std::span<const Pairs::Pair> pairs) {
  map_.actor = space_.meshes().map_actor();
  sources_.clear();
  standing_.clear();
  std::span<const ContactImpulse> past = impulses_.all();
  for (const Participant* body : participants_.awake()) {
    recalled_.clear();
    for (; !past.empty() && past.front().first <= body->actor; past = past.subspan(1)) {
      if (past.front().first == body->actor) {
        recalled_.push_back(past.front());
      }
    }
    const auto count = static_cast<std::size_t>(
        std::ranges::find_if(pairs, [&](const Pairs::Pair& pair) { return pair.first != body; }) -
        pairs.begin());
    load_body(*body, pairs.first(count));
    pairs = pairs.subspan(count);
  }
}

void Collisions::load_body(const Participant& body, std::span<const Pairs::Pair> pairs) {
  for (const Convex& piece : body.shape.pieces()) {
    meet_scenery(body, piece, pairs);
  }
  for (const auto& [first, other] : pairs) {
    if (other->role == Participant::Role::character) {
      meet_character(body, *other);
    } else if (other->role == Participant::Role::awake) {
      for (const Convex& piece : body.shape.pieces()) {
        meet_body(body, piece, *other);
      }
    }
  }
}

void Collisions::meet_scenery(const Participant& body, const Convex& piece,
                              std::span<const Pairs::Pair> pairs) {
  using enum Participant::Role;
  scenery_.start(piece);
  for (std::uint32_t at = 0; at < pairs.size(); ++at) {
    const Participant& other = *pairs[at].second;
    if (other.role == character || other.role == awake) {
      continue;
    }
    const Approach approach = body.approach_to(other);
    for (const Convex& shape : other.shape.pieces()) {
      if (may_reach(piece, approach, shape.bounds)) {
        scenery_.add(shape, approach, at);
      }
    }
  }
  const Mesh* map = space_.meshes().map_mesh();
  const auto map_source = static_cast<std::uint32_t>(pairs.size());
  if (map != nullptr &&
      response(space_.broad_phase()[body.slot], Meshes::map_collider) == Response::block) {
    const Approach approach = body.approach_to(map_);
    map->visit_near(body.swept(piece.bounds).grown(contact_margin),
                    [&](const Facet& facet, const Bounds& /*bounds*/) {
                      scenery_.add(facet, approach, map_source);
                    });
  }
  for (const SceneryContacts::Found* found : scenery_.finish()) {
    add(body, found->source == map_source ? map_ : *pairs[found->source].second, found->manifold);
  }
}

void Collisions::meet_body(const Participant& body, const Convex& piece, const Participant& other) {
  const Approach approach = body.approach_to(other);
  Manifold manifold;
  for (const Convex& shape : other.shape.pieces()) {
    if (may_reach(piece, approach, shape.bounds) &&
        collide(piece, shape, approach.margin, manifold) &&
        foresee(piece, shape, approach, manifold)) {
      add(body, other, manifold);
    }
  }
}

// A character stops a body as a wall would, but not from below: there it is only a weight.
void Collisions::meet_character(const Participant& body, const Participant& character) {
  constexpr std::int64_t underfoot = -7 * unit / 10;
  const Approach approach(body.travel, body.swing + Pairs::character_reach);
  const Convex& figure = character.shape.pieces()[0];
  Manifold manifold;
  bool has_pushed = false;
  for (const Convex& piece : body.shape.pieces()) {
    if (!collide(piece, figure, approach.margin, manifold)) {
      continue;
    }
    const bool is_near = manifold.separation <= Pairs::character_reach;
    if (manifold.normal[y_axis] > underfoot) {
      if (is_near && !std::exchange(has_pushed, true)) {
        add_push(body, character, manifold);
      }
      if (foresee(piece, figure, approach, manifold)) {
        add(body, character, manifold);
      }
    } else if (is_near && characters_.at(character.actor.value).grounded &&
               std::ranges::count(standing_, character.actor) == 0) {
      standing_.push_back(character.actor);
      // Any more would squeeze something light out from under it.
      const Fixed mass = clamp(options_.character_mass, 0, 8 * bodies_[body.row].mass);
      const Point weight = times(participants_.gravity(), min(mass, 10'000).raw() * fine_per_raw);
      const Point arm = manifold.touches[0].on_first - body.shape.centre();
      participants_.add_force(body, weight, moment_of(weight, arm));
    }
  }
}

/// The character is a wall that comes on at its walking speed, and gives way past its strength.
void Collisions::add_push(const Participant& body, const Participant& character,
                          const Manifold& manifold) {
  const std::uint32_t key = character.actor.value;
  const MoveIntent* intent = intents_.find(key);
  const CharacterTuning* tuning = tunings_.find(key);
  if (intent == nullptr || tuning == nullptr) {
    return;
  }
  const Point normal = direction_of(level(manifold.normal));
  const Point wanted = raw_of(intent->world_direction() * clamp(tuning->walk_speed, 0, 100));
  const Point going = each_within(raw_of(characters_.at(key).velocity), 100 * Fixed::raw_one);
  const std::int64_t speed = std::max(along(normal, wanted), along(normal, going));
  if (speed <= 0) {
    return;
  }
  const auto wall = static_cast<std::uint32_t>(solver_.movers.size());
  solver_.movers.emplace_back().velocity.linear =
      multiplied(scaled(normal, speed), fine_per_raw * fine_one);
  // At the height of its centre of mass, so that a crate slides, and does not tumble.
  const Point arm = level(manifold.touches[0].on_first - body.shape.centre());
  ContactPoint& contact = solver_.add_contact(body.mover, wall, normal, arm, {}, 0);
  contact.most = narrow(Coupling(solver_.movers[body.mover], solver_.movers[wall])
                            .to_row(limits::strength(options_.character_push).raw()) /
                        solver_.rate());
  sources_.push_back({&body, &character, to_corner(arm), true});
}

[[gnu::flatten]] void Collisions::add(const Participant& first, const Participant& second,
                                      const Manifold& manifold) {
  const RigidBody& own = bodies_[first.row];
  Fixed friction = second.role == Participant::Role::character ? 0 : limits::friction(own.friction);
  Fixed restitution = limits::share(own.restitution);
  if (const RigidBody* other = participants_.body_of(second)) {
    if (other->friction != friction) {
      friction = sqrt(friction * limits::friction(other->friction));
    }
    restitution = max(restitution, limits::share(other->restitution));
  }
  for (const Touch& touch : manifold.touches) {
    const Point arm = touch.on_first - first.shape.centre();
    ContactPoint& contact = solver_.add_contact(
        first.mover, second.mover, manifold.normal, arm,
        second.mover == 0 ? Point{} : touch.on_second - second.shape.centre(), touch.separation);
    contact.friction = narrow(friction.raw() * fine_per_raw);
    contact.restitution = narrow(restitution.raw() * fine_per_raw);
    recall(contact, sources_.emplace_back(Source{&first, &second, to_corner(arm)}));
  }
}

/// A point is known again by its place, which serves alike for every shape and across a map.
void Collisions::recall(ContactPoint& contact, const Source& source) {
  const std::int64_t furthest =
      std::min(source.first->shape.core(), source.first->shape.reach() / 4);
  std::int64_t least = furthest * furthest;
  ContactImpulse* nearest = nullptr;
  for (ContactImpulse& past : recalled_) {
    if (past.second == source.second->actor) {
      const Point apart = each_within(widen(past.arm) - widen(source.arm), furthest);
      if (inner(apart, apart) < least) {
        least = inner(apart, apart);
        nearest = &past;
      }
    }
  }
  if (nearest != nullptr) {
    solver_.warm_start(contact, widen(nearest->impulse));
    nearest->second = {};
  }
}

[[gnu::flatten]] void Collisions::store() {
  kept_.clear();
  // A sleeping body keeps its rows, so that a stack does not sag as it wakes.
  std::span<const ContactImpulse> past = impulses_.all();
  std::size_t at = 0;
  const auto keep_sleepers_before = [&](std::uint32_t end) {
    for (; !past.empty() && past.front().first.value < end; past = past.subspan(1)) {
      if (const RigidBody* body = bodies_.find(past.front().first.value);
          body != nullptr && body->asleep) {
        kept_.push_back(past.front());
      }
    }
  };
  for (const Participant* body : participants_.awake()) {
    keep_sleepers_before(body->actor.value);
    while (!past.empty() && past.front().first == body->actor) {
      past = past.subspan(1);
    }
    for (; at < sources_.size() && sources_[at].first == body; ++at) {
      const auto& [first, second, arm, is_push] = sources_[at];
      if (const ContactPoint& contact = solver_.contacts[at];
          contact.normal.impulse != 0 && !is_push) {
        kept_.push_back({first->actor, second->actor, arm, to_corner(contact.impulse())});
      }
    }
  }
  keep_sleepers_before(UINT32_MAX);

  // Past the table's room, points start each tick from nothing.
  const auto count =
      static_cast<std::uint32_t>(std::min<std::size_t>(kept_.size(), impulses_.table().capacity()));
  while (impulses_.size() < count) {
    impulses_.add(impulses_.size());
  }
  spare_rows_.resize(impulses_.size() - count);
  std::iota(spare_rows_.begin(), spare_rows_.end(), count);
  impulses_.table().remove(spare_rows_);
  std::copy_n(kept_.begin(), count, impulses_.edit_all().begin());
}

void Collisions::report_impacts() {
  constexpr std::int64_t least_speed = fine_one / 4;
  const auto reports = [this](const Participant* one) {
    return one->row != Table::absent && bodies_[one->row].reports_impacts;
  };
  impacts_.clear();
  for (std::size_t at = 0; at < sources_.size(); ++at) {
    const ContactPoint& contact = solver_.contacts[at];
    const auto& [first, second, arm, is_push] = sources_[at];
    if (contact.closing <= least_speed || contact.pressed == 0 || is_push ||
        !(reports(first) || reports(second))) {
      continue;
    }
    const std::int64_t mass =
        Coupling(solver_.movers[contact.first], solver_.movers[contact.second]).lighter_mass();
    const Mover& mover = solver_.movers[first->mover];
    const Impact impact{first->actor,
                        second->actor,
                        to_vector(mover.centre + widen(arm) +
                                  divided(mover.travel.linear, fine_per_raw * solver_.rate())),
                        to_vector(divided(widen(contact.normal.line), fine_per_raw)),
                        Fixed::from_raw((contact.pressed / 256) * (mass / 4) / (fine_one / 1024)),
                        Fixed::from_raw(contact.closing / fine_per_raw)};
    // A pair has one, at the mean of its points by their impulses.
    const auto twin = std::find_if(impacts_.rbegin(), impacts_.rend(), [&](const Impact& other) {
      return other.actor != impact.actor || other.other == impact.other;
    });
    if (twin == impacts_.rend() || twin->actor != impact.actor) {
      impacts_.push_back(impact);
    } else {
      twin->impulse = Fixed::from_raw(
          std::min(twin->impulse.raw() + impact.impulse.raw(), Fixed::raw_limit - 1));
      twin->point = to_vector(mix(raw_of(twin->point), raw_of(impact.point),
                                  share_of(impact.impulse.raw(), twin->impulse.raw())));
      twin->speed = max(twin->speed, impact.speed);
    }
  }
  for (const auto& [actor, other, point, normal, impulse, speed] : impacts_) {
    for (const Impact& impact : {Impact{actor, other, point, normal, impulse, speed},
                                 Impact{other, actor, point, -normal, impulse, speed}}) {
      if (const RigidBody* body = bodies_.find(impact.actor.value);
          body != nullptr && body->reports_impacts) {
        events_.emit(impact);
      }
    }
  }
}

void Collisions::check_state(const Require& require) const {
  require(std::ranges::is_sorted(impulses_.all(), {}, first_of),
          "bodies' contacts are out of order");
}

}  // namespace reprise::detail::physics
