#include "parts/space.hpp"

#include <utility>

namespace reprise::detail {
namespace {

[[gnu::noinline, gnu::flatten]] Bounds bounds_of_hull(const Meshes& meshes, ActorId actor,
                                                      const Transform& transform,
                                                      const Collider& collider) {
  return meshes.form_of(actor, collider)
      .bounds(Posture{transform, meshes.roll_of(actor)}.placement());
}

}  // namespace

Space::Space(Store& store, const Entities& entities, const Meshes& meshes)
    : entities_(entities),
      meshes_(meshes),
      transforms_(store.rows<Transform>()),
      colliders_(store.rows<Collider>()) {
  index_.slots.reserve(store.entity_capacity());
  old_slots_.reserve(store.entity_capacity());
}

void Space::place(ActorId actor) {
  const std::uint32_t row = colliders_.table().find(actor.value);
  if (row == Table::absent) {
    return;
  }
  auto& [owed, broad_phase, slots] = index();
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
  assert(index_.owed == Work::none);
  // A level's actor has its rows a moment before it is placed.
  if (const std::uint32_t row = colliders_.table().find(actor.value); row < index_.slots.size()) {
    index_.broad_phase.remove(std::exchange(index_.slots[row], no_slot));
  }
}

BroadPhase::Proxy Space::proxy_of(std::uint32_t collider_row) const {
  return proxy_at(collider_row, transforms_.at(colliders_.key(collider_row)));
}

BroadPhase::Proxy Space::proxy_at(std::uint32_t collider_row, const Transform& transform) const {
  const Collider& collider = colliders_[collider_row];
  const ActorId actor{{colliders_.key(collider_row)}};
  const bool is_hull = meshes_.is_hull(actor, collider);
  return {is_hull ? Solid{bounds_of_hull(meshes_, actor, transform, collider), 0, actor}
                  : solid_at(actor, transform.position, collider),
          collider.channel,
          collider.blocks,
          collider.overlaps,
          collider.reports_hits,
          is_hull};
}

const BroadPhase::Proxy* Space::proxy(ActorId actor) const {
  const auto& [owed, broad_phase, slots] = index();
  const std::uint32_t row = colliders_.table().find(actor.value);
  return row < slots.size() && slots[row] != no_slot ? &broad_phase[slots[row]] : nullptr;
}

[[gnu::flatten]] void Space::update_index() const {
  assert(entities_.destroyed().empty());
  auto& [owed, broad_phase, slots] = index_;
  if (std::exchange(owed, Work::none) == Work::rebuild || meshes_.forms_replaced()) {
    broad_phase.clear();
    slots.clear();
  }
  const std::uint32_t kept =
      std::min(replaced(colliders_).keys_from, static_cast<std::uint32_t>(slots.size()));
  refile_from(kept);
  replaced(colliders_).each_run(kept, [this](std::uint32_t first, std::uint32_t end) {
    for (std::uint32_t row = first; row < end; ++row) {
      index_.broad_phase.replace(index_.slots[row], proxy_of(row));
    }
  });
  RowWalk<const Collider> collider(colliders_);
  const auto& moved = replaced(transforms_);
  moved.each_run(transforms_.size(), [&](std::uint32_t first, std::uint32_t end) {
    for (std::uint32_t row = first; row < end; ++row) {
      if (collider.seek(transforms_.key(row)) && collider.row() < kept) {
        index_.broad_phase.replace(index_.slots[collider.row()],
                                   proxy_at(collider.row(), transforms_[row]));
      }
    }
  });
  if (const Column* rolls = meshes_.rolls()) {
    rolls->replaced.each_run(rolls->size(), [&](std::uint32_t first, std::uint32_t end) {
      for (const std::uint32_t actor : rolls->keys().first(end).subspan(first)) {
        if (collider.seek(actor) && collider.row() < kept &&
            !moved.holds(transforms_.table().find(actor))) {
          index_.broad_phase.replace(index_.slots[collider.row()], proxy_of(collider.row()));
        }
      }
    });
  }
}

/// An actor keeps its slot if it is still there. Those out of spawn order only take longer.
void Space::refile_from(std::uint32_t first_row) const {
  auto& [owed, broad_phase, slots] = index_;
  old_slots_.assign(slots.begin() + first_row, slots.end());
  slots.resize(first_row);
  auto old = old_slots_.begin();
  for (std::uint32_t row = first_row; row < colliders_.size(); ++row) {
    const BroadPhase::Proxy proxy = proxy_of(row);
    while (old != old_slots_.end() && broad_phase[*old].solid.actor < proxy.solid.actor) {
      broad_phase.remove(*old++);
    }
    if (old != old_slots_.end() && broad_phase[*old].solid.actor == proxy.solid.actor) {
      broad_phase.replace(*old, proxy);
      slots.push_back(*old++);
    } else {
      slots.push_back(broad_phase.insert(proxy));
    }
  }
  for (; old != old_slots_.end(); ++old) {
    broad_phase.remove(*old);
  }
}

void Space::check_caches(const Require& require, std::span<const std::uint32_t> actors) const {
  const auto& [owed, broad_phase, slots] = index();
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
