#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reprise/input/record.hpp"
#include "reprise/setup.hpp"
#include "reprise/state/image.hpp"

namespace reprise {

class Game;
class Simulation;
class World;
namespace detail {
class Engine;
/// Its caches may be stale.
Engine& engine_of(Simulation& simulation);
}  // namespace detail

/// The engine's newest rules, raised when the same input would give another state. Every older
/// version can still be played: see `MatchSetup::engine_rules`.
inline constexpr std::uint32_t engine_rules_version = 2;

/// One player's line in the result.
struct Standing {
  std::uint32_t index = 0;
  std::optional<SeatId> seat;  ///< none for an AI player
  std::string name;
  std::int32_t score = 0;
  bool won = false;
  bool forfeited = false;

  friend bool operator==(const Standing&, const Standing&) = default;
};

/// How a match stands, or how it ended.
struct MatchResult {
  bool finished = false;            ///< whether the mode ended the match
  std::vector<Standing> standings;  ///< winners first, forfeits last, then by score, then by index

  friend bool operator==(const MatchResult&, const MatchResult&) = default;
};

/// An event of the last tick, as observers see it.
struct EventView {
  std::size_t type = 0;  ///< an index into `Description::events`
  std::span<const std::byte> packed;
};

/// A copy of the state for this process alone. Saving into one again reuses its memory, and copies
/// only what has changed.
class Snapshot {
 public:
  /// In bytes.
  std::size_t size() const { return size_; }

 private:
  friend class Simulation;
  std::vector<std::uint64_t> words_;
  std::size_t size_ = 0;
};

/// One match. `step` is the only way forward, in live play and on replay alike.
/// Use it from one thread at a time, even to read. The game must outlive it.
class Simulation {
 public:
  /// Opens the first level. Rejects a wrong setting, level or rules version.
  Simulation(const Game& game, const MatchSetup& setup);
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Plays one tick. If game code throws, the state is of no use until a `restore` or `load`.
  void step(const TickRecord& record);

  /// How many ticks have been played, which is also the number of the next.
  Tick ticks() const;
  /// Whether the mode has finished the match.
  bool over() const;
  MatchResult result() const;
  /// The setting `seats`.
  int seat_count() const;
  bool seat_taken(SeatId seat) const;

  const Game& game() const;
  /// As given, but with both rules versions and every setting spelled out.
  const MatchSetup& setup() const;
  const World& world() const;

  /// What happened during the last step, in order.
  std::span<const EventView> events() const;

  /// How to read `events` and `image`.
  const Description& description() const;

  /// The state hash, as replays record it. Tables that have not changed cost nothing.
  std::uint64_t hash() const;

  /// The fast way to keep the state, as for rollback.
  void save(Snapshot& snapshot) const;
  /// Takes a snapshot of this match, or of one with the same game and setup. Fails for any other.
  void restore(const Snapshot& snapshot);

  /// The portable way, as for a file.
  StateImage image() const;
  /// Takes an image made under an identical description. Rejects one that no match could reach.
  void load(const StateImage& image);

 private:
  friend class TestMatch;
  friend detail::Engine& detail::engine_of(Simulation& simulation);
  std::unique_ptr<World> world_;
};

}  // namespace reprise
