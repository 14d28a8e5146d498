#include "world/inspection.hpp"

#include <algorithm>

#include "world/engine.hpp"

namespace reprise::inspection {
namespace {

const detail::Engine& inside(const Simulation& simulation) {
  return detail::Engine::of(simulation.world());
}

const detail::Column& column_at(const Simulation& simulation, std::size_t index) {
  assert(index < inside(simulation).store().columns().size());
  return inside(simulation).store().columns()[index];
}

}  // namespace

MatchSize size_of(const Game& game, const MatchSetup& setup) {
  return detail::Engine::size_of(game, setup);
}

TableView table(const Simulation& simulation, std::size_t index) {
  return column_at(simulation, index).view();
}

std::uint64_t table_revision(const Simulation& simulation, std::size_t index) {
  return column_at(simulation, index).revision();
}

std::array<std::uint64_t, 2> table_hashes(const Simulation& simulation, std::size_t index) {
  return column_at(simulation, index).hashes();
}

std::vector<detail::Renaming> renamed_classes(const Game& game) {
  std::vector<detail::Renaming> renamed;
  for (const detail::ClassEntry& type : detail::Registry::of(game).classes) {
    if (!type.former_name.empty()) {
      renamed.push_back({type.name, type.former_name});
    }
  }
  return renamed;
}

OwnNames own_names(const Simulation& simulation) {
  const Game bare("bare");
  const detail::Registry& declared = detail::Registry::of(simulation.game());
  OwnNames own;
  for (const detail::ComponentEntry& component : declared.components) {
    own.components.emplace_back(component.type->name);
  }
  for (const detail::EventEntry& event : declared.events) {
    if (!detail::is_engine_event(*event.type)) {
      own.events.emplace_back(event.type->name);
    }
  }
  for (const detail::ClassEntry& type : declared.classes) {
    if (type.cpp_type != &detail::type_tag<Prop> &&
        std::ranges::count(detail::Registry::of(bare).classes, type.id, &detail::ClassEntry::id) ==
            0) {
      own.classes.emplace_back(type.name);
    }
  }
  const auto names_of = [&](const auto& levels) {
    std::ranges::transform(levels, std::back_inserter(own.levels),
                           [](const auto& level) { return level.name; });
  };
  names_of(simulation.setup().levels);
  if (own.levels.empty()) {
    names_of(declared.levels);
  }
  return own;
}

std::optional<SeatId> owner(const Simulation& simulation, EntityId entity) {
  return inside(simulation).possessions().owner(entity);
}

bool visible(const Simulation& simulation, SeatId seat, EntityId entity, std::size_t table) {
  const detail::Engine& engine = inside(simulation);
  const auto allows = [&](const detail::RowType& type) {
    return engine.config().mode().visible(engine, seat, entity, ComponentType(type));
  };
  // A client does not draw what has no `Entity`, but a cheat would read the rest.
  const detail::Column& column = column_at(simulation, table);
  const bool is_part = column.scope == Scope::entity && &column.type() != &detail::row_type<Entity>;
  return allows(column.type()) && (!is_part || allows(detail::row_type<Entity>));
}

bool filters_visibility(const Game& game) { return detail::Registry::of(game).filters_visibility; }

bool sends_events(const Game& game) {
  return std::ranges::any_of(
      detail::Registry::of(game).events,
      [](const detail::EventEntry& event) { return event.recipients != nullptr; });
}

std::span<const SentEvent> sent_events(const Simulation& simulation) {
  return inside(simulation).events().sent();
}

std::optional<int> team_of(const Simulation& simulation, SeatId seat) {
  const auto& ask = simulation.game().team_of;
  return ask && simulation.seat_taken(seat) ? ask(simulation.world(), seat) : std::nullopt;
}

std::span<const detail::LevelMap> maps(const Simulation& simulation) {
  return detail::Engine::of(simulation.world()).config().maps();
}

std::optional<std::pair<Vec3, Vec3>> scenery_box(const Simulation& simulation, ActorId actor) {
  const World& world = simulation.world();
  const detail::Engine& engine = detail::Engine::of(world);
  const RigidBody* body = engine.has_dynamics() ? world.find<RigidBody>(actor) : nullptr;
  if (body != nullptr && body->kind == BodyKind::dynamic) {
    return std::nullopt;
  }
  const Collider& collider = world.get<Collider>(actor);
  if (!engine.meshes().is_hull(actor, collider)) {
    return std::pair(world.position(actor) + collider.offset, collider.shape.half_size());
  }
  const Fixed reach = engine.meshes().form_of(actor, collider).reach();
  return std::pair(world.position(actor), Vec3{reach, reach, reach});
}

bool has_platforms(const Simulation& simulation) {
  return detail::Engine::of(simulation.world()).platforms().exist();
}

std::optional<Angle> roll(const Simulation& simulation, ActorId actor) {
  const Roll* found =
      detail::find_in<Roll>(detail::Engine::of(simulation.world()).meshes().rolls(), actor);
  return found == nullptr ? std::nullopt : std::optional(found->angle);
}

EntityId last_entity(const Simulation& simulation) {
  return {simulation.world().state<detail::Clock>().last_entity};
}

bool has_own_source(const Simulation& simulation, ControllerId controller) {
  const auto* entity = simulation.world().find<Entity>(controller);
  const detail::ClassEntry* type =
      entity == nullptr ? nullptr : inside(simulation).config().find_class(entity->type);
  return type != nullptr && type->player && type->player->source() != nullptr;
}

SeatActions actions(const Simulation& simulation, SeatId seat) {
  const detail::Engine& engine = inside(simulation);
  const detail::Seats& seats = engine.seat_input();
  return engine.caches_stale() || seat >= seats.actions().size() ? seats.resolve(seat)
                                                                 : seats.actions()[seat];
}

void sketch_into(const Simulation& simulation, Sketch* sketch) {
  inside(simulation).sketch_into(sketch);
}

void drop_caches(Simulation& simulation) { detail::engine_of(simulation).drop_caches(); }

std::vector<std::string_view> game_caches(const Simulation& simulation) {
  const std::vector<detail::CacheEntry>& caches = inside(simulation).config().registry().caches;
  std::vector<std::string_view> names;
  names.reserve(caches.size());
  for (const detail::CacheEntry& cache : caches) {
    names.emplace_back(cache.name);
  }
  return names;
}

void drop_game_cache(Simulation& simulation, std::size_t index) {
  detail::engine_of(simulation).game_caches().drop(index);
}

void validate_world(const Simulation& simulation) { inside(simulation).validate(); }

}  // namespace reprise::inspection
