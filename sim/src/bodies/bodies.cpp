// A tick of physics, and what game code does to bodies between two. Start reading at `step`.

#include "bodies/bodies.hpp"

#include "bodies/collisions.hpp"
#include "bodies/outcome.hpp"
#include "bodies/vehicles.hpp"
#include "game/limits.hpp"
#include "parts/history.hpp"

namespace reprise::detail {
namespace physics {
namespace {

constexpr Require in_play{fail, ""};

class Bodies final : public Dynamics {
 public:
  explicit Bodies(const DynamicsContext& context)
      : world_(context.world),
        options_(context.options),
        entities_(context.entities),
        space_(context.space),
        colliders_(context.store.rows<Collider>()),
        joint_rows_(context.store.rows<Joint>()),
        states_(context.store.rows<BodyState>()),
        impulses_(context.store.rows<ContactImpulse>()),
        bodies_(context.store.rows<RigidBody>()),
        solver_(world_.tick_rate(), RigidBody::max_speed, RigidBody::max_spin),
        participants_(context, solver_),
        joints_(context, participants_, solver_),
        vehicles_(context, participants_, joints_, solver_),
        pairs_(context, participants_, joints_),
        collisions_(context, participants_, solver_),
        outcome_(context, participants_, joints_, solver_) {}

  void step() override {
    vehicles_.check_bodies(in_play);
    if (bodies_.size() == 0 && joint_rows_.size() == 0) {
      return;
    }
    const Vec3 gravity = options_.gravity ? options_.gravity(world_) : Vec3{0, -9.81_fx, 0};
    joints_.fasten_new(in_play);
    notice_changes(gravity);
    participants_.begin(gravity, in_play);
    load_moved_scenery();
    joints_.begin();
    vehicles_.drive_all();
    const std::span<const Pairs::Pair> pairs = pairs_.find();
    if (participants_.awake().empty() && participants_.driven().empty()) {
      return;
    }
    joints_.load();
    collisions_.load(pairs);
    solver_.solve();
    joints_.store();
    collisions_.store();
    collisions_.report_impacts();
    outcome_.store();
  }

  void open_level() override {
    const std::string context = "in the level " + in_quotes(world_.level()) + ", ";
    const Require require{reject, context};
    for (std::uint32_t row = 0; row < bodies_.size(); ++row) {
      const ActorId actor{{bodies_.key(row)}};
      if (!entities_.is_destroyed(actor)) {
        participants_.enrol(row, require);
        participants_.check_shape(actor, require);
      }
    }
    joints_.fasten_new(require);
    vehicles_.check_bodies(require);
  }

  void open_tick() override { moves_.clear(); }

  void wake_around(ActorId actor) override {
    if (const BroadPhase::Proxy* proxy = space_.proxy(actor);
        proxy != nullptr && entities_.is_active(actor)) {
      wake_within(proxy->solid.bounds, *proxy);
      wake(actor);
    }
  }

  void actor_moved(ActorId actor, const Posture& before, bool teleported) override {
    if (entities_.is_active(actor) && bodies_.size() != 0) {
      moves_.push_back({actor, static_cast<std::uint32_t>(moves_.size()), before, teleported});
    }
  }

  void drop_destroyed() override {
    for (const std::uint32_t key : entities_.destroyed()) {
      if (const std::uint32_t row = colliders_.table().find(key); row != Table::absent) {
        wake_within(space_.bounds_of(row), colliders_[row]);
      }
      if (const Joint* joint = joint_rows_.find(key)) {
        wake(joint->first);
        wake(joint->second);
      }
    }
  }

  void apply_impulse(ActorId actor, Vec3 impulse, std::optional<Vec3> at) override {
    const BodyShape* shape = pushable(actor);
    if (shape == nullptr) {
      return;
    }
    RigidBody& body = bodies_.edit(actor.value);
    const Point raw = each_within(raw_of(impulse), limits::force.high.raw());
    Point change = divided(multiplied(raw, fine_one), body.mass.raw());
    if (constexpr std::int64_t most = 2 * RigidBody::max_speed.raw() * fine_per_raw;
        !is_within(change, most)) {
      change = scaled(direction_of(change), most);
    }
    const Point lever =
        each_within(divided(outer(arm_to(*shape, at), change), Fixed::raw_one), 256 * fine_one);
    body.velocity += to_vector(divided(change, fine_per_raw));
    body.spin +=
        to_vector(divided(Participants::inverse_inertia(body, *shape)(lever), fine_per_raw));
  }

  void apply_force(ActorId actor, Vec3 force, std::optional<Vec3> at) override {
    if (const BodyShape* shape = pushable(actor)) {
      RigidBody& body = bodies_.edit(actor.value);
      const Point raw = each_within(raw_of(force), limits::force.high.raw());
      const auto add = [](Vec3& sum, const Point& more) {
        constexpr std::int64_t most = limits::force.high.raw();
        sum = to_vector(each_within(each_within(raw_of(sum), most) + more, most));
      };
      add(body.force, raw);
      add(body.torque, moment_of(raw, arm_to(*shape, at)));
    }
  }

  void fasten(ActorId joint) override {
    joints_.fasten(joint, in_play);
    wake(joint_rows_.at(joint.value).first);
    wake(joint_rows_.at(joint.value).second);
  }

  void sketch_contacts(Sketch& sketch) override {
    for (const ContactImpulse& contact : impulses_.all()) {
      if (participants_.has_collider(contact.first) && bodies_.has(contact.first.value)) {
        const Point centre = participants_.check_shape(contact.first, in_play).centre();
        const Vec3 point = to_vector(centre + widen(contact.arm));
        const Vec3 way = to_unit_vector(direction_of(widen(contact.impulse))) / 5;
        sketch.add({point - way, point + way, Sketch::Layer::contacts});
      }
    }
  }

  void check_state(const Require& require) const override {
    for (const BodyState& state : states_.all()) {
      require(is_whole(state.orientation), "a body's orientation is no rotation");
    }
    joints_.check_state(require);
    collisions_.check_state(require);
  }

 private:
  /// What game code did to an actor in this tick.
  struct Move {
    ActorId actor;
    std::uint32_t order;
    Posture before;
    bool teleported;
  };

  /// Wakes what may no longer rest, because game code has changed a body or gravity.
  void notice_changes(Vec3 gravity) {
    const std::uint32_t pull = digest(gravity.x.raw(), gravity.y.raw(), gravity.z.raw());
    for (std::uint32_t row = 0; row < bodies_.size(); ++row) {
      const RigidBody& body = bodies_[row];
      const bool is_dynamic = body.kind == BodyKind::dynamic;
      if (!is_dynamic && (body.force != Vec3{} || body.torque != Vec3{})) {
        bodies_.edit_row(row).force = bodies_.edit_row(row).torque = {};
      }
      const ActorId actor{{bodies_.key(row)}};
      const BodyState* state = states_.find(actor.value);
      const auto [x, y, z] = body.lock_move;
      const auto [about_x, about_y, about_z] = body.lock_turn;
      const std::uint32_t terms =
          digest(is_dynamic ? pull : 0, body.kind, body.mass.raw(), body.friction.raw(),
                 body.gravity_scale.raw(), x, y, z, about_x, about_y, about_z);
      if (state != nullptr && state->terms != terms &&
          std::exchange(states_.edit(actor.value).terms, terms) != 0 &&
          (body.asleep || !is_dynamic)) {
        wake_around(actor);
      }
    }
  }

  /// Scenery that has been moved carries bodies as if it had a velocity.
  void load_moved_scenery() {
    std::ranges::sort(moves_, {},
                      [](const Move& move) { return std::pair(move.actor.value, move.order); });
    for (auto first = moves_.begin(); first != moves_.end();) {
      const auto end = std::find_if(first, moves_.end(),
                                    [&](const Move& move) { return move.actor != first->actor; });
      if (participants_.has_collider(first->actor) &&
          std::none_of(first, end, [](const Move& move) { return move.teleported; })) {
        const Posture now = space_.meshes().posture_of(first->actor);
        const std::int64_t way = length_of(to_place(now.transform.position) -
                                           to_place(first->before.transform.position));
        if (way <= longest_move(world_.tick_rate()) &&
            (way != 0 || now.attitude() != first->before.attitude())) {
          participants_.add_moved(first->actor, first->before);
        }
      }
      first = end;
    }
  }

  void wake(ActorId actor) {
    if (const RigidBody* body = bodies_.find(actor.value); body != nullptr && body->asleep) {
      bodies_.edit(actor.value).asleep = false;
    }
  }

  template <class Blocker>
  void wake_within(const Bounds& bounds, const Blocker& blocker) {
    space_.broad_phase().query(bounds.grown(contact_margin), channel::all,
                               [&](const BroadPhase::Proxy& other) {
                                 if (response(blocker, other) == Response::block) {
                                   wake(other.solid.actor);
                                 }
                               });
  }

  /// Null unless it is a dynamic body.
  const BodyShape* pushable(ActorId actor) {
    const std::uint32_t row = bodies_.table().find(actor.value);
    if (row == Table::absent || entities_.is_destroyed(actor) ||
        bodies_[row].kind != BodyKind::dynamic) {
      return nullptr;
    }
    participants_.enrol(row, in_play);
    return &participants_.check_shape(actor, in_play);
  }

  static Point arm_to(const BodyShape& shape, std::optional<Vec3> at) {
    return at ? each_within(to_place(*at) - shape.centre(), 2 * RigidBody::max_reach.raw())
              : Point{};
  }

  World& world_;
  const PhysicsOptions& options_;
  const Entities& entities_;
  Space& space_;
  const Rows<Collider> colliders_;
  const Rows<Joint> joint_rows_;
  Rows<BodyState> states_;
  const Rows<ContactImpulse> impulses_;
  Rows<RigidBody> bodies_;
  Solver solver_;
  Participants participants_;
  Joints joints_;
  Vehicles vehicles_;
  Pairs pairs_;
  Collisions collisions_;
  Outcome outcome_;
  std::vector<Move> moves_;
};

}  // namespace
}  // namespace physics

std::unique_ptr<Dynamics> make_bodies(const DynamicsContext& context) {
  return std::make_unique<physics::Bodies>(context);
}

}  // namespace reprise::detail
