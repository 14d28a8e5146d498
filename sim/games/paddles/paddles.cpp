// A ball game in 2D, on the XZ plane: a paddle at each end of a court, seen from above.

#include <reprise/reprise.hpp>

#include "reprise/games.hpp"

namespace reprise::games {
namespace court {

enum class Side : std::uint8_t { left, right };
REPRISE_ENUM(Side, left, right)

/// Beside each player's state.
struct Lives {
  std::int32_t left = 0;
  Side side = Side::left;
};
REPRISE_COMPONENT(Lives, left, side)
REPRISE_REPLICATE(Lives, left, side)

struct Flight {
  Vec3 velocity;
};
REPRISE_COMPONENT(Flight, velocity)
REPRISE_REPLICATE(Flight, velocity)

struct Rally {
  ActorId ball;
  TimerId serve;
};
REPRISE_COMPONENT(Rally, ball, serve)

/// Where on its paddle an AI means to take the ball.
struct Stance {
  Fixed offset;
};
REPRISE_COMPONENT(Stance, offset)

struct Serve {
  Side towards = Side::left;
};
REPRISE_NAMED(Serve, "serve", towards)

struct Missed {
  Side side = Side::left;
};
REPRISE_NAMED(Missed, "miss", side)

namespace {

constexpr Setting<int> seats{"seats", 2, 1, 2, "places for people and network bots"};
constexpr Setting<int> lives{"lives", 3, 1, 99, "balls that a player may miss"};
constexpr Setting<bool> shared{"shared", false, "one seat plays both paddles"};
constexpr Setting<Fixed> ball_speed{"ball_speed", 7, 1, 30, "of a serve, in metres a second"};

constexpr Action keys[2][2] = {{Action("p1-up"), Action("p1-down")},
                               {Action("p2-up"), Action("p2-down")}};

constexpr Fixed half_length = 8;
constexpr Fixed half_width = 5;
constexpr Fixed paddle_reach = 1;
constexpr Fixed paddle_speed = 8;
constexpr Fixed ball_radius = 0.2_fx;
constexpr Fixed fastest_ball = 40;
constexpr Delay serve_delay = std::chrono::seconds(1);

constexpr Side opposite(Side side) { return side == Side::left ? Side::right : Side::left; }
constexpr int sign_of(Side side) { return side == Side::left ? -1 : 1; }

ControllerId player_on(const World& world, Side side) {
  ControllerId found;
  world.each<Lives>(
      [&](ControllerId id, const Lives& player) { found = player.side == side ? id : found; });
  return found;
}

struct Paddle : Actor {
  static constexpr std::string_view name = "Paddle";

  void construct(World& world, ActorId self) const override {
    world.set(self, Collider{Shape::box({0.4_fx, 0.5_fx, 2 * paddle_reach}), {}, channel::pawn});
    world.set(self, Appearance{world.position(self).x < 0 ? 0xE4572EU : 0x2E86DEU});
    world.set<MoveIntent>(self);
  }

  static void step(const World& world, ActorId /*self*/, const MoveIntent& intent,
                   Transform& place) {
    if (const Fixed forwards = clamp(intent.move.y, -1, 1); forwards != 0) {
      place.position.z = clamp(place.position.z - (forwards * paddle_speed / world.tick_rate()),
                               paddle_reach - half_width, half_width - paddle_reach);
    }
  }
};

struct Ball : Actor {
  static constexpr std::string_view name = "Ball";

  void construct(World& world, ActorId self) const override {
    world.set(self, Collider::trigger(Shape::sphere(ball_radius), channel::none));
    world.set(self, Appearance{0xF5F5F0});
    world.set<Flight>(self);
  }

  void tick(World& world, ActorId self) const override {
    Vec3& velocity = world.get<Flight>(self).velocity;
    const Fixed speed = length(velocity);
    const Ray path{world.position(self), normalized(velocity), speed / world.tick_rate()};
    Vec3 position = path.origin + (path.direction * path.length);

    const std::optional<RayHit> hit = world.sweep(path, ball_radius, {channel::pawn});
    if (hit && (velocity.x < 0) == (position.x < 0)) {
      // The further from the paddle's middle, the steeper the return.
      const Fixed off_centre = (hit->point.z - world.position(hit->actor).z) / paddle_reach;
      position = hit->point;
      velocity = normalized({velocity.x < 0 ? 1 : -1, 0, clamp(off_centre, -1, 1)}) *
                 min(speed * 1.07_fx, fastest_ball);
      world.emit(Hit{self, hit->actor});
    }
    if (constexpr Fixed edge = half_width - ball_radius; abs(position.z) > edge) {
      velocity.z = position.z > 0 ? -abs(velocity.z) : abs(velocity.z);
      position.z = clamp(position.z, -edge, edge);
    }
    world.move(self, position);
    if (abs(position.x) > half_length) {
      world.destroy(self);
      world.emit(Missed{position.x < 0 ? Side::left : Side::right});
    }
  }
};

/// On a shared seat each player has its own pair of actions. Alone on a seat it has both.
struct PaddleKeys : IntentSource {
  void update(const World& world, ControllerId self, Input& input, Steer& steer) const override {
    const auto own = static_cast<std::size_t>(world.get<Lives>(self).side);
    int forwards = 0;
    for (std::size_t pair = 0; pair < std::size(keys); ++pair) {
      if (pair == own || !world.setting(shared)) {
        forwards += (input.active(keys[pair][0]) ? 1 : 0) - (input.active(keys[pair][1]) ? 1 : 0);
      }
    }
    steer.intent.move.y = clamp(forwards, -1, 1);
  }
};

struct PaddlePlayer : PlayerController {
  static constexpr std::string_view name = "PaddlePlayer";
  PaddleKeys keys_source;

  const IntentSource* source() const override { return &keys_source; }

  void begin_play(World& world, ControllerId self) const override {
    Shot overhead;
    overhead.steering = Steering::fixed;
    overhead.follows = false;
    overhead.pitch = -90_deg;
    overhead.distance = 15;
    overhead.field_of_view = 45_deg;
    world.set(self, CameraChannel{{overhead}});
  }
};

struct PaddleAi : AiController {
  static constexpr std::string_view name = "PaddleAi";

  void begin_play(World& world, ControllerId self) const override { world.set<Stance>(self); }

  void tick(World& world, ControllerId self, Steer& steer, Random& random) const override {
    const ActorId paddle = world.pawn_of(self);
    const ActorId ball = world.state<const Rally>().ball;
    if (!paddle) {
      return;
    }
    const Vec3 here = world.position(paddle);
    Fixed wanted = 0;
    if (world.alive(ball) && (world.get<const Flight>(ball).velocity.x < 0) == (here.x < 0)) {
      wanted = world.position(ball).z + world.get<const Stance>(self).offset;
    } else {
      world.get<Stance>(self).offset = random.between(-paddle_reach, paddle_reach);
    }
    steer.intent.move.y = clamp((here.z - wanted) * 4, -1, 1);
  }
};

struct Match : GameMode {
  using Pawn = Paddle;
  using Player = PaddlePlayer;
  using Ai = PaddleAi;

  void begin_play(World& /*world*/) const override {}

  void seat_joined(World& world, SeatId seat) const override {
    for (int paddle = 0; paddle < (world.setting(shared) ? 2 : 1); ++paddle) {
      take_side(world, seat);
    }
  }

  void add_bots(World& world, int count) const override {
    for (int bot = 0; bot < count && world.players().size() < 2; ++bot) {
      world.add_bot();
    }
  }

  void player_added(World& world, ControllerId player) const override {
    const Side side = player_on(world, Side::left) ? Side::right : Side::left;
    world.set(player, Lives{world.setting(lives), side});
    if (Rally& rally = world.state<Rally>(); !rally.serve) {
      rally.serve = world.after(serve_delay, Serve{side});
      world.show_countdown(serve_delay);
    }
  }

  void player_leaving(World& world, ControllerId player) const override {
    if (world.get<const PlayerState>(player).forfeited && world.phase() != Phase::over) {
      world.finish(player_on(world, opposite(world.get<const Lives>(player).side)));
    }
  }

  bool wants_stand_in(const World& /*world*/, ControllerId /*player*/) const override {
    return true;
  }

  Transform spawn_point(World& world, ControllerId player) const override {
    return {{sign_of(world.get<const Lives>(player).side) * (half_length - 0.7_fx), 0, 0}};
  }

  void on(World& world, Serve serve) const {
    if (world.phase() == Phase::over) {
      return;
    }
    add_bots(world, 2);
    world.set_phase(Phase::playing);
    const Vec3 direction{sign_of(serve.towards), 0, world.random().between(-0.5_fx, 0.5_fx)};
    world.state<Rally>().ball =
        world.spawn<Ball>({}, Flight{normalized(direction) * world.setting(ball_speed)});
  }

  void on(World& world, Missed miss) const {
    const ControllerId loser = player_on(world, miss.side);
    const ControllerId scorer = player_on(world, opposite(miss.side));
    if (scorer) {
      ++world.get<PlayerState>(scorer).score;
    }
    if (loser && --world.get<Lives>(loser).left == 0) {
      world.finish(scorer);
    } else {
      world.state<Rally>().serve = world.after(serve_delay, Serve{miss.side});
    }
  }

 private:
  /// A free side, or else an AI's, with the lives that it had left. Without either, it watches.
  static void take_side(World& world, SeatId seat) {
    const Found<ControllerId> players = world.players();
    if (players.size() < 2) {
      world.add_player(seat);
      return;
    }
    for (const ControllerId player : players) {
      if (world.is<PaddleAi>(player)) {
        const Lives inherited = world.get<const Lives>(player);
        world.remove(player);
        world.set(world.add_player(seat), inherited);
        return;
      }
    }
  }
};

bool sides_differ(const World& world) {
  bool differ = true;
  world.each<Lives>([&](ControllerId id, const Lives& player) {
    differ = differ && player_on(world, player.side) == id;
  });
  return differ;
}

void build_court(World& world) {
  const auto paint = [&](Vec3 centre, Vec3 size, std::uint32_t colour) {
    world.set(world.spawn_box(centre, size), Appearance{colour});
  };
  paint({0, -0.5_fx, 0}, {2 * half_length, 0.5_fx, 2 * half_width}, 0x1D4B3A);
  paint({0, -0.25_fx, 0}, {0.08_fx, 0.02_fx, 2 * half_width}, 0x9CC5B3);
  for (const int side : {-1, 1}) {
    paint({0, 0, side * (half_width + 0.15_fx)}, {2 * half_length, 0.5_fx, 0.3_fx}, 0xC9D1D9);
  }
}

}  // namespace
}  // namespace court

Game paddles() {
  using namespace court;
  Game game("paddles", "A ball game for two, on one keyboard, on two seats, or against an AI");
  game.bindings.digital(keys[0][0], {"KeyW", "Gamepad12"})
      .digital(keys[0][1], {"KeyS", "Gamepad13"})
      .digital(keys[1][0], {"ArrowUp"})
      .digital(keys[1][1], {"ArrowDown"})
      .touch_layout("dual-vertical");
  game.settings(seats, lives, shared, ball_speed)
      .components<Lives, Flight, Stance>()
      .mode_state<Rally>()
      .add_class<Ball>()
      .pawn_step<Paddle>(Paddle::step)
      .level("court", build_court)
      .mode<Match, Serve, Missed>()
      .send_event<Serve>()
      .send_event<Missed>()
      .send_event<Hit>(Game::Delivery::droppable)
      .send_event<PhaseChanged>();
  game.always("at most one ball is in play",
              [](const World& world) { return world.actors<Ball>().size() <= 1; })
      .always("each side has at most one player", sides_differ);
  game.allow_rollback = true;
  game.actor_limit = [](const World& /*world*/) { return 32; };
  return game;
}

}  // namespace reprise::games
