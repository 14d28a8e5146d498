#include "brains/chase.hpp"

#include <algorithm>

#include "brains/action_key.hpp"
#include "replica/replica_tables.hpp"
#include "reprise/map.hpp"
#include "reprise/math/random.hpp"

namespace reprise {
namespace {

constexpr Vec3 eye_height{0, 1.65_fx, 0};
constexpr Vec3 knee_height{0, 0.8_fx, 0};

class Hunter : public Brain {
 public:
  explicit Hunter(const BrainContext& context)
      : seat_(context.seat),
        second_(static_cast<Tick>(context.tick_rate)),
        random_(context.seed),
        forward_(context.bindings, "move-up"),
        left_(context.bindings, "move-left"),
        right_(context.bindings, "move-right"),
        sprint_(context.bindings, "sprint"),
        jump_(context.bindings, "jump"),
        fire_(context.bindings, "fire") {}

  void decide(const Observation& observation, Decision& decision) override {
    const Plan plan = make_plan(observation);
    if (plan.aim) {
      decision.events.push_back(InputEvent::aim(plan.aim->yaw, plan.aim->pitch));
    }
    forward_.hold(plan.advance, decision);
    sprint_.hold(plan.advance && !plan.fire, decision);
    left_.hold(plan.fire && to_left_, decision);
    right_.hold(plan.fire && !to_left_, decision);
    jump_.hold(plan.jump, decision);
    fire_.hold(plan.fire, decision);
  }

 private:
  struct Plan {
    std::optional<ControlRotation> aim;
    bool advance = false;
    bool jump = false;
    bool fire = false;
  };
  struct Prey {
    ActorId pawn;
    Vec3 centre;
    bool in_sight = false;
  };
  /// How things stood in one snapshot.
  struct Sighting {
    Tick tick = 0;
    ActorId own_pawn;
    ActorId prey;
    Vec3 offset;  ///< from our eye to the prey
    Vec3 drift;   ///< how that changes in a tick
  };

  Plan make_plan(const Observation& observation) {
    const Replica& state = observation.state;
    const std::vector<PlayerView> players = state.players();
    const auto self = std::ranges::find(players, std::optional(seat_), &PlayerView::seat);
    if (self == players.end() || !self->transform) {
      return {};
    }
    const Vec3 feet = self->transform->position;
    find_walls(state);
    const std::optional<Prey> prey = pick_prey(state, players, feet + eye_height);
    if (!prey) {
      return {};
    }
    const Tick now = observation.tick;
    if (now >= side_until_) {
      to_left_ = random_.chance(0.5_fx);
      side_until_ = now + second_ + random_.below(second_);
    }
    const Vec3 offset =
        lead(observation, {state.tick(), self->pawn, prey->pawn, prey->centre - feet - eye_height});
    if (prey->in_sight && fire_.exists()) {
      return {.aim = ControlRotation{yaw_of(offset), pitch_of(offset)},
              .advance = length(offset) > 10,
              .fire = true};
    }
    notice_if_stuck(feet, now);
    const bool escaping = now < escape_until_;
    const Angle yaw =
        escaping ? escape_yaw_ : clear_heading(feet, next_leg(feet, offset + eye_height));
    return {.aim = ControlRotation{yaw, {}}, .advance = true, .jump = escaping};
  }

  void find_walls(const Replica& state) {
    walls_.clear();
    hulls_.clear();
    state_ = &state;
    state.each<Collider>([&](EntityId entity, const Collider& collider) {
      if ((collider.channel & channel::scenery) != 0 && collider.blocks != channel::none) {
        const Transform place = state.find<Transform>(entity).value_or(Transform{});
        if (ReplicaForm(state, entity, collider).turns()) {
          hulls_.emplace_back(ActorId{entity}, place);
        } else {
          walls_.push_back({{entity}, place.position + collider.offset, collider.shape});
        }
      }
    });
  }

  bool is_clear(const Ray& ray, Fixed radius) const {
    return std::ranges::none_of(
               walls_, [&](const Body& wall) { return cast(ray, radius, wall).has_value(); }) &&
           std::ranges::none_of(hulls_, [&](const auto& hull) {
             return state_->cast(ray, radius, hull.first, hull.second).has_value();
           });
  }

  bool is_in_sight(const Ray& ray) const {
    return is_clear(ray, 0) && (state_->map() == nullptr || !state_->map()->cast(ray));
  }

  /// Along the ground, towards what lies at `offset`: by the map's route, if there is one.
  Vec3 next_leg(Vec3 feet, Vec3 offset) const {
    const Map* map = state_->map();
    const Route route =
        map == nullptr ? Route{} : map->route(feet, feet + offset, route_work_per_tick);
    for (std::size_t corner = 1; corner < route.points.size(); ++corner) {
      if (const Vec3 leg = flat(route.points[corner] - feet); length(leg) > 0.5_fx) {
        return leg;
      }
    }
    return flat(offset);
  }

  /// The first in sight among the nearest few, or else the nearest.
  std::optional<Prey> pick_prey(const Replica& state, const std::vector<PlayerView>& players,
                                Vec3 eye) {
    constexpr std::size_t most_looked_at = 4;
    rivals_.clear();
    for (const PlayerView& player : players) {
      if (player.seat != seat_ && player.transform) {
        const Vec3 middle = state.find<Collider>(player.pawn).value_or(Collider{}).offset;
        rivals_.push_back({player.pawn, player.transform->position + middle});
      }
    }
    std::ranges::sort(rivals_, {}, [eye](const Prey& rival) {
      return std::pair(length_squared(rival.centre - eye), rival.pawn.value);
    });
    rivals_.resize(std::min(rivals_.size(), most_looked_at));
    for (const Prey& rival : rivals_) {
      const Vec3 line = rival.centre - eye;
      if (length(line) > 0 && is_in_sight({eye, normalized(line), length(line)})) {
        return Prey{rival.pawn, rival.centre, true};
      }
    }
    return rivals_.empty() ? std::nullopt : std::optional(rivals_.front());
  }

  /// Where the prey will be from us on the tick decided for, if both keep going as they are.
  Vec3 lead(const Observation& observation, Sighting sighting) {
    if (sighting.own_pawn == last_.own_pawn && sighting.prey == last_.prey) {
      sighting.drift = sighting.tick > last_.tick
                           ? (sighting.offset - last_.offset) / (sighting.tick - last_.tick)
                           : last_.drift;
    }
    last_ = sighting;
    const Tick ahead = observation.tick - std::min(sighting.tick, observation.tick);
    return sighting.offset + (sighting.drift * std::min(ahead, second_ / 2));
  }

  /// The heading nearest to `goal`, on the side that we favour for now, with room to walk.
  Angle clear_heading(Vec3 feet, Vec3 goal) const {
    constexpr int turns_tried = 7;
    const Fixed reach = min(length(goal), 2.5_fx);
    Angle yaw = yaw_of(goal);
    for (int turn = 0;
         turn < turns_tried && !is_clear({feet + knee_height, forward(yaw), reach}, 0.35_fx);
         ++turn) {
      yaw += to_left_ ? 25_deg : -25_deg;
    }
    return yaw;
  }

  void notice_if_stuck(Vec3 feet, Tick now) {
    if (now < checked_at_ + second_) {
      return;
    }
    if (distance(feet, checked_place_) < 1) {
      escape_yaw_ = random_.angle();
      escape_until_ = now + (second_ / 2);
    }
    checked_at_ = now;
    checked_place_ = feet;
  }

  SeatId seat_;
  Tick second_;
  Random random_;
  ActionKey forward_;
  ActionKey left_;
  ActionKey right_;
  ActionKey sprint_;
  ActionKey jump_;
  ActionKey fire_;
  const Replica* state_ = nullptr;  ///< for as long as a plan is being made
  std::vector<Body> walls_;
  std::vector<std::pair<ActorId, Transform>> hulls_;
  std::vector<Prey> rivals_;
  Sighting last_;
  bool to_left_ = false;
  Tick side_until_ = 0;
  Tick checked_at_ = 0;
  Vec3 checked_place_;
  Tick escape_until_ = 0;
  Angle escape_yaw_;
};

/// Keeps its paddle level with the ball, which is the one sphere in play.
class BallFollower : public Brain {
 public:
  explicit BallFollower(const BrainContext& context)
      : seat_(context.seat),
        pads_{{{{context.bindings, "p1-up"}, {context.bindings, "p1-down"}},
               {{context.bindings, "p2-up"}, {context.bindings, "p2-down"}}}} {}

  void decide(const Observation& observation, Decision& decision) override {
    const Replica& state = observation.state;
    std::optional<Transform> ball;
    state.each<Collider>([&](EntityId entity, const Collider& collider) {
      if (collider.shape.core == Vec3{}) {
        ball = state.find<Transform>(entity);
      }
    });
    std::vector<Fixed> gaps;
    for (const PlayerView& player : state.players()) {
      if (player.seat == seat_ && player.transform && ball) {
        gaps.push_back(ball->position.z - player.transform->position.z);
      }
    }
    // With one paddle, both pads steer it, since only the game knows which of them counts.
    for (std::size_t pad = 0; pad < pads_.size(); ++pad) {
      const Fixed gap = gaps.empty() ? Fixed() : gaps[std::min(pad, gaps.size() - 1)];
      pads_[pad].up.hold(gap < -0.3_fx, decision);
      pads_[pad].down.hold(gap > 0.3_fx, decision);
    }
  }

 private:
  struct Pad {
    ActionKey up;
    ActionKey down;
  };

  SeatId seat_;
  std::array<Pad, 2> pads_;
};

}  // namespace

std::unique_ptr<Brain> make_chase(const BrainContext& context) {
  if (ActionKey(context.bindings, "move-up").exists()) {
    return std::make_unique<Hunter>(context);
  }
  if (ActionKey(context.bindings, "p1-up").exists()) {
    return std::make_unique<BallFollower>(context);
  }
  reject("the brain 'chase' cannot play " + in_quotes(context.game) +
         ", which has neither the action 'move-up' nor 'p1-up'; try 'wander'");
}

}  // namespace reprise
