#include "reprise/pointing.hpp"

#include "collision/solid.hpp"
#include "reprise/world.hpp"

namespace reprise {

Pointing Pointing::checked(const World& world, SeatId seat) const {
  return {detail::to_vector(detail::to_place(point)), world.sees(seat, actor) ? actor : ActorId{}};
}

}  // namespace reprise
