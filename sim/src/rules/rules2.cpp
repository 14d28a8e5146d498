// Engine rules 2, the newest.

#include "rules/motion.hpp"
#include "rules/player_input.hpp"
#include "rules/roster.hpp"
#include "rules/versions.hpp"

namespace reprise::detail {
namespace {

class Rules2 final : public Rules {
 public:
  explicit Rules2(const RulesContext& context)
      : config_(context.config),
        possessions_(context.possessions),
        controllers_(context.store.rows<Controller>()),
        states_(context.store.rows<PlayerState>()),
        input_(context.world, context.store, context.entities, context.config.game().bindings),
        roster_(context.store),
        movement_(context.movement),
        motion_(context) {}

  [[gnu::flatten]] void tick_controllers(Controllers& controllers) override {
    controllers.tick(input_);
  }

  void move_characters() override { movement_.walk_all(); }
  void actor_moved(ActorId actor, const Posture& before, bool teleported) override {
    motion_.actor_moved(actor, before, teleported);
  }
  void collider_changed(ActorId actor, const Collider& before) override {
    motion_.collider_changed(actor, before);
  }

  std::uint32_t player_added(ControllerId player, std::string_view asked_name) override {
    return roster_.enter(player, controllers_.at(player.value).seat, asked_name);
  }
  void player_removed(ControllerId player) override { roster_.remove(player); }
  void seat_left(SeatId seat) override { roster_.remove_waiting(seat); }
  void level_closed() override { roster_.hold_places(); }

  Controller to_store(ControllerId controller, const Controller& value) override {
    Controller kept = controllers_.at(controller.value);
    kept.accepts_input = value.accepts_input;
    if (kept.seat != no_seat && value.seat < config_.seat_count()) {
      kept.seat = value.seat;
    }
    return kept;
  }
  PlayerState to_store(ControllerId controller, const PlayerState& value) override {
    PlayerState kept = value;
    const PlayerState* old = states_.find(controller.value);
    if (old == nullptr) {
      kept.index = player_added(controller, {});
      return kept;
    }
    kept.index = roster_.index_of(controller);
    kept.forfeited |= old->forfeited;
    kept.name = value.name.view().empty() ? old->name : value.name;
    return kept;
  }
  void close_tick() override {
    motion_.close_tick();
    roster_.restore_indexes();
    if (std::exchange(checked_controllers_, controllers_.table().revision()) !=
        controllers_.table().revision()) {
      possessions_.check_state(
          {fail, "a Controller's `pawn` was overwritten, and not changed with World::possess: "});
    }
  }

  void rebuild_caches() override {
    motion_.close_tick();
    roster_.rebuild_caches();
  }
  void check_state(const Require& require) const override { roster_.check_state(require); }
  void check_caches(const Require& require) const override { roster_.check_caches(require); }

 private:
  const MatchConfig& config_;
  const Possessions& possessions_;
  const Rows<Controller> controllers_;
  const Rows<PlayerState> states_;
  PlayerInput input_;
  Roster roster_;
  Movement& movement_;
  Motion motion_;
  std::uint64_t checked_controllers_ = 0;  ///< the revision whose links were last found whole
};

std::vector<TableSpec> rules2_tables(const MatchConfig& config) {
  GeometryNeeds needs = config.file_needs();
  for (const LevelEntry& level : config.registry().levels) {
    needs |= level.data ? geometry_needs(*level.data) : 0;
  }
  std::vector<TableSpec> tables = geometry_tables(config.registry(), needs);
  tables.push_back({&row_type<RosterEntry>, Scope::pair, Lifetime::match});
  // Like `PositionHistory`, it holds only what earlier hashes have covered.
  tables.push_back({&row_type<Alteration>, Scope::pair, Lifetime::level});
  tables.back().hashed = false;
  const Bindings& bindings = config.game().bindings;
  if (!bindings.actions().empty()) {
    tables.push_back({&row_type<SwallowedActions>});
  }
  if (StandardButtons(bindings).all_actions() != 0) {
    tables.push_back({&row_type<PressQueue>});
  }
  return tables;
}

}  // namespace

constinit const RulesVersion rules2{rules2_tables,
                                    [](const RulesContext& context) -> std::unique_ptr<Rules> {
                                      return std::make_unique<Rules2>(context);
                                    }};

}  // namespace reprise::detail
