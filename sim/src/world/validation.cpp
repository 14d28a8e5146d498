// What must hold between ticks. A keyframe is held to the part that concerns the state.

#include "game/conditions.hpp"
#include "world/engine.hpp"

namespace reprise::detail {
namespace {

constexpr Require world_invariant{fail, "the world is broken: "};

}  // namespace

// Each check may take for granted what those before it have shown. None reads a cache.
void Engine::check_state(const Require& require) const {
  store_.check_state(require);
  levels_.check_state(require);
  meshes_.check_state(require);
  timers_.check_state(require);
  seats_.check_state(require);
  entities_.check_state(require);
  rules_->check_state(require);
  if (dynamics_) {
    dynamics_->check_state(require);
  }
}

// Game code can break these and play on under rules 1, so they are no invariant of a tick.
void Engine::check_links(const Require& require) const {
  controllers_.check_state(require);
  possessions_.check_state(require);
}

void Engine::check_caches(const Require& require) const {
  timers_.check_caches(require);
  seats_.check_caches(require);
  entities_.check_caches(require);
  space_.check_caches(require, table<Collider>().keys());
  actors_.check_caches(require);
  rules_->check_caches(require);
  controllers_.check_caches(require);
}

void Engine::validate() const {
  check_state(world_invariant);
  if (!caches_stale_) {
    check_caches(world_invariant);
  }
}

void Engine::require_invariants() const {
  if (const std::optional<std::string> problem = broken_invariant(config_.game(), *this)) {
    fail(*problem);
  }
}

// On most ticks no row comes or goes and no link is written, so only what moved can have gone
// wrong. That keeps a debug build's tick near its own cost, however much scenery there is.
void Engine::validate_changes() {
  const std::uint64_t revision = store_.key_revision() + table<Controller>().revision() +
                                 table<Possession>().revision() + table<PlayerState>().revision() +
                                 table<Collider>().revision() + table<MatchState>().revision();
  if (revision != validated_revision_) {
    validate();
    validated_revision_ = revision;
  } else {
    timers_.check_caches(world_invariant);
    space_.check_caches(world_invariant, movement_.characters());
  }
}

}  // namespace reprise::detail
