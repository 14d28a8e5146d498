#pragma once

#include "snapshot/layout.hpp"

namespace reprise {

/// One for all the matches that have this description, so that it stays in the cache.
std::shared_ptr<const StateLayout> shared_state_layout(const Description& description);

}  // namespace reprise
