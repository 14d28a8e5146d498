#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "reprise/simulation.hpp"
#include "reprise/state/spelling.hpp"
#include "reprise/world.hpp"

namespace reprise {
namespace detail {
class ReachedStates;
}  // namespace detail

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
  /// The same for a user, as a script spells one: `id=ada team=1`.
  ControllerId join_as(SeatId seat, std::string_view name, std::string_view user);

  /// These queue input for the next tick.
  TestMatch& down(SeatId seat, std::string_view control);
  TestMatch& up(SeatId seat, std::string_view control);
  TestMatch& tap(SeatId seat, std::string_view control);
  TestMatch& send(SeatId seat, const InputEvent& event);
  TestMatch& send(const SeatChange& change);
  /// A typed command, as a script spells it or by type. Rejects what a server would.
  TestMatch& send_command(SeatId seat, std::string_view text);
  template <detail::Named Command>
  TestMatch& send_command(SeatId seat, const Command& command) {
    return send_command(seat, detail::spell_command(command));
  }

  /// Plays so many ticks, or for so long: `step(3s)`. Fails on a tick that breaks an invariant.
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
    return events_for<Event>(std::nullopt);
  }
  /// Those of them that a seat (`no_seat`: a spectator) is sent.
  template <class Event>
  std::vector<Event> events_sent_to(SeatId seat) const {
    return events_for<Event>(seat);
  }

  /// Whether a seat (`no_seat`: a spectator) may be sent an entity, or any field of its `T`.
  template <class T = Entity>
  bool sees(SeatId seat, EntityId entity = {}) const {
    return sees_row(seat, entity, detail::row_type<T>);
  }

  /// Whether the `sometimes` condition of this name has held after any tick so far.
  bool reached(std::string_view condition_name) const;

  /// Writable, to arrange a scene. What is done through it is in no record, so it cannot replay.
  World& world() { return *simulation_.world_; }
  Simulation& simulation() { return simulation_; }

 private:
  struct KeptEvent {
    std::size_t type = 0;
    std::size_t offset = 0;
    bool to_all = false;
    std::vector<SeatId> seats{};
  };

  template <class Event>
  std::vector<Event> events_for(std::optional<SeatId> seat) const {
    std::vector<Event> found;
    for (const std::byte* packed : kept_events(detail::row_type<Event>, seat)) {
      detail::Codec<Event>::unpack(found.emplace_back(), packed);
    }
    return found;
  }
  std::vector<const std::byte*> kept_events(const detail::RowType& type,
                                            std::optional<SeatId> seat) const;
  bool sees_row(SeatId seat, EntityId entity, const detail::RowType& type) const;

  std::unique_ptr<const Game> game_;
  Simulation simulation_;
  TickRecord next_;
  std::vector<KeptEvent> events_;
  std::vector<KeptEvent> sent_events_;
  std::vector<std::byte> packed_events_;
  std::shared_ptr<detail::ReachedStates> reached_;
};

}  // namespace reprise
