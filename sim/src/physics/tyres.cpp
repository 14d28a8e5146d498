#include "physics/tyres.hpp"

namespace reprise::detail::physics {
namespace {

/// A body that is lighter than this share of a vehicle is driven over as if it were scenery.
constexpr std::int64_t lightest_ground = 4;

template <class Visit>
void with_ground(Twist* ground, Visit visit) {
  if (Still world; ground == nullptr) {
    visit(world);
  } else {
    visit(*ground);
  }
}

}  // namespace

template <class Ground>
void Tyres::Tyre::grip(Twist& own, Ground& under) {
  const std::int64_t rolling =
      brake == 0 ? drive : drive + within_limit(ahead.impulse_for(own, under, 0) - drive, brake);
  const auto [forwards, sideways] = within_circle(rolling, aside.impulse_for(own, under, 0), most);
  if (forwards != ahead.impulse) {
    ahead.settle(own, under, forwards);
  }
  aside.settle(own, under, sideways);
}

Tyres::Tyres(Solver& solver, std::uint32_t vehicle, const Basis& basis, const Tuning& tuning)
    : solver_(solver),
      vehicle_(solver.movers[vehicle]),
      basis_(basis),
      tuning_(tuning),
      radians_(tuning.frequency.raw() * fine_per_raw * 710 / 113) {
  forecast(vehicle);
}

Twist& Tyres::forecast(std::uint32_t mover) {
  if (const auto found = std::ranges::find(forecasts_, mover, &Forecast::mover);
      found != forecasts_.end()) {
    return found->velocity;
  }
  const Mover& body = solver_.movers[mover];
  Twist velocity{body.velocity.linear + multiplied(body.gain.linear, solver_.substeps()),
                 body.velocity.angular + multiplied(body.gain.angular, solver_.substeps())};
  solver_.limit_speed(velocity);
  return forecasts_.emplace_back(Forecast{mover, velocity, velocity}).velocity;
}

const Tyres::Directions& Tyres::directions_of(const Footing& footing) {
  if (footing.normal != directions_.normal || footing.heading != directions_.heading) {
    const auto& [right, up, back] = basis_.axes;
    const Point axle = divided(
        multiplied(right, footing.heading.y.raw()) - multiplied(back, footing.heading.x.raw()),
        2 * Fixed::raw_one);
    const Point ahead = quick_direction(outer(footing.normal, axle));
    directions_ = {footing.normal, footing.heading, fine_direction(ahead),
                   divided(outer(ahead, footing.normal), unit * (unit / fine_one))};
  }
  return directions_;
}

[[gnu::noinline, gnu::flatten]] void Tyres::add(const Footing& footing) {
  const Mover& ground = solver_.movers[footing.ground];
  const Coupling coupling(vehicle_, ground, ground.mass * lightest_ground >= vehicle_.mass);
  const Point arm = Coupling::arm_for(vehicle_, footing.point - vehicle_.centre);
  const Point ground_arm =
      footing.ground == 0 ? Point{} : Coupling::arm_for(ground, footing.point - ground.centre);
  Twist* under = footing.ground == 0 ? nullptr : &forecast(footing.ground);

  // Each spring carries its share of the vehicle, and has its frequency.
  const Row spring = coupling.sliding(fine_direction(footing.normal), arm, ground_arm);
  const std::int64_t rising =
      within_limit(spring.speed(vehicle_.velocity, ground.velocity), INT32_MAX);
  const std::int64_t wanted = times(radians_, footing.pressed_in * fine_per_raw) -
                              times(2 * tuning_.damping.raw() * fine_per_raw, rising);
  std::int64_t lift = times(radians_, std::max<std::int64_t>(wanted, 0)) / tuning_.shares;
  if (coupling.lighter_mass() != vehicle_.mass) {
    lift = times(lift, vehicle_.mass * fine_one / coupling.lighter_mass());
  }
  lift = std::min(lift, 256 * fine_one);

  const Point& up = basis_.axes[y_axis];
  const Point tyre_arm = arm - scaled(up, rounding_shift(along(up, arm) * (1 - tuning_.lean).raw(),
                                                         Fixed::fraction_bits));
  const Directions& way = directions_of(footing);
  Tyre& tyre = tyres_.emplace_back(
      Tyre{under, coupling.sliding(way.ahead, tyre_arm, ground_arm),
           coupling.sliding(way.aside, tyre_arm, ground_arm),
           footing.drives && tuning_.drive != 0 ? coupling.to_row(tuning_.drive) : 0,
           tuning_.brake != 0 ? coupling.to_row(tuning_.brake) : 0,
           times(tuning_.grip.raw() * fine_per_raw, lift)});
  tyre.aside.weigh(tyre.aside.answer_to(tyre.aside));
  if (tyre.brake != 0) {
    tyre.ahead.weigh(tyre.ahead.answer_to(tyre.ahead));
  }
  // All drive before any grips, or the first would seem to be turning the vehicle.
  with_ground(under, [&](auto& other) {
    spring.push(forecasts_[0].velocity, other, lift);
    tyre.ahead.settle(forecasts_[0].velocity, other, within_limit(tyre.drive, tyre.most));
  });
}

[[gnu::flatten]] void Tyres::apply() {
  // What two passes leave is a slip too slow to see, but for a vehicle that should stand.
  const Point speed = to_fine(vehicle_.velocity.linear);
  for (int pass = tuning_.drive == 0 && is_within(speed, fine_one / 2) ? 12 : 2; pass > 0; --pass) {
    for (Tyre& tyre : tyres_) {
      with_ground(tyre.ground, [&](auto& under) { tyre.grip(forecasts_[0].velocity, under); });
    }
  }
  const std::int64_t share = fine_one / solver_.substeps();
  for (auto& [mover, untouched, velocity] : forecasts_) {
    solver_.limit_speed(velocity);
    Twist& gain = solver_.movers[mover].gain;
    gain = {gain.linear + multiplied(to_fine(velocity.linear - untouched.linear), share),
            gain.angular + multiplied(to_fine(velocity.angular - untouched.angular), share)};
  }
}

}  // namespace reprise::detail::physics
