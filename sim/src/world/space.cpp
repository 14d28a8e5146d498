// Keeps the broad phase in step with the actors' places, and remembers where they have been.

#include "world/engine.hpp"

namespace reprise {
namespace detail {
namespace {

/// Ticks between samples: the ring spans the longest rewind at any tick rate.
Tick sample_stride(int tick_rate) { return static_cast<Tick>((tick_rate + 59) / 60); }

std::size_t ring_index(Tick sample) { return 3 * std::size_t{sample % PositionHistory::samples}; }

}  // namespace

void Engine::place(ActorId actor) {
  const std::uint32_t row = colliders.table().find(actor.value);
  if (row == Table::absent) {
    return;
  }
  if (row == proxies.size()) {
    proxies.push_back(no_proxy);
  }
  if (is_doomed(actor)) {
    return;
  }
  const Collider& collider = colliders[row];
  const BroadPhase::Proxy proxy{solid_at(actor, transforms.at(actor.value).position, collider),
                                collider.channel, collider.blocks, collider.overlaps,
                                collider.reports_hits};
  if (proxies[row] == no_proxy) {
    proxies[row] = broad_phase.insert(proxy);
  } else {
    broad_phase.replace(proxies[row], proxy);
  }
}

void Engine::unplace(ActorId actor) {
  if (const std::uint32_t row = colliders.table().find(actor.value); row != Table::absent) {
    broad_phase.remove(std::exchange(proxies[row], no_proxy));
  }
}

void Engine::record_positions() {
  const Tick stride = sample_stride(tick_rate());
  if (now() % stride != 0 || histories.size() == 0) {
    return;
  }
  const std::size_t newest = ring_index(now() / stride);
  const std::span<const std::uint32_t> actors = histories.table().keys();
  PositionHistory* const rows = &histories.edit_row(0);
  RowWalk<const Transform> transform(transforms);
  for (std::size_t row = 0; row < actors.size(); ++row) {
    constexpr std::size_t lead = 12;
    if (row + lead < actors.size()) {
      prefetch(rows[row + lead].ring[newest]);
      prefetch(rows[row + lead].filled);
    }
    if (!transform.seek(actors[row])) {
      continue;
    }
    const Point position = to_place(transform->position);
    PositionHistory& history = rows[row];
    const auto store = [&](std::size_t at) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        history.ring[at + axis] = static_cast<std::int32_t>(position[axis]);
      }
    };
    store(newest);
    // A newcomer counts as having stood here all along.
    if (!history.filled) {
      history.filled = true;
      for (Tick sample = 0; sample < PositionHistory::samples; ++sample) {
        store(ring_index(sample));
      }
    }
  }
}

Vec3 Engine::past_position(ActorId actor, const PositionHistory& history, Fixed rewind) const {
  const Vec3 present = transforms.at(actor.value).position;
  const Fixed back = min(clamp(rewind, 0, longest_rewind()), now());
  if (!history.filled || back == 0) {
    return present;
  }
  const Tick stride = sample_stride(tick_rate());
  const auto sampled = [&](Tick tick) {
    const std::size_t at = ring_index(tick / stride);
    return to_vector({history.ring[at], history.ring[at + 1], history.ring[at + 2]});
  };
  const auto whole = static_cast<Tick>(now() + (-back).floor());
  const Tick before = whole - (whole % stride);
  const Tick after = std::min(before + stride, now());
  return lerp(sampled(before), after == now() ? present : sampled(after),
              (Fixed(now() - before) - back) / (after - before));
}

}  // namespace detail

void World::placed(ActorId actor) {
  if (const auto* collider = find<Collider>(actor)) {
    const auto& [core, radius] = collider->shape;
    if (min(min(core.x, core.y), min(core.z, radius)) < 0 || radius > max_radius ||
        max(max(core.x, core.y), core.z) > world_extent) {
      fail("a collider's half extents are from 0 to " + to_string(world_extent) +
           " m, and its radius from 0 to " + to_string(max_radius) + " m");
    }
    engine().place(actor);
  }
}

void World::move(ActorId actor, Vec3 position) {
  Transform transform = get<Transform>(actor);
  transform.position = position;
  set(actor, transform);
}

}  // namespace reprise
