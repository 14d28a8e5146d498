#include "parts/audiences.hpp"

#include "reprise/world.hpp"

namespace reprise::detail {
namespace {

void list_team(const World& world, const MatchConfig& config, int team,
               std::vector<SeatId>& seats) {
  if (!config.game().team_of) {
    fail("an event is for a team, but the game has no `team_of`");
  }
  for (const SeatId seat : world.seats()) {
    if (config.game().team_of(world, seat) == team) {
      seats.push_back(seat);
    }
  }
}

void list_seeing(const World& world, const MatchConfig& config, EntityId entity,
                 std::vector<SeatId>& seats) {
  Found<SeatId> viewers = world.seats();
  viewers.push_back(no_seat);
  const bool has_place = world.has<Transform>(entity);
  for (const SeatId seat : viewers) {
    const auto shows = [&](const RowType& type) {
      return config.mode().visible(world, seat, entity, ComponentType(type));
    };
    if (shows(row_type<Entity>) && (!has_place || shows(row_type<Transform>))) {
      seats.push_back(seat);
    }
  }
}

}  // namespace

bool RecipientList::append(const World& world, const MatchConfig& config, Recipients to,
                           std::vector<SeatId>& seats) {
  using enum Recipients::Rule;
  if (to.rule_ == seat) {
    seats.push_back(static_cast<SeatId>(to.subject_));
  } else if (to.rule_ == team) {
    list_team(world, config, static_cast<int>(to.subject_), seats);
  } else if (const EntityId entity{static_cast<std::uint32_t>(to.subject_)};
             to.rule_ == seeing && world.has<Entity>(entity)) {
    if (!config.registry().filters_visibility) {
      return true;
    }
    list_seeing(world, config, entity, seats);
  }
  return to.rule_ == all;
}

}  // namespace reprise::detail
