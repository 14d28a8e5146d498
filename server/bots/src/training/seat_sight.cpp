#include "training/seat_sight.hpp"

#include "replication/capture.hpp"

namespace reprise::training {
namespace {

std::size_t index_of(const Description& description, std::string_view table) {
  return static_cast<std::size_t>(find_table(description, table) - description.tables.data());
}

}  // namespace

EngineTables::EngineTables(const Description& description)
    : entity(index_of(description, "Entity")),
      transform(index_of(description, "Transform")),
      controller(index_of(description, "Controller")),
      player(index_of(description, "PlayerState")),
      character(index_of(description, "Character")),
      match(index_of(description, "MatchState")) {}

Transform MatchSight::as_sent(Transform place, EntityId character) const {
  const bool is_rounded = world_->controller_of(ActorId{character}) &&
                          inspection::owner(*simulation_, character) != seat_;
  return is_rounded ? as_others_see(place) : place;
}

}  // namespace reprise::training
