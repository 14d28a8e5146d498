#include "reprise/math/decimal.hpp"
#include "support/catch.hpp"

namespace reprise {

TEST_CASE("the checked build reports fixed-point overflow") {
  const Fixed large = 2'000'000'000;
  CHECK_THROWS_WITH(large + large, test::contains("overflow"));
  CHECK_THROWS_WITH(-large - large, test::contains("overflow"));
  CHECK_THROWS_WITH(large * 2, test::contains("overflow"));
  CHECK_THROWS_WITH(large / 0.5_fx, test::contains("overflow"));
}

TEST_CASE("the checked build passes a squared distance across a 10 km world") {
  const Fixed side = 10'000;
  CHECK((side * side) + (side * side) + (side * side) == 300'000'000);
}

}  // namespace reprise
