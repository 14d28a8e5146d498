#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "reprise/simulation.hpp"
#include "reprise/world.hpp"

namespace reprise {

/// A match for a game's own tests: queue input, step, and look at the world or change it.
///
///     TestMatch match(my_game());
///     const ControllerId ada = match.join(0, "Ada");
///     match.down(0, "KeyW").step(60);
class TestMatch {
 public:
  explicit TestMatch(Game game, const MatchSetup& setup = {});

  /// Plays the tick on which the seat joins, and gives its first controller.
  ControllerId join(SeatId seat, std::string_view name = "Player");

  /// These queue input for the next tick.
  TestMatch& down(SeatId seat, std::string_view control);
  TestMatch& up(SeatId seat, std::string_view control);
  TestMatch& tap(SeatId seat, std::string_view control);
  TestMatch& send(SeatId seat, const InputEvent& event);
  TestMatch& send(const SeatChange& change);

  /// Plays so many ticks, or for so long: `step(3s)`.
  TestMatch& step(int ticks = 1);
  TestMatch& step(Delay time);

  /// Hands a player's pawn to a new controller of a class that the game was given.
  template <class Class>
  ControllerId substitute(ControllerId player, SeatId seat = no_seat) {
    const ControllerId substitute = world().add_controller<Class>(seat);
    world().possess(substitute, world().pawn_of(player));
    return substitute;
  }

  /// The events of this type during all the ticks of the last `step`.
  template <class Event>
  std::vector<Event> events() const {
    std::vector<Event> found;
    for (const KeptEvent& event : events_) {
      if (simulation_.description().events[event.type].name == detail::row_type<Event>.name) {
        detail::Codec<Event>::unpack(found.emplace_back(), packed_events_.data() + event.offset);
      }
    }
    return found;
  }

  /// Whether a seat (`no_seat`: a spectator) may be sent an entity, or any field of its `T`.
  template <class T = Entity>
  bool sees(SeatId seat, EntityId entity = {}) const {
    return sees_row(seat, entity, detail::row_type<T>);
  }

  /// Writable, to arrange a scene. What is done through it is in no record, so it cannot replay.
  World& world() { return *simulation_.world_; }
  Simulation& simulation() { return simulation_; }

 private:
  struct KeptEvent {
    std::size_t type = 0;
    std::size_t offset = 0;
  };

  bool sees_row(SeatId seat, EntityId entity, const detail::RowType& type) const;

  std::unique_ptr<const Game> game_;
  Simulation simulation_;
  TickRecord next_;
  std::vector<KeptEvent> events_;
  std::vector<std::byte> packed_events_;
};

}  // namespace reprise
