// Usage: box2d_baseline MOVERS STEPS. Prints the CPU seconds that Box2D 2.4 takes for one step.
//
// The scene is as crowded as an arena: each 16 movers have 32 x 32 m and 20 boxes, and cast 4 rays
// a step.

#include <box2d/box2d.h>

#include <cmath>
#include <cstdio>
#include <ctime>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr float mover_radius = 0.5F;
constexpr float mover_speed = 6;
constexpr float ray_length = 20;
constexpr std::size_t steps_on_one_heading = 20;

struct NearestHit : b2RayCastCallback {
  float ReportFixture(b2Fixture* /*fixture*/, const b2Vec2& /*point*/, const b2Vec2& /*normal*/,
                      float fraction) override {
    return fraction;
  }
};

class Scene {
 public:
  explicit Scene(std::size_t movers) {
    world_.SetAllowSleeping(false);
    const float reach = 16 * std::sqrt(static_cast<float>(movers) / 16);
    for (const float side : {-reach - 0.5F, reach + 0.5F}) {
      place_box({side, 0}, {0.5F, reach + 1});
      place_box({0, side}, {reach + 1, 0.5F});
    }
    for (std::size_t box = 0; box < movers * 20 / 16; ++box) {
      const b2Vec2 centre = within(reach);
      place_box(centre, b2Vec2(1, 1) + within(0.5F));
    }
    // Drawn ahead, so that the steps time Box2D and not trigonometry.
    for (b2Vec2& heading : headings_) {
      heading = b2Rot(b2_pi * within(1).x).GetXAxis();
    }
    while (movers_.size() < movers) {
      place_mover(within(reach - 1));
    }
  }

  void step() {
    for (std::size_t turn = steps_++; Mover & mover : movers_) {
      if (turn++ % steps_on_one_heading == 0) {
        mover.velocity = mover_speed * any_heading();
      }
      mover.body->SetLinearVelocity(mover.velocity);
    }
    world_.Step(1.0F / 60, 8, 3);
    for (std::size_t ray = 0; ray < movers_.size() / 4; ++ray) {
      const b2Vec2 heading = any_heading();
      const b2Vec2 muzzle = movers_[shots_++ % movers_.size()].body->GetPosition() +
                            ((mover_radius + 0.1F) * heading);
      NearestHit hit;
      world_.RayCast(&hit, muzzle, muzzle + (ray_length * heading));
    }
  }

 private:
  struct Mover {
    b2Body* body;
    b2Vec2 velocity;
  };

  b2Vec2 within(float reach) {
    std::uniform_real_distribution<float> coordinate(-reach, reach);
    return {coordinate(random_), coordinate(random_)};
  }
  b2Vec2 any_heading() { return headings_[random_() % headings_.size()]; }

  b2Body* place(b2BodyType type, b2Vec2 centre, const b2Shape& shape) {
    b2BodyDef definition;
    definition.type = type;
    definition.position = centre;
    definition.fixedRotation = true;
    b2Body* body = world_.CreateBody(&definition);
    body->CreateFixture(&shape, 1);
    return body;
  }
  void place_box(b2Vec2 centre, b2Vec2 half_size) {
    b2PolygonShape box;
    box.SetAsBox(half_size.x, half_size.y);
    place(b2_staticBody, centre, box);
  }
  void place_mover(b2Vec2 centre) {
    b2CircleShape circle;
    circle.m_radius = mover_radius;
    movers_.push_back({place(b2_dynamicBody, centre, circle), mover_speed * any_heading()});
  }

  b2World world_{{0, 0}};
  std::minstd_rand random_{2};  ///< the layout moves the cost by up to a quarter
  std::vector<b2Vec2> headings_ = std::vector<b2Vec2>(256);
  std::vector<Mover> movers_;
  std::size_t steps_ = 0;
  std::size_t shots_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: box2d_baseline MOVERS STEPS\n", stderr);
    return 2;
  }
  Scene scene(std::stoul(argv[1]));
  const auto seconds_for = [&scene](int steps) {
    const std::clock_t began = std::clock();
    for (int step = 0; step < steps; ++step) {
      scene.step();
    }
    return static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC / steps;
  };
  seconds_for(150);  // the first steps cost more, while overlaps clear and the tree balances
  std::printf("%.9f\n", seconds_for(std::stoi(argv[2])));
}
