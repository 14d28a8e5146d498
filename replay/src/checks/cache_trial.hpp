#pragma once

#include "checks/verify.hpp"
#include "reprise/math/random.hpp"

namespace reprise {

/// Shows whether a game's own caches change its match. The match under check starts each tick with
/// none. A twin keeps them as a live match does, but for seeded random moments, and must agree.
/// For a game with no cache it does nothing.
class CacheTrial {
 public:
  /// The match must be at tick 0, and outlive this.
  explicit CacheTrial(Simulation& match);

  /// Call it once the match has played `record`. Gives a verdict only if the twin disagrees.
  std::optional<Verdict> follow(const TickRecord& record);

 private:
  void drop_all(Simulation& simulation) const;
  /// The caches of which dropping one alone makes the twin agree. All of them, if there is none.
  std::vector<std::string_view> suspects() const;

  Simulation* match_;
  std::vector<std::string_view> names_;
  std::optional<Simulation> twin_;
  Random moments_;
  /// The twin's life since it last lost its caches: the state then, unless that was the start.
  std::optional<Snapshot> last_drop_;
  std::vector<TickRecord> records_;
};

/// "the likely cause is the cache 'paths': ...", with what to do about it.
std::string blame_caches(std::span<const std::string_view> names);

}  // namespace reprise
