#include "parts/history.hpp"

#include "collision/solid.hpp"
#include "platform/compiler.hpp"

namespace reprise::detail {
namespace {

std::size_t ring_index(Tick sample) { return 3 * std::size_t{sample % PositionHistory::samples}; }

}  // namespace

History::History(Store& store, const Entities& entities, int tick_rate)
    : entities_(entities),
      clock_(store.rows<Clock>()),
      transforms_(store.rows<Transform>()),
      colliders_(store.rows<Collider>()),
      histories_(store.rows<PositionHistory>()),
      longest_rewind_(longest_rewind(tick_rate)),
      stride_(static_cast<Tick>((tick_rate + 59) / 60)) {}

void History::record() {
  if (now() % stride_ != 0 || histories_.size() == 0) {
    return;
  }
  const std::size_t newest = ring_index(now() / stride_);
  const std::span<const std::uint32_t> actors = histories_.keys();
  PositionHistory* const rows = histories_.edit_all().data();
  RowWalk<const Transform> transform(transforms_);
  // A small table stays in the cache.
  constexpr std::size_t lead = 12;
  const std::size_t rows_to_prefetch = actors.size() > 8 * lead ? actors.size() - lead : 0;
  for (std::size_t row = 0; row < actors.size(); ++row) {
    if (row < rows_to_prefetch) {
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

Vec3 History::position(ActorId actor, const PositionHistory& history, Fixed rewind) const {
  const Vec3 present = transforms_.at(actor.value).position;
  const Fixed back = min(clamp(rewind, 0, longest_rewind_), now());
  if (!history.filled || back == 0) {
    return present;
  }
  const auto sampled = [&](Tick tick) {
    const std::size_t at = ring_index(tick / stride_);
    return to_vector({history.ring[at], history.ring[at + 1], history.ring[at + 2]});
  };
  const auto whole = static_cast<Tick>(now() + (-back).floor());
  const Tick before = whole - (whole % stride_);
  const Tick after = std::min(before + stride_, now());
  return lerp(sampled(before), after == now() ? present : sampled(after),
              (Fixed(now() - before) - back) / (after - before));
}

}  // namespace reprise::detail
