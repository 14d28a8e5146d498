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

[[gnu::noinline]] void place_turned(Space& space, ActorId actor) { space.place(actor); }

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
      slope_limits_(store.find(row_type<SlopeLimit>)),
      characters_(store.rows<Character>()),
      transforms_(store.rows<Transform>()) {
  obstacles_.solids.reserve(store.entity_capacity());
}

template <class Move>
void Movement::move_each(Move move) {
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
        const Gait gait(*tuning, per_tick_);
        kept = {*tuning, gait, Figure(gait, SlopeLimit{}.steepest)};
      }
      tuned = &*kept;
    }
    if (actors.size() >= crowd) {
      broad_phase.expect(slots.subspan(collider.row()));
    }
    Character& character = characters[row];
    const ActorId last_blocker = character.blocker;
    const std::uint32_t slot = slots[collider.row()];
    const Point from = to_place(transform->position);
    const Point to = move(Turn{slot, from, character, *tuned, *intent});
    Transform& moved = transforms_.edit_row(transform.row());
    moved.position = to_vector(to);
    moved.yaw = intent->yaw;
    moved.pitch = intent->pitch;
    if (broad_phase[slot].is_hull) [[unlikely]] {
      place_turned(space_, actor);
    } else {
      broad_phase.shift(slot, {to[0] - from[0], to[1] - from[1], to[2] - from[2]});
    }

    if (character.blocker != last_blocker && character.blocker) {
      events_.emit(Hit{actor, character.blocker});
    }
  }
}

// These are flattened, because a mover is a dozen small functions, and the hottest loop of a tick.
[[gnu::flatten]] void Movement::stride_all() {
  BroadPhase& broad_phase = space_.broad_phase();
  move_each([&](const Turn& turn) {
    const BroadPhase::Proxy& own = broad_phase[turn.slot];
    Stride stride(turn.feet, turn.character, turn.tuned.gait, turn.intent);
    obstacles_.clear();
    broad_phase.around(turn.slot, stride.reach(), [&](const BroadPhase::Proxy& other) {
      if (response(own, other) == Response::block) {
        obstacles_.solids.push_back(other.solid);
      }
    });
    return stride.take(obstacles_.solids);
  });
}

[[gnu::flatten]] void Movement::walk_all() {
  BroadPhase& broad_phase = space_.broad_phase();
  const bool has_map = space_.meshes().map() != nullptr;
  std::optional<Figure> limited;
  move_each([&](const Turn& turn) {
    const BroadPhase::Proxy& own = broad_phase[turn.slot];
    const SlopeLimit* limit = find_in<SlopeLimit>(slope_limits_, own.solid.actor);
    const Figure& figure =
        limit == nullptr ? turn.tuned.figure : limited.emplace(turn.tuned.gait, limit->steepest);
    Walk walk(figure, turn.feet, steer_character(turn.character, turn.tuned.gait, turn.intent),
              turn.character);
    const Nearby nearby(space_, characters_, own);
    obstacles_.clear();
    broad_phase.around(turn.slot, walk.reach(), [&](const BroadPhase::Proxy& other) {
      if (nearby.is_blocked_by(other)) {
        nearby.add(other, walk, obstacles_);
      }
    });
    if (has_map) {
      nearby.add_map(walk.facet_reach(), obstacles_);
    }
    return nearby.finish(walk, obstacles_, turn.intent);
  });
}

void Movement::walk_one(ActorId actor, Vec3& feet, Character& character,
                        const CharacterTuning& tuning, const MoveIntent& intent) const {
  const BroadPhase::Proxy* own = space_.proxy(actor);
  if (own == nullptr) {
    fail("step_character needs a living actor with a Collider, whose channels say what blocks it");
  }
  const Gait gait(tuning, per_tick_);
  const Figure figure = figure_of(actor, gait);
  Walk walk(figure, to_place(feet), steer_character(character, gait, intent), character);
  const Nearby nearby(space_, characters_, *own);
  auto& found = per_thread<Obstacles>();
  nearby.gather(walk.reach(), walk.facet_reach(), found);
  feet = to_vector(nearby.finish(walk, found, intent));
}

Figure Movement::figure_of(ActorId actor, const Gait& gait) const {
  const SlopeLimit* limit = find_in<SlopeLimit>(slope_limits_, actor);
  return {gait, (limit == nullptr ? SlopeLimit{} : *limit).steepest};
}

}  // namespace reprise::detail
