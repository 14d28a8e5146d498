#include "parts/space.hpp"

#include <utility>

namespace reprise::detail {

Space::Space(Store& store, const Entities& entities)
    : entities_(entities),
      transforms_(store.rows<Transform>()),
      colliders_(store.rows<Collider>()) {
  index_.slots.reserve(store.entity_capacity());
}

void Space::place(ActorId actor) {
  const std::uint32_t row = colliders_.table().find(actor.value);
  if (row == Table::absent) {
    return;
  }
  auto& [stale, broad_phase, slots] = index();
  assert(row <= slots.size());
  if (row == slots.size()) {
    slots.push_back(no_slot);
  }
  if (entities_.is_destroyed(actor)) {
    return;
  }
  if (slots[row] == no_slot) {
    slots[row] = broad_phase.insert(proxy_of(row));
  } else {
    broad_phase.replace(slots[row], proxy_of(row));
  }
}

void Space::unplace(ActorId actor) {
  assert(!index_.stale);
  // A level's actor has its rows a moment before it is placed.
  if (const std::uint32_t row = colliders_.table().find(actor.value); row < index_.slots.size()) {
    index_.broad_phase.remove(std::exchange(index_.slots[row], no_slot));
  }
}

BroadPhase::Proxy Space::proxy_of(std::uint32_t collider_row) const {
  const ActorId actor{{colliders_.key(collider_row)}};
  const Collider& collider = colliders_[collider_row];
  return {solid_at(actor, transforms_.at(actor.value).position, collider), collider.channel,
          collider.blocks, collider.overlaps, collider.reports_hits};
}

void Space::rebuild_index() const {
  assert(entities_.destroyed().empty());
  index_.stale = false;
  index_.broad_phase.clear();
  index_.slots.clear();
  for (std::uint32_t row = 0; row < colliders_.size(); ++row) {
    index_.slots.push_back(index_.broad_phase.insert(proxy_of(row)));
  }
}

void Space::check_caches(const Require& require, std::span<const std::uint32_t> actors) const {
  const auto& [stale, broad_phase, slots] = index();
  require(slots.size() == colliders_.size(), "a collider is not in the broad phase");
  for (const std::uint32_t actor : actors) {
    const std::uint32_t row = colliders_.table().find(actor);
    if (row != Table::absent && !entities_.is_destroyed({actor})) {
      require(slots[row] != no_slot && broad_phase[slots[row]] == proxy_of(row),
              "the broad phase does not have an actor as the state does");
    }
  }
}

}  // namespace reprise::detail
