#include <cmath>
#include <numbers>
#include <sstream>

#include "stub_game.hpp"

namespace reprise::test {
namespace {

constexpr double one_step = 1.0 / Fixed::raw_one;

double radians(Angle angle) { return angle.steps() * 2 * std::numbers::pi / Angle::steps_per_turn; }

}  // namespace

TEST_CASE("literals read as written") {
  CHECK((4.5_fx).raw() == 4 * 65536 + 32768);
  CHECK((90_deg).steps() == 16384);
  CHECK(360_deg == 0_deg);
  CHECK(parse_fixed("-1e-1") == -0.1_fx);
  CHECK(parse_fixed("+.25") == 0.25_fx);
  for (const char* wrong : {"", "-", ".", "1,5", "1e", "nan", "0x10", "1 ", "2147483648"}) {
    CHECK_FALSE(parse_fixed(wrong).has_value());
  }
}

TEST_CASE("products, quotients and roots are within their stated error, and symmetric about zero") {
  Random random(1);
  int wrong = 0;
  for (int round = 0; round < 20000; ++round) {
    const Fixed a = random.between(-1000, 1000);
    const Fixed b = random.between(0.01_fx, 1000);
    const double root_error = std::sqrt(b.to_double()) - sqrt(b).to_double();
    const bool right =
        std::abs((a * b).to_double() - (a.to_double() * b.to_double())) <= one_step * 0.501 &&
        std::abs((a / b).to_double() - (a.to_double() / b.to_double())) <= one_step * 0.501 &&
        root_error >= 0 && root_error < one_step && -a * b == -(a * b) && -a / b == -(a / b) &&
        a * 0 == 0 && parse_fixed(to_string(a)) == a;
    wrong += right ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(Fixed::from_raw(1) * 0.5_fx == Fixed::from_raw(1));
  CHECK(Fixed::from_raw(-1) * 0.5_fx == Fixed::from_raw(-1));
}

TEST_CASE("sine, cosine and arctangent are within one step at every angle") {
  int wrong = 0;
  for (int steps = 0; steps < Angle::steps_per_turn; ++steps) {
    const Angle angle = Angle::from_steps(steps);
    const auto scaled = [](double part) { return Fixed::from_raw(std::llround(part * 1e9)); };
    const Angle back = atan2(scaled(std::sin(radians(angle))), scaled(std::cos(radians(angle))));
    const bool right = std::abs(sin(angle).to_double() - std::sin(radians(angle))) <= one_step &&
                       std::abs(cos(angle).to_double() - std::cos(radians(angle))) <= one_step &&
                       sin(-angle) == -sin(angle) && std::abs((back - angle).steps()) <= 1 &&
                       Angle::from_degrees(angle.degrees()) == angle;
    wrong += right ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(sin(90_deg) == 1);
  CHECK(cos(90_deg) == 0);
}

TEST_CASE(
    "yaw 0 faces -Z with +X on the right, positive yaw turns left and positive pitch looks up") {
  CHECK(forward(0_deg) == Vec3{0, 0, -1});
  CHECK(right(0_deg) == Vec3{1, 0, 0});
  CHECK(forward(90_deg) == Vec3{-1, 0, 0});
  CHECK(forward(0_deg, 90_deg) == Vec3{0, 1, 0});
  CHECK(yaw_of({-3, 0, 0}) == 90_deg);
  CHECK(pitch_of({0, 2, -2}) == 45_deg);
}

TEST_CASE("distances across a 10 km world are exact") {
  CHECK(length_squared(Vec3{10000, 10000, 10000}) == 300'000'000);
  CHECK(distance({-3000, 0, 0}, {3000, 0, 8000}) == 10000);
}

TEST_CASE("overflow wraps, unless the build is checked, and division by zero is an error") {
  const Fixed large = Fixed::from_raw(INT64_MAX);
  if constexpr (!detail::checked_build) {
    CHECK((large + Fixed::from_raw(1)).raw() == INT64_MIN);
    CHECK(large * 2 == Fixed::from_raw(-2));
  }
  CHECK_THROWS_WITH(Fixed(1) / 0, contains("division by zero"));
  CHECK_THROWS_WITH(sqrt(Fixed(-1)), contains("square root of -1"));
}

TEST_CASE("random streams are even, repeatable and apart from each other") {
  Random random(7);
  std::array<int, 6> faces{};
  for (int roll = 0; roll < 60000; ++roll) {
    ++faces[static_cast<std::size_t>(random.integer(0, 5))];
  }
  for (const int count : faces) {
    CHECK(std::abs(count - 10000) < 400);
  }
  const std::uint64_t first = Random(7).bits();
  CHECK(Random(7).bits() == first);
  CHECK(Random(7, 1).bits() != first);
  CHECK(Random(8).bits() != first);
}

TEST_CASE("two draws from one stream in one expression are an error") {
  Random random(1);
  CHECK_THROWS_WITH(random.integer(0, 9) - random.integer(0, 9), contains("one expression"));
  CHECK_NOTHROW(random.integer(0, 9));
}

TEST_CASE("a vector of two axes has a length") { CHECK(length(Vec2{3, -4}) == 5); }

TEST_CASE("an angle divides, and values print as people write them") {
  std::ostringstream out;
  out << (-90_deg / 4) << ' ' << Vec3{1, 0, -2.5_fx} << ' ' << Vec2{3, 4} << ' ' << ActorId{{7}};
  CHECK(out.str() == "-22.5 (1, 0, -2.5) (3, 4) 7");
}

}  // namespace reprise::test
