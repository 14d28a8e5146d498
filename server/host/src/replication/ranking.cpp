#include "replication/ranking.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "reprise/game.hpp"
#include "reprise/simulation.hpp"
#include "reprise/world.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

/// Their ratio bounds how long the lowest waits for the highest.
constexpr int lowest_priority = 1;
constexpr int highest_priority = 100;
constexpr double half_priority_metres = 16;

double squared_distance_to_box(Vec3 point, Vec3 centre, Vec3 half_size) {
  const auto gap = [](Fixed offset, Fixed half) {
    return std::max(std::abs(offset.to_double()) - half.to_double(), 0.0);
  };
  const Vec3 offset = point - centre;
  const double x = gap(offset.x, half_size.x);
  const double y = gap(offset.y, half_size.y);
  const double z = gap(offset.z, half_size.z);
  return (x * x) + (y * y) + (z * z);
}

}  // namespace

void Ranking::survey(std::span<const std::uint32_t> keys) {
  places_.clear();
  for (const std::uint32_t key : keys) {
    places_.push_back(place_of({key}));
  }
}

Ranking::Place Ranking::place_of(EntityId entity) const {
  const World& world = simulation_->world();
  // A controller is as near as what it looks through.
  const Controller* controller = world.find<Controller>(entity);
  EntityId body = entity;
  if (controller != nullptr) {
    body = controller->pawn ? controller->pawn : controller->view_target;
  }
  Place place;
  place.entity = entity;
  place.owner = inspection::owner(*simulation_, entity).value_or(no_seat);
  if (const Transform* transform = world.find<Transform>(body)) {
    place.placed = true;
    place.centre = transform->position;
  }
  if (const Collider* collider = world.find<Collider>(entity)) {
    place.centre += collider->offset;
    place.half_size = collider->shape.half_size();
  }
  return place;
}

void Ranking::follow(Seats seats, std::vector<Vec3>& viewpoints) const {
  bool found = false;
  for (const Place& place : places_) {
    if (place.placed && includes(seats, place.owner)) {
      if (!std::exchange(found, true)) {
        viewpoints.clear();
      }
      viewpoints.push_back(place.centre);
    }
  }
  if (viewpoints.empty()) {
    viewpoints.emplace_back();
  }
}

double Ranking::priority(std::size_t entity, Seats seats, std::span<const Vec3> viewpoints) const {
  const Place& place = places_[entity];
  if (const auto& ask = simulation_->game().snapshot_priority) {
    const World& world = simulation_->world();
    int best = seats.empty() ? ask(world, no_seat, place.entity) : lowest_priority;
    for (const SeatId seat : seats) {
      best = std::max(best, ask(world, seat, place.entity));
    }
    return std::clamp(best, lowest_priority, highest_priority);
  }

  constexpr double half_way = half_priority_metres * half_priority_metres;
  // What has no place, such as the score of a player who is dead, is neither near nor far.
  double nearest = half_way;
  if (place.placed) {
    nearest = std::numeric_limits<double>::infinity();
    for (const Vec3& viewpoint : viewpoints) {
      nearest =
          std::min(nearest, squared_distance_to_box(viewpoint, place.centre, place.half_size));
    }
  }
  return lowest_priority + ((highest_priority - lowest_priority) / (1 + (nearest / half_way)));
}

}  // namespace reprise
