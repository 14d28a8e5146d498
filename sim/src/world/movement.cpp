// Runs the character mover over the world's columns.

#include <cstring>
#include <optional>

#include "collision/stride.hpp"
#include "world/engine.hpp"

namespace reprise {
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

void World::make_character(ActorId actor, const CharacterTuning& tuning) {
  const Transform& transform = get<Transform>(actor);
  set(actor, MoveIntent{{}, transform.yaw, transform.pitch});
  set<Character>(actor);
  set(actor, tuning);
  set(actor,
      Collider{
          Shape::capsule(tuning.radius, tuning.height), {0, tuning.height / 2, 0}, channel::pawn});
}

// Flattened, because the mover is a dozen small functions and this is the hottest loop of a tick.
[[gnu::flatten]] void move_characters(World& world) {
  using detail::RowWalk;
  detail::Engine& engine = detail::Engine::of(world);
  const std::span<const std::uint32_t> actors = engine.characters.table().keys();
  if (actors.empty()) {
    return;
  }
  const detail::PerTick per_tick(world.tick_rate());
  // One character is mostly tuned as the one before it, and then has the same gait.
  const CharacterTuning* last_tuning = nullptr;
  std::optional<detail::Gait> gait;
  std::vector<detail::Solid>& obstacles = engine.scratch_solids;
  detail::BroadPhase& broad_phase = engine.broad_phase;
  const std::span<const std::uint32_t> slots = engine.proxies;
  Character* const characters = &engine.characters.edit_row(0);
  RowWalk<const Collider> collider(engine.colliders);
  RowWalk<const MoveIntent> intent(engine.intents);
  RowWalk<const CharacterTuning> tuning(engine.tunings);
  RowWalk<Transform> transform(engine.transforms);

  for (std::size_t row = 0; row < actors.size(); ++row) {
    const ActorId actor{{actors[row]}};
    if (!engine.is_active(actor)) {
      continue;
    }
    if (!collider.seek(actor.value) || !intent.seek(actor.value) || !tuning.seek(actor.value) ||
        !transform.seek(actor.value)) {
      fail("a Character needs a Collider, a MoveIntent and a CharacterTuning: use make_character");
    }
    if (last_tuning == nullptr || !same_tuning(*tuning, *last_tuning)) [[unlikely]] {
      last_tuning = &*tuning;
      gait.emplace(*tuning, per_tick);
    }
    if (actors.size() >= crowd) {
      broad_phase.expect(slots.subspan(collider.row()));
    }
    Character& character = characters[row];
    const ActorId last_blocker = character.blocker;
    const std::uint32_t slot = slots[collider.row()];
    const detail::BroadPhase::Proxy& own = broad_phase[slot];

    const detail::Point from = detail::to_place(transform->position);
    detail::Stride stride(from, character, *gait, *intent);
    obstacles.clear();
    broad_phase.around(slot, stride.reach(), [&](const detail::BroadPhase::Proxy& other) {
      if (response(own, other) == Response::block) {
        obstacles.push_back(other.solid);
      }
    });
    const detail::Point to = stride.take(obstacles);
    transform->position = detail::to_vector(to);
    transform->yaw = intent->yaw;
    transform->pitch = intent->pitch;
    broad_phase.shift(slot, {to[0] - from[0], to[1] - from[1], to[2] - from[2]});

    if (character.blocker != last_blocker && character.blocker) {
      world.emit(Hit{actor, character.blocker});
    }
  }
}

}  // namespace reprise
