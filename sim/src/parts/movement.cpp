#include "parts/movement.hpp"

#include <cstring>

namespace reprise::detail {
namespace {

/// From about so many characters, the broad phase no longer stays in the cache.
constexpr std::size_t crowd = 2000;

/// With one branch, and neither a copy nor a call.
bool same_tuning(const CharacterTuning& a, const CharacterTuning& b) {
  const auto word = [](const CharacterTuning& tuning, std::size_t at) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const char*>(&tuning) + at, sizeof bits);
    return bits;
  };
  std::uint64_t difference = 0;
  for (std::size_t at = 0; at < sizeof a; at += sizeof difference) {
    difference |= word(a, at) ^ word(b, at);
  }
  return difference == 0;
}

}  // namespace

Movement::Movement(Store& store, const Entities& entities, Space& space, EventLog& events,
                   int tick_rate)
    : entities_(entities),
      space_(space),
      events_(events),
      per_tick_(tick_rate),
      colliders_(store.rows<Collider>()),
      intents_(store.rows<MoveIntent>()),
      tunings_(store.rows<CharacterTuning>()),
      characters_(store.rows<Character>()),
      transforms_(store.rows<Transform>()) {
  obstacles_.reserve(store.entity_capacity());
}

// Flattened, because the mover is a dozen small functions and this is the hottest loop of a tick.
[[gnu::flatten]] void Movement::move_characters() {
  const std::span<const std::uint32_t> actors = characters_.keys();
  if (actors.empty()) {
    return;
  }
  // One character is mostly tuned as the one before it, and then has the same gait.
  const Tuned* tuned = nullptr;
  std::size_t changes = 0;
  const Entities& entities = entities_;
  BroadPhase& broad_phase = space_.broad_phase();
  const std::span<const std::uint32_t> slots = space_.slots();
  Character* const characters = characters_.edit_all().data();
  RowWalk<const Collider> collider(colliders_);
  RowWalk<const MoveIntent> intent(intents_);
  RowWalk<const CharacterTuning> tuning(tunings_);
  RowWalk<const Transform> transform(transforms_);

  for (std::size_t row = 0; row < actors.size(); ++row) {
    const ActorId actor{{actors[row]}};
    if (!entities.is_active(actor)) {
      continue;
    }
    if (!collider.seek(actor.value) || !intent.seek(actor.value) || !tuning.seek(actor.value) ||
        !transform.seek(actor.value)) {
      fail("a Character needs a Collider, a MoveIntent and a CharacterTuning: use make_character");
    }
    if (tuned == nullptr || !same_tuning(*tuning, tuned->tuning)) [[unlikely]] {
      // The tunings mostly come in the same order as on the last tick.
      std::optional<Tuned>& kept = gaits_[changes++ % gaits_.size()];
      if (!kept || !same_tuning(*tuning, kept->tuning)) {
        kept = {*tuning, Gait(*tuning, per_tick_)};
      }
      tuned = &*kept;
    }
    if (actors.size() >= crowd) {
      broad_phase.expect(slots.subspan(collider.row()));
    }
    Character& character = characters[row];
    const ActorId last_blocker = character.blocker;
    const std::uint32_t slot = slots[collider.row()];
    const BroadPhase::Proxy& own = broad_phase[slot];

    const Point from = to_place(transform->position);
    Stride stride(from, character, tuned->gait, *intent);
    obstacles_.clear();
    broad_phase.around(slot, stride.reach(), [&](const BroadPhase::Proxy& other) {
      if (response(own, other) == Response::block) {
        obstacles_.push_back(other.solid);
      }
    });
    const Point to = stride.take(obstacles_);
    Transform& moved = transforms_.edit_row(transform.row());
    moved.position = to_vector(to);
    moved.yaw = intent->yaw;
    moved.pitch = intent->pitch;
    broad_phase.shift(slot, {to[0] - from[0], to[1] - from[1], to[2] - from[2]});

    if (character.blocker != last_blocker && character.blocker) {
      events_.emit(Hit{actor, character.blocker});
    }
  }
}

}  // namespace reprise::detail
