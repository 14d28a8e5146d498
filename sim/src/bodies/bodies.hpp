#pragma once

#include "parts/dynamics.hpp"

namespace reprise::detail {

std::unique_ptr<Dynamics> make_bodies(const DynamicsContext& context);

}  // namespace reprise::detail
