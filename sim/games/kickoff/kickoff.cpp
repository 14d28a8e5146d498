// Football with cars, two against two. Blue defends +Z. The AI takes every place that is free.

#include <algorithm>
#include <reprise/physics.hpp>
#include <reprise/reprise.hpp>

#include "reprise/games.hpp"

namespace reprise::games {
namespace pitch {

enum class Team : std::uint8_t { blue, orange };
REPRISE_ENUM(Team, blue, orange)

/// Beside each player's state.
struct Shirt {
  Team team = Team::blue;
  std::int32_t stuck_ticks = 0;  ///< an AI's; while it is negative, it backs away
};
REPRISE_COMPONENT(Shirt, team, stuck_ticks)
REPRISE_REPLICATE(Shirt, team)

struct Motor {
  Fixed boost = 50;
  Fixed speed;             ///< forwards
  std::uint8_t jumps = 0;  ///< since it left the ground
  bool jump_held = false;
};
REPRISE_COMPONENT(Motor, boost, speed, jumps, jump_held)
REPRISE_REPLICATE_TO_OWNER(Motor, boost, speed)

struct Scoreboard {
  std::int32_t blue = 0;
  std::int32_t orange = 0;
  Tick ticks_left = 0;
  bool overtime = false;
  Vec3 ball_velocity;
  bool in_play = false;
  ActorId ball;
  ControllerId last_touch;
};
REPRISE_COMPONENT(Scoreboard, blue, orange, ticks_left, overtime, ball_velocity, in_play, ball,
                  last_touch)
REPRISE_REPLICATE(Scoreboard, blue, orange, overtime, ball_velocity)

struct LineUp {};
REPRISE_NAMED(LineUp, "line-up")
struct Vacancy {};
REPRISE_NAMED(Vacancy, "vacancy")
struct Whistle {};
REPRISE_NAMED(Whistle, "kickoff")
struct Overtime {};
REPRISE_NAMED(Overtime, "overtime")
struct Kicked {
  ControllerId player;
  Fixed speed;
};
REPRISE_NAMED(Kicked, "kick", player, speed)
/// `scorer` touched the ball last, and so may be of the other team.
struct Goal {
  Team team = Team::blue;
  ControllerId scorer;
};
REPRISE_NAMED(Goal, "goal", team, scorer)

namespace {

constexpr Setting<int> seats{"seats", 4, 1, 8, "places for people and network bots"};
constexpr Setting<int> team_size{"team_size", 2, 1, 4, "cars on each side"};
constexpr Setting<int> time_limit{"time_limit", 180, 1, 1'000'000,
                                  "seconds of play, before overtime"};
constexpr Setting<int> score_limit{"score_limit", 0, 0, 1000,
                                   "goals that win at once; 0 for no limit"};
constexpr Setting<Fixed> warmup{"warmup", 2, 0, 60,
                                "seconds before each kickoff, and after a goal"};
constexpr Action boost{"boost"};

constexpr Vec3 half_pitch{20, 7, 30};
constexpr Vec3 half_goal{7, 2.5_fx, 2.5_fx};
constexpr Fixed ball_radius = 1.1_fx;
constexpr Fixed car_mass = 180;
constexpr std::uint32_t colours[] = {0x2E86FF, 0xFF8A24};
constexpr Shot chase{.steering = Steering::facing,
                     .pivot = {0, 1.8_fx, 0},
                     .distance = 8,
                     .pitch = -14_deg,
                     .damping = 0.06_fx};

/// Along Z, towards the goal that it defends.
constexpr int home_of(Team team) { return team == Team::blue ? 1 : -1; }
Team team_of(const World& world, ControllerId player) { return world.get<Shirt>(player).team; }

struct Ball : Actor {
  static constexpr std::string_view name = "Ball";
  void construct(World& world, ActorId self) const override {
    world.set(self, Collider{Shape::sphere(ball_radius), {}, channel::pawn});
    world.set(self, Appearance{0xF5F5F0});
    world.set(self, RigidBody{.mass = 25,
                              .friction = 0.35_fx,
                              .restitution = 0.65_fx,
                              .damping = 0.15_fx,
                              .spin_damping = 0.2_fx,
                              .reports_impacts = true});
  }
};

struct Car : Actor {
  static constexpr std::string_view name = "Car";

  void construct(World& world, ActorId self) const override {
    world.set(self, Collider{Shape::box({1.6_fx, 0.55_fx, 2.9_fx}), {}, channel::pawn});
    world.set(self, Compound{{{Shape::box({1.3_fx, 0.45_fx, 1.3_fx}), {0, 0.5_fx, 0.35_fx}}}});
    world.set(self, RigidBody{.mass = car_mass, .friction = 0.1_fx, .spin_damping = 2});
    Chassis chassis{.frequency = 2.5_fx, .grip = 3, .lean = 0};
    for (const Fixed z : {-0.95_fx, 0.95_fx}) {
      for (const Fixed x : {-0.85_fx, 0.85_fx}) {
        chassis.wheels.push_back({{x, 0.1_fx, z}, 0.4_fx, z < 0});
      }
    }
    world.set(self, chassis);
    world.set<Motor>(self);
    world.set<MoveIntent>(self);
  }

  void possessed_by(World& world, ActorId self, ControllerId by) const override {
    world.set(self, Appearance{colours[static_cast<int>(team_of(world, by))]});
  }

  void tick(World& world, ActorId self) const override {
    const MoveIntent& intent = world.get<const MoveIntent>(self);
    const Facing facing = facing_of(world, self);
    auto& body = world.get<RigidBody>(self);
    auto& chassis = world.get<Chassis>(self);
    auto& motor = world.get<Motor>(self);
    const Fixed throttle = clamp(intent.move.y, -1, 1);
    const Fixed turn = clamp(-intent.move.x, -1, 1);
    const bool grounded = std::ranges::count(chassis.ground, ActorId()) <= 5;

    motor.speed = dot(body.velocity, facing.forward);
    const bool brakes = throttle * motor.speed < -1;
    chassis.drive = brakes ? 0 : throttle * car_mass * max(18 - abs(motor.speed), 0);
    chassis.brake = car_mass * (brakes ? 25 : throttle == 0 ? 3 : 0);
    chassis.steer = 34_deg * (turn * 9 / (9 + abs(motor.speed)));

    const Fixed fuel = Fixed(35) / world.tick_rate();
    if (!intent.has(Button::game0)) {
      motor.boost = min(motor.boost + (grounded ? fuel / 3 : 0), 100);
    } else if (motor.boost >= fuel) {
      motor.boost -= fuel;
      body.force += facing.forward * (motor.speed < 27 ? car_mass * 18 : 0);
    }

    // A second jump, in the air, is a dash the way that the stick points.
    motor.jumps = grounded && dot(body.velocity, facing.up) < 1 ? 0 : motor.jumps;
    if (!std::exchange(motor.jump_held, intent.has(Button::jump)) && motor.jump_held &&
        motor.jumps < 2) {
      const Vec3 dash = flat((facing.forward * throttle) - (facing.right * turn)) * 6;
      body.velocity += grounded ? facing.up * 6 : dash + Vec3{0, 4, 0};
      motor.jumps = grounded ? 1 : 2;
    }
    if (!grounded) {
      // It turns the right way up, even from its roof.
      const Vec3 righting =
          facing.up.y < -0.5_fx ? facing.forward * 3 : Vec3{-facing.up.z, 0, facing.up.x};
      body.spin += ((righting * 14) + Vec3{0, turn * 7, 0}) / world.tick_rate();
    }
  }
};

struct Driver : PlayerController {
  static constexpr std::string_view name = "Driver";

  void tick(World& world, ControllerId self, Input& input) const override {
    world.get<Steer>(self).intent.set(Button::game0, input.active(boost));
  }
};

/// The nearest of a team goes for the ball, and the rest wait between it and their goal.
struct Robot : AiController {
  static constexpr std::string_view name = "Robot";

  void tick(World& world, ControllerId self, Steer& steer, Random& random) const override {
    const Scoreboard& board = world.state<const Scoreboard>();
    const ActorId car = world.pawn_of(self);
    steer.intent = {};
    if (!car || !board.in_play) {
      return;
    }
    Shirt& shirt = world.get<Shirt>(self);
    const Transform& here = world.get<Transform>(car);
    const Vec3 ball = world.position(board.ball);
    const Fixed range = length(flat(ball - here.position));
    bool attacks = true;
    world.each<const Shirt, const Controller>(
        [&](ControllerId id, const Shirt& other, const Controller& mate) {
          attacks =
              attacks && (id == self || other.team != shirt.team || !mate.pawn ||
                          length_squared(flat(ball - world.position(mate.pawn))) >= range * range);
        });
    const Vec3 home{0, 0, home_of(shirt.team) * half_pitch.z};
    const Vec3 meeting = flat(ball + (board.ball_velocity * min(range / 20, 1)));
    Vec3 target = attacks ? meeting + (normalized(meeting + home) * (1 + min(range / 2, 7)))
                          : lerp(meeting, home, 0.6_fx);
    target.x = clamp(target.x, 1 - half_pitch.x, half_pitch.x - 1);
    world.draw_line(here.position, target, colours[static_cast<int>(shirt.team)]);

    const Fixed off = (yaw_of(target - here.position) - here.yaw).degrees();
    const bool is_slow = abs(world.get<const Motor>(car).speed) < 1;
    shirt.stuck_ticks = is_slow || shirt.stuck_ticks < 0 ? shirt.stuck_ticks + 1 : 0;
    if (shirt.stuck_ticks > 30) {
      shirt.stuck_ticks = static_cast<std::int32_t>(-random.integer(25, 55));
    }
    const int gear = shirt.stuck_ticks < 0 ? -1 : 1;
    steer.intent.move = {clamp(-off * gear / 20, -1, 1),
                         gear * (abs(off) > 60 || !attacks ? 0.55_fx : 1)};
    steer.intent.set(Button::game0, attacks && gear > 0 && abs(off) < 12 && random.chance(0.8_fx));
    steer.intent.set(Button::jump, range < 4 && ball.y > 2.4_fx && ball.y < 5);
  }
};

struct Match : GameMode {
  using Pawn = Car;
  using Player = Driver;
  using Ai = Robot;

  void begin_play(World& world) const override {
    world.state<Scoreboard>() = {.ticks_left = world.ticks_in(Fixed(world.setting(time_limit))),
                                 .ball = world.spawn<Ball>({{0, ball_radius, 0}})};
  }

  /// It takes an AI's place if it must, on the side with fewer people. With none, it watches.
  void seat_joined(World& world, SeatId seat) const override {
    const int people = count(world, Team::blue, true) - count(world, Team::orange, true);
    for (const ControllerId player : world.players()) {
      if (is_full(world) && world.is<Robot>(player) &&
          team_of(world, player) == (people > 0 ? Team::orange : Team::blue)) {
        world.remove(player);
      }
    }
    if (!is_full(world)) {
      world.add_player(seat);
    }
  }
  void player_leaving(World& world, ControllerId /*player*/) const override {
    world.after(Ticks{1}, Vacancy{});
  }
  void on(World& world, Vacancy /*event*/) const {
    for (const SeatId seat : world.seats()) {
      if (!world.player_at(seat) && !is_full(world)) {
        world.add_player(seat);
      }
    }
    add_bots(world, 2 * world.setting(team_size));
  }
  void add_bots(World& world, int count) const override {
    for (int bot = 0; bot < count && !is_full(world); ++bot) {
      world.add_bot();
    }
  }
  bool wants_stand_in(const World& /*world*/, ControllerId /*player*/) const override {
    return true;
  }

  void player_added(World& world, ControllerId player) const override {
    const Team team =
        count(world, Team::blue) > count(world, Team::orange) ? Team::orange : Team::blue;
    const Scoreboard& board = world.state<const Scoreboard>();
    world.set(player, Shirt{team});
    world.set(player, CameraChannel{{chase}});
    world.get<PlayerState>(player).score = team == Team::blue ? board.blue : board.orange;
    world.get<Controller>(player).accepts_input = board.in_play;
    if (world.phase() == Phase::waiting) {
      world.set_phase(Phase::playing);
      world.after(Ticks{1}, LineUp{});
    }
  }

  Transform spawn_point(World& world, ControllerId player) const override {
    const Team team = team_of(world, player);
    int place = 0;
    world.each<const Shirt>([&](ControllerId id, const Shirt& other) {
      place += id < player && other.team == team ? 1 : 0;
    });
    const Fixed across = (place % 2 == 0 ? 1 : -1) * world.random().between(3, 9);
    Vec3 at = Vec3{across, 0, 14 + (4 * place)} * home_of(team);
    // One who joins in mid-play is dropped on to whatever is there.
    at.y = world.overlap(at, Shape::sphere(2.5_fx), {channel::pawn}).empty() ? 0.6_fx : 5;
    return {at, yaw_of(-flat(at))};
  }

  void on(World& world, LineUp /*event*/) const {
    on(world, Vacancy{});
    Scoreboard& board = world.state<Scoreboard>();
    board.last_touch = {};
    world.destroy(board.ball);
    board.ball = world.spawn<Ball>({{0, ball_radius, 0}});
    for (const ActorId car : world.actors<Car>()) {
      world.destroy(car);
    }
    for (const ControllerId player : world.players()) {
      world.restart(player);
      world.get<Controller>(player).accepts_input = false;
    }
    world.show_countdown(world.setting(warmup));
    world.after(world.setting(warmup), Whistle{});
  }

  void on(World& world, Whistle /*event*/) const {
    world.state<Scoreboard>().in_play = true;
    world.show_countdown(Ticks{world.state<Scoreboard>().ticks_left});
    world.each<Controller>([](ControllerId /*id*/, Controller& one) { one.accepts_input = true; });
  }

  void on(World& world, Impact impact) const {
    if (const ControllerId player = world.controller_of(impact.other)) {
      world.state<Scoreboard>().last_touch = player;
      if (impact.speed > 3) {
        world.emit(Kicked{player, impact.speed});
      }
    }
  }

  void tick(World& world) const override {
    Scoreboard& board = world.state<Scoreboard>();
    board.ball_velocity = world.get<const RigidBody>(board.ball).velocity;
    if (!board.in_play || world.phase() == Phase::over) {
      return;
    }
    const Fixed depth = world.position(board.ball).z;
    const bool scored = abs(depth) > half_pitch.z + ball_radius;
    if (scored) {
      const Team team = depth < 0 ? Team::blue : Team::orange;
      const int goals = ++(team == Team::blue ? board.blue : board.orange);
      world.each<const Shirt, PlayerState>(
          [&](ControllerId /*id*/, const Shirt& shirt, PlayerState& player) {
            player.score = shirt.team == team ? goals : player.score;
          });
      board.ticks_left = goals == world.setting(score_limit) ? 0 : board.ticks_left;
      world.emit(Goal{team, board.last_touch});
    }
    board.ticks_left -= board.ticks_left > 0 ? 1 : 0;
    if (board.ticks_left == 0 && board.blue != board.orange) {
      const Team winners = board.blue > board.orange ? Team::blue : Team::orange;
      world.each<const Shirt, PlayerState>(
          [&](ControllerId /*id*/, const Shirt& shirt, PlayerState& player) {
            player.won = shirt.team == winners && !player.forfeited;
          });
      world.finish();
      return;
    }
    const bool ties = board.ticks_left == 0 && !std::exchange(board.overtime, true);
    if (ties) {
      world.emit(Overtime{});
    }
    if (scored || ties) {
      board.in_play = false;
      world.show_countdown(Ticks{});
      world.after(world.setting(warmup), LineUp{});
    }
  }

 private:
  static int count(const World& world, Team team, bool people_only = false) {
    int found = 0;
    world.each<Shirt, PlayerState>([&](ControllerId id, Shirt shirt, const PlayerState& player) {
      found +=
          shirt.team == team && !player.forfeited && !(people_only && world.is<Robot>(id)) ? 1 : 0;
    });
    return found;
  }
  static bool is_full(const World& world) {
    return count(world, Team::blue) + count(world, Team::orange) >= 2 * world.setting(team_size);
  }
};

void build_pitch(World& world) {
  const auto box = [&](Vec3 centre, Vec3 half, Appearance look, Angle yaw = {}) {
    const ActorId actor = world.spawn<Box>({centre, yaw}, Collider{{half}}, look);
    if (yaw != Angle()) {
      world.set<Roll>(actor);
    }
  };
  // The boards are low, and what is above them cannot be seen, so that the camera can look in.
  const auto wall = [&](Fixed x, Fixed z, Fixed half_x, Fixed half_z, Angle yaw = {}) {
    box({x, 0.75_fx, z}, {half_x, 0.75_fx, half_z}, {0xC9D1D9}, yaw);
    box({x, half_pitch.y + 1.5_fx, z}, {half_x, half_pitch.y, half_z}, {0, true}, yaw);
  };
  const auto [width, height, length] = half_pitch;
  const Vec3 ground{width + 1, 1, length + (2 * half_goal.z) + 1};
  box({0, -1, 0}, ground, {0x2E7D4F});
  box({0, (2 * height) + 1, 0}, ground, {0, true});
  world.spawn<Box>({}, Collider{{{width, 0.01_fx, 0.15_fx}}, {}, channel::none, channel::none},
                   Appearance{0xE8F5E9});
  for (const Team team : {Team::blue, Team::orange}) {
    const int end = home_of(team);
    const Appearance look{colours[static_cast<int>(team)]};
    const Fixed middle = end * (length + half_goal.z);
    wall(end * (width + 0.5_fx), 0, 0.5_fx, length);
    box({0, half_goal.y, end * (ground.z - 0.5_fx)}, {half_goal.x + 1, half_goal.y, 0.5_fx}, look);
    box({0, (2 * half_goal.y) + 0.25_fx, end * (length + 0.25_fx)},
        {half_goal.x + 1, 0.25_fx, 0.25_fx}, look);
    box({0, height + half_goal.y, middle}, {half_goal.x + 1, height - half_goal.y, half_goal.z},
        {0, true});
    for (const int side : {-1, 1}) {
      box({side * (half_goal.x + 0.5_fx), half_goal.y, middle}, {0.5_fx, half_goal.y, half_goal.z},
          look);
      wall(side * (width + half_goal.x + 2) / 2, end * (length + 0.5_fx), (width - half_goal.x) / 2,
           0.5_fx);
      wall(side * (width - 2.5_fx), end * (length - 2.5_fx), 4.3_fx, 0.5_fx, 45_deg * (side * end));
    }
  }
}

bool all_are_on_the_pitch(const World& world) {
  bool are = true;
  world.each<RigidBody, Transform>(
      [&](ActorId /*id*/, const RigidBody& /*body*/, const Transform& at) {
        const auto [x, y, z] = at.position;
        are = are && abs(x) < half_pitch.x && y > 0 && y < 2 * half_pitch.y &&
              abs(z) < half_pitch.z + (2 * half_goal.z);
      });
  return are;
}

}  // namespace
}  // namespace pitch

Game kickoff() {
  using namespace pitch;
  Game game("kickoff", "Football with cars, two against two, on rigid bodies");
  game.bindings.move_and_look()
      .keep_raw_move()
      .digital(actions::jump, {"Space", "Gamepad0"})
      .digital(boost, {"ShiftLeft", "Gamepad1"});
  add_physics(game, {.gravity = [](const World& /*world*/) { return Vec3{0, -12, 0}; }});
  game.settings(seats, team_size, time_limit, score_limit, warmup)
      .components<Shirt, Motor>()
      .mode_state<Scoreboard>()
      .add_class<Ball>()
      .level("stadium", build_pitch)
      .mode<Match, LineUp, Vacancy, Whistle, Impact>()
      .send_event<Whistle>()
      .send_event<Overtime>()
      .send_event<Goal>()
      .send_event<Kicked>(Game::Delivery::droppable)
      .send_event<PhaseChanged>();
  game.always("the ball and the cars stay on the pitch", all_are_on_the_pitch)
      .sometimes("the ball is kicked",
                 [](const World& world) { return bool(world.state<Scoreboard>().last_touch); });
  game.team_of = [](const World& world, SeatId seat) {
    const ControllerId player = world.player_at(seat);
    return player ? std::optional(static_cast<int>(team_of(world, player))) : std::nullopt;
  };
  game.allow_rollback = true;
  game.actor_limit = [](const World& /*world*/) { return 96; };
  return game;
}

}  // namespace reprise::games
