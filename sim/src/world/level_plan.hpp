#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reprise/setup.hpp"
#include "world/column.hpp"

namespace reprise::detail {

class Engine;

/// Checks every name and value of a level file, and gives the function that builds it. So a wrong
/// level is rejected before tick 0, with its file and line, and not when its turn comes.
LevelEntry plan_level(const Level& level, Engine& engine);

}  // namespace reprise::detail
