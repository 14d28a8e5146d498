// All that only engine rules 1 do. They are released, so nothing here may change, faults included:
// a pawn misses a press that follows a release within one tick, indexes are dealt again on each
// level, and game code can overwrite them. Their mover is `Stride`, and what is moved affects
// nothing.

#include <algorithm>
#include <vector>

#include "rules/versions.hpp"

namespace reprise::detail {
namespace {

class Rules1 final : public Rules {
 public:
  explicit Rules1(const RulesContext& context)
      : world_(context.world),
        movement_(context.movement),
        states_(context.store.rows<PlayerState>()),
        taken_(context.store.entity_capacity() + std::size_t{1}) {}

  [[gnu::flatten]] void tick_controllers(Controllers& controllers) override {
    controllers.tick(*this);
  }
  void tick(const Driver& driver, const SeatActions& seat, Steer& steer) {
    Input input(seat);
    if (driver.source != nullptr) {
      driver.source->update(world_, driver.id, input, steer);
    } else {
      driver.steering->steer(input, steer.aim, steer.intent);
    }
    driver.tick(world_, input);
  }
  void tick_idle(const Driver& driver, const SeatActions& /*seat*/, const SeatActions& at_rest) {
    Input input(at_rest);
    driver.tick(world_, input);
  }

  void move_characters() override { movement_.stride_all(); }
  void actor_moved(ActorId /*actor*/, const Posture& /*before*/, bool /*teleported*/) override {}
  void collider_changed(ActorId /*actor*/, const Collider& /*before*/) override {}

  std::uint32_t player_added(ControllerId /*player*/, std::string_view /*asked_name*/) override {
    while (lowest_maybe_free_ + 1 < taken_.size() && taken_[lowest_maybe_free_]) {
      ++lowest_maybe_free_;
    }
    taken_[lowest_maybe_free_] = true;
    return lowest_maybe_free_;
  }
  void player_removed(ControllerId player) override {
    const std::uint32_t index = states_.at(player.value).index;
    mark(index, false);
    lowest_maybe_free_ = std::min(lowest_maybe_free_, index);
  }
  void seat_left(SeatId /*seat*/) override {}
  void level_closed() override {}

  Controller to_store(ControllerId /*controller*/, const Controller& value) override {
    return value;
  }
  PlayerState to_store(ControllerId /*controller*/, const PlayerState& value) override {
    return value;
  }
  void close_tick() override {}

  void rebuild_caches() override {
    taken_.assign(taken_.size(), false);
    lowest_maybe_free_ = 0;
    for (const PlayerState& player : states_.all()) {
      mark(player.index, true);
    }
  }
  // With indexes that anyone may write, there is nothing to hold them to.
  void check_state(const Require& /*require*/) const override {}
  void check_caches(const Require& /*require*/) const override {}

 private:
  void mark(std::uint32_t index, bool taken) {
    if (index < taken_.size()) {
      taken_[index] = taken;
    }
  }

  World& world_;
  Movement& movement_;
  const Rows<PlayerState> states_;
  std::vector<bool> taken_;  ///< by index
  std::uint32_t lowest_maybe_free_ = 0;
};

}  // namespace

constinit const RulesVersion rules1{
    [](const MatchConfig& /*config*/) { return std::vector<TableSpec>(); },
    [](const RulesContext& context) -> std::unique_ptr<Rules> {
      return std::make_unique<Rules1>(context);
    }};

}  // namespace reprise::detail
