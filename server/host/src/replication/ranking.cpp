#include "replication/ranking.hpp"

#include <limits>
#include <utility>

#include "reprise/game.hpp"
#include "reprise/simulation.hpp"
#include "reprise/world.hpp"

namespace reprise {
namespace {

/// Their ratio bounds how long the lowest waits for the highest.
constexpr int lowest_priority = 1;
constexpr int highest_priority = 100;
constexpr float half_priority_metres = 16;

float squared_distance_to_box(Vec3 point, Vec3 centre, Vec3 half_size) {
  const auto gap = [](Fixed offset, Fixed half) {
    return static_cast<float>(std::max(abs(offset) - half, Fixed()).to_double());
  };
  const Vec3 offset = point - centre;
  const float x = gap(offset.x, half_size.x);
  const float y = gap(offset.y, half_size.y);
  const float z = gap(offset.z, half_size.z);
  return (x * x) + (y * y) + (z * z);
}

}  // namespace

const Ranking::Place& Ranking::place_of(EntityId entity) {
  const auto [found, is_new] = places_.try_emplace(entity.value);
  Place& place = found->second;
  if (!is_new) {
    return place;
  }
  const World& world = simulation_->world();
  // A controller is as near as what it looks through.
  const auto* controller = world.find<Controller>(entity);
  EntityId body = entity;
  if (controller != nullptr) {
    body = controller->pawn ? controller->pawn : controller->view_target;
  }
  if (const auto* transform = world.find<Transform>(body)) {
    place.placed = true;
    place.centre = transform->position;
  }
  if (const auto* collider = world.find<Collider>(entity)) {
    place.centre += collider->offset;
    place.half_size = collider->shape.half_size();
  }
  return place;
}

void Ranking::follow(const Capture& capture, Seats seats, Viewer& viewer) {
  if (std::exchange(capture_, capture.number) != capture.number) {
    places_.clear();
  }
  const World& world = simulation_->world();
  viewer.own.clear();
  bool found = false;
  for (const SeatId seat : seats) {
    const ControllerId controller = world.player_at(seat);
    if (!controller) {
      continue;
    }
    viewer.own.push_back(controller.value);
    if (const ActorId pawn = world.pawn_of(controller)) {
      viewer.own.push_back(pawn.value);
    }
    if (const Place& place = place_of(controller); place.placed) {
      if (!std::exchange(found, true)) {
        viewer.viewpoints.clear();
      }
      viewer.viewpoints.push_back(place.centre);
    }
  }
  if (viewer.viewpoints.empty()) {
    viewer.viewpoints.emplace_back();
  }
}

float Ranking::priority(std::uint32_t key, Seats seats, const Viewer& viewer) {
  if (const auto& ask = simulation_->game().snapshot_priority) {
    const World& world = simulation_->world();
    int best = seats.empty() ? ask(world, no_seat, {key}) : lowest_priority;
    for (const SeatId seat : seats) {
      best = std::max(best, ask(world, seat, {key}));
    }
    return static_cast<float>(std::clamp(best, lowest_priority, highest_priority));
  }

  constexpr float half_way = half_priority_metres * half_priority_metres;
  // What has no place, such as the score of a player who is dead, is neither near nor far.
  float nearest = half_way;
  if (const Place& place = place_of({key}); place.placed) {
    nearest = std::numeric_limits<float>::infinity();
    for (const Vec3& viewpoint : viewer.viewpoints) {
      nearest =
          std::min(nearest, squared_distance_to_box(viewpoint, place.centre, place.half_size));
    }
  }
  return lowest_priority + ((highest_priority - lowest_priority) * half_way / (half_way + nearest));
}

}  // namespace reprise
