#pragma once

#include <reprise/game.hpp>

namespace reprise::test {

struct Age {
  std::int32_t years = 12;
};
REPRISE_COMPONENT(Age, years)

/// A game through ten ordinary edits, each on top of the last. `edits` is how many it has had:
///
///    1  a field is added           6  the trees get another colour
///    2  a field is renamed         7  a setting's default is retuned, and another setting goes
///    3  a field is widened         8  an enum is given a new first value
///    4  a class is renamed         9  a component is removed
///    5  a field is removed        10  a rock in the level is moved, where nobody walks
///
/// With `regressed`, a pick that fills the basket to four gives one apple too many.
Game orchard_game(int edits = 0, bool regressed = false);

}  // namespace reprise::test
