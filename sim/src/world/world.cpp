// World's functions, each of which hands its work to a part.

#include <algorithm>
#include <utility>

#include "world/engine.hpp"

namespace reprise {

// The match

Tick World::tick() const { return engine().now(); }

Tick World::ticks_in(Delay delay) const {
  return static_cast<Tick>(std::clamp<std::int64_t>(delay.ticks(tick_rate_), 0, INT32_MAX));
}

std::uint32_t World::rules_version() const { return engine().config_.setup().rules_version; }

std::uint32_t World::engine_rules() const { return engine().config_.setup().engine_rules; }

std::int64_t World::raw_setting(const SettingInfo& setting) const {
  return engine().config_.setting(setting);
}

Random& World::random() { return random(detail::default_stream); }

Random& World::random(RandomStream stream) { return engine().streams_[stream]; }

void World::set_phase(Phase phase) { engine().levels_.set_phase(phase); }

void World::finish(ControllerId winner) {
  if (auto* player = find<PlayerState>(winner)) {
    player->won = true;
  }
  set_phase(Phase::over);
}

void World::show_countdown(Delay delay) { engine().levels_.set_deadline(tick() + ticks_in(delay)); }

std::string_view World::level() const { return engine().levels_.open_name(); }

void World::open_level(std::string_view name) { engine().levels_.request(name); }

void World::open_next_level() { engine().levels_.request_next(); }

// Components

detail::Table& World::search_table(const detail::RowType& type) const {
  for (std::size_t at = type.id.hash; slots_[at % slots_.size()].type != nullptr; ++at) {
    if (const Slot& slot = slots_[at % slots_.size()]; slot.type == &type) {
      return *slot.table;
    }
  }
  fail("the state " + in_quotes(type.name) +
       " is not declared: list it with Game::components, Game::mode_state or "
       "Game::instance_state");
}

std::uint32_t World::find_or_add(detail::Table& rows, EntityId entity) {
  return engine().entities_.row_for(static_cast<detail::Column&>(rows), entity);
}

Controller& World::set_game_fields(EntityId entity, const Controller& value) {
  return engine().controllers_.overwrite(entity, value);
}

PlayerState& World::set_game_fields(EntityId entity, const PlayerState& value) {
  return engine().players_.overwrite(entity, value);
}

void World::fail_missing(const detail::RowType& type, EntityId entity) const {
  const std::string number = std::to_string(entity.value);
  if (!has<Entity>(entity)) {
    fail("asked for " + in_quotes(type.name) + " of " +
         (entity ? "entity " + number + ", which is gone" : "no entity"));
  }
  fail(std::string(engine().entities_.class_of(entity).name) + " " + number + " has no " +
       in_quotes(type.name));
}

bool World::holds_other_kind(const detail::Table& rows, bool actors) const {
  // The flags are caches. Without them, each row is asked what it is.
  const auto& column = static_cast<const detail::Column&>(rows);
  return engine().caches_stale_ || (actors ? column.holds_controllers : column.holds_actors);
}

bool World::visits(EntityId entity, bool check_kind, bool actors) const {
  const detail::Entities& entities = engine().entities_;
  // A row of the mode's or the instance's state has no entity, and counts as either kind.
  return !entities.is_destroyed(entity) &&
         (!check_kind || !entity || entities.is_controller(entity) != actors);
}

// Caches

const void* World::read_cache(const void* cpp_type) const {
  return engine().game_caches_.read(cpp_type);
}

void World::invalidate_cache(const void* cpp_type) { engine().game_caches_.invalidate(cpp_type); }

// Actors

ActorId World::construct_actor(Name type, std::string_view type_name, const Transform& transform) {
  detail::Engine& inside = engine();
  return inside.actors_.construct(inside.config_.declared_class(type, type_name), transform);
}

void World::begin_actor(ActorId actor) { engine().actors_.begin_play(actor); }

ActorId World::spawn_box(Vec3 centre, Vec3 size) {
  return spawn<Box>({centre}, Collider{Shape::box(size)});
}

void World::destroy(ActorId actor) {
  if (actor != engine().meshes_.map_actor()) {
    engine().actors_.destroy(actor);
  }
}

bool World::alive(EntityId entity) const { return engine().entities_.alive(entity); }

Found<ActorId> World::actors_of(Name type) const {
  Found<ActorId> found;
  each<Entity>([&](ActorId actor, const Entity& entity) {
    if (entity.type == type) {
      found.push_back(actor);
    }
  });
  return found;
}

Found<ActorId> World::by_tag(std::string_view tag) const {
  Found<ActorId> found;
  each<Tags>([&](ActorId actor, const Tags& tags) {
    if (std::ranges::any_of(tags.names, [&](const auto& name) { return name.view() == tag; })) {
      found.push_back(actor);
    }
  });
  std::sort(found.begin(), found.end());
  return found;
}

const Transform& World::place(ActorId actor, const Transform& transform, bool teleports) {
  detail::Table& rows = table<Transform>();
  auto& stored = rows.write_row<Transform>(find_or_add(rows, actor));
  detail::Engine& inside = engine();
  const detail::Posture before{std::exchange(stored, Transform(transform)),
                               inside.meshes_.roll_of(actor)};
  placed(actor);
  inside.rules_->actor_moved(actor, before, teleports);
  if (inside.dynamics_) {
    inside.dynamics_->actor_moved(actor, before, teleports);
  }
  return stored;
}

const Collider& World::place(ActorId actor, const Collider& collider) {
  detail::Table& rows = table<Collider>();
  const auto* old = find<Collider>(actor);
  const Collider before = old != nullptr ? *old : Collider{.channel = channel::none};
  const Collider& stored = rows.write_row<Collider>(find_or_add(rows, actor)) = collider;
  placed(actor);
  engine().rules_->collider_changed(actor, before);
  return stored;
}

void World::shaped(ActorId actor, const detail::RowType& type) {
  const Collider none;
  const detail::Form form = engine().meshes_.form_of(actor, none);
  for (const std::string& problem :
       {&type == &detail::row_type<Hull> ? detail::problem_of(*form.hull) : "",
        &type == &detail::row_type<Compound> ? detail::problem_of(*form.compound) : ""}) {
    if (!problem.empty()) {
      fail(problem);
    }
  }
  placed(actor);
}

void World::placed(ActorId actor) {
  if (const auto* collider = find<Collider>(actor)) {
    const auto& [core, radius] = collider->shape;
    if (min(min(core.x, core.y), min(core.z, radius)) < 0 || radius > max_radius ||
        max(max(core.x, core.y), core.z) > world_extent) {
      fail("a collider's half extents are from 0 to " + to_string(world_extent) +
           " m, and its radius from 0 to " + to_string(max_radius) + " m");
    }
    detail::Engine& inside = engine();
    if (inside.dynamics_) [[unlikely]] {
      inside.dynamics_->wake_around(actor);
      inside.space_.place(actor);
      inside.dynamics_->wake_around(actor);
    } else {
      inside.space_.place(actor);
    }
  }
}

void World::move(ActorId actor, Vec3 position) {
  Transform transform = get<Transform>(actor);
  transform.position = position;
  set(actor, transform);
}

void World::teleport(ActorId actor, Vec3 position) {
  Transform transform = get<Transform>(actor);
  transform.position = position;
  place(actor, transform, true);
}

void World::make_character(ActorId actor, const CharacterTuning& tuning) {
  const Transform& transform = get<Transform>(actor);
  set(actor, MoveIntent{{}, transform.yaw, transform.pitch});
  set<Character>(actor);
  set(actor, tuning);
  set(actor,
      Collider{
          Shape::capsule(tuning.radius, tuning.height), {0, tuning.height / 2, 0}, channel::pawn});
}

void move_characters(World& world) { detail::Engine::of(world).move_characters(); }

// Players and possession

ControllerId World::add_player(SeatId seat) { return engine().players_.add_player(seat); }

ControllerId World::add_bot(std::string_view name) { return engine().players_.add_bot(name); }

ControllerId World::begin_controller(Name type, std::string_view type_name, SeatId seat) {
  detail::Engine& inside = engine();
  const ControllerId controller =
      inside.controllers_.construct(inside.config_.declared_class(type, type_name), seat);
  inside.controllers_.begin_play(controller);
  return controller;
}

void World::remove(ControllerId controller) { engine().players_.remove(controller); }

Found<ControllerId> World::players() const {
  Found<ControllerId> found;
  each<PlayerState>([&](ControllerId id, const PlayerState& /*player*/) { found.push_back(id); });
  return found;
}

ControllerId World::player_at(SeatId seat) const { return engine().players_.player_at(seat); }

ControllerId World::leader() const {
  ControllerId best;
  std::int64_t best_score = INT64_MIN;
  each<PlayerState>([&](ControllerId id, const PlayerState& player) {
    if (!player.forfeited && player.score >= best_score) {
      best = player.score > best_score ? id : ControllerId{};
      best_score = player.score;
    }
  });
  return best;
}

Found<SeatId> World::seats() const { return engine().seats_.taken(); }

bool World::sees(SeatId seat, ActorId actor) const {
  const detail::Engine& inside = engine();
  // The mode is asked only what replication might ask, so it need not expect a made-up id.
  if (!alive(actor) || !has<Transform>(actor) ||
      (seat != no_seat && inside.seats_.find(seat) == nullptr)) {
    return false;
  }
  const auto shows = [&](const detail::RowType& type) {
    return inside.config_.mode().visible(*this, seat, actor, ComponentType(type));
  };
  return shows(detail::row_type<Entity>) && shows(detail::row_type<Transform>);
}

void World::possess(ControllerId controller, ActorId pawn) {
  engine().possessions_.possess(controller, pawn);
}

void World::unpossess(ControllerId controller) { engine().possessions_.unpossess(controller); }

ActorId World::restart(ControllerId controller) { return engine().players_.restart(controller); }

ActorId World::pawn_of(ControllerId controller) const {
  return engine().possessions_.pawn_of(controller);
}

ControllerId World::controller_of(ActorId pawn) const {
  return engine().possessions_.controller_of(pawn);
}

std::uint32_t World::released_count() const { return engine().clock_[0].released; }

Fixed World::lag(ControllerId controller) const {
  const auto* state = find<Controller>(controller);
  const auto* seat = state == nullptr ? nullptr : engine().seats_.find(state->seat);
  return seat == nullptr || seat->away ? 0 : seat->lag;
}

// Events and timers

void World::emit_erased(const detail::RowType& type, const void* event) {
  engine().events_.emit(type, event);
}

TimerId World::start_timer(const detail::RowType& type, const void* event, Delay delay,
                           bool repeats) {
  return engine().timers_.start(type, event, ticks_in(delay), repeats);
}

void World::cancel(TimerId timer) { engine().timers_.cancel(timer); }

// Collision queries

Found<ActorId> World::overlap(Vec3 centre, const Shape& shape, const Filter& filter) const {
  return engine().queries_.overlap(centre, shape, filter);
}

std::optional<RayHit> World::raycast(const Ray& ray, const Filter& filter) const {
  return sweep(ray, 0, filter);
}

Found<RayHit> World::raycast_all(const Ray& ray, const Filter& filter) const {
  return engine().queries_.raycast_all(ray, filter);
}

std::optional<RayHit> World::sweep(const Ray& ray, Fixed radius, const Filter& filter) const {
  return engine().queries_.sweep(ray, radius, filter);
}

}  // namespace reprise
