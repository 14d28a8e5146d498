#pragma once

#include <optional>
#include <vector>

#include "parts/actors.hpp"

namespace reprise::detail {

/// The levels that a match can play, which of them is open, and the phase that it is in.
class Levels {
 public:
  /// Rejects a wrong level file.
  Levels(World& world, Store& store, const MatchConfig& config, const Layout& layout,
         Entities& entities, Space& space, Meshes& meshes, Actors& actors, EventLog& events);

  const MatchState& state() const { return match_[0]; }
  std::string_view open_name() const { return find(state().level)->name; }
  void set_phase(Phase phase);
  void set_deadline(Tick tick) { match_.edit_row(0).deadline = tick; }

  // A request never outlasts its tick, so it is not state.
  void request(std::string_view name);
  void request_next();
  std::optional<std::size_t> requested() const { return requested_; }
  void forget_request() { requested_.reset(); }

  /// Spawns a level's actors into an empty world, and has them begin play. The first level is 0.
  void build(std::size_t level);

  std::uint64_t fingerprint() const;
  void check_state(const Require& require) const;

 private:
  struct Entry {
    std::string name;
    const LevelPlan* plan = nullptr;
    std::function<void(World&)> build{};  ///< if it has no plan
    Name id{name};
  };

  const Entry* find(Name level) const;
  void build_planned(const LevelPlan& plan);

  World& world_;
  Store& store_;
  const MatchConfig& config_;
  Entities& entities_;
  Space& space_;
  Meshes& meshes_;
  Actors& actors_;
  EventLog& events_;
  const Rows<Clock> clock_;
  Rows<MatchState> match_;
  std::vector<LevelPlan> file_plans_;
  /// Level files first, then the game's own levels. A match cycles through the first `rotation_`.
  std::vector<Entry> levels_;
  std::size_t rotation_ = 0;
  std::optional<std::size_t> requested_;
};

}  // namespace reprise::detail
