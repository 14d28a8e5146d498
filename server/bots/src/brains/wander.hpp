#pragma once

#include "reprise/brain.hpp"

namespace reprise {

/// Works the keys of any game at random, and turns in strokes of the mouse. It never looks.
std::unique_ptr<Brain> make_wander(const BrainContext& context);

}  // namespace reprise
