#pragma once

// The classes that a game derives from. They are hooks over state and have no memory of their
// own: one const object serves every entity of a class, in every match. Each names itself with
// `static constexpr std::string_view name`, which is what replays and level files know it by.

#include <string_view>

#include "reprise/gameplay/components.hpp"
#include "reprise/state/table.hpp"

namespace reprise {

/// Why an actor or a controller ends play.
enum class EndReason : std::uint8_t { destroyed, level_closed };

/// Something in the world. A pawn is an actor that a controller possesses.
struct Actor {
  static constexpr std::string_view name = "Actor";
  virtual ~Actor() = default;

  /// Adds the class's components. A level file's values are written over them afterwards.
  virtual void construct(World& /*world*/, ActorId /*self*/) const {}
  /// Comes once the actor is built; in a level, once all its actors are.
  virtual void begin_play(World& /*world*/, ActorId /*self*/) const {}
  /// Classes that leave this alone cost nothing on a tick.
  virtual void tick(World& /*world*/, ActorId /*self*/) const {}
  /// Comes at the flush, or as the level closes.
  virtual void end_play(World& /*world*/, ActorId /*self*/, EndReason /*reason*/) const {}
  /// These come once both ends of the link have changed.
  virtual void possessed_by(World& /*world*/, ActorId /*self*/, ControllerId /*by*/) const {}
  virtual void unpossessed(World& /*world*/, ActorId /*self*/, ControllerId /*by*/) const {}
};

/// A pawn that walks, with the default tuning.
struct Walker : Actor {
  static constexpr std::string_view name = "Walker";
  void construct(World& world, ActorId self) const override;
};

/// Scenery: a box of 1 m, until its collider is written.
struct Box : Actor {
  static constexpr std::string_view name = "Box";
  void construct(World& world, ActorId self) const override;
};

/// An actor tagged "spawn", where the default `GameMode::spawn_point` puts pawns.
struct SpawnPoint : Actor {
  static constexpr std::string_view name = "SpawnPoint";
  void construct(World& world, ActorId self) const override;
};

/// Makes a player's aim and intent from its seat's input and the state, and from nothing else.
struct IntentSource {
  virtual ~IntentSource() = default;
  virtual void update(const World& world, ControllerId self, Input& input, Steer& steer) const = 0;
};

/// What the two kinds of controller share. Derive from one of those.
struct ControllerClass {
  virtual ~ControllerClass() = default;

  /// Comes before the controller has a pawn. Add its components here.
  virtual void begin_play(World& /*world*/, ControllerId /*self*/) const {}
  virtual void end_play(World& /*world*/, ControllerId /*self*/, EndReason /*reason*/) const {}
};

/// Drives a pawn from a seat. Its source runs first, then its own tick.
struct PlayerController : ControllerClass {
  static constexpr std::string_view name = "PlayerController";

  /// Null picks the stock source, which needs `move` and `look` in the binding table.
  virtual const IntentSource* source() const { return nullptr; }
  virtual void tick(World& /*world*/, ControllerId /*self*/, Input& /*input*/) const {}
};

/// Drives a pawn from what it sees of the world, by writing its `Steer`. `random` is its own.
struct AiController : ControllerClass {
  static constexpr std::string_view name = "AiController";

  virtual void tick(World& /*world*/, ControllerId /*self*/, Steer& /*steer*/,
                    Random& /*random*/) const {}
};

/// One kind of component, as `GameMode::visible` is asked about it.
class ComponentType {
 public:
  explicit ComponentType(const detail::RowType& type) : type_(&type) {}

  template <class T>
  bool is() const {
    return type_ == &detail::row_type<T>;
  }

 private:
  const detail::RowType* type_;
};

/// The rules of a match. A mode picks its classes by declaring `Pawn`, `Player` and `Ai` again;
/// `using Pawn = void` gives players no pawn.
struct GameMode {
  using Pawn = Walker;
  using Player = PlayerController;
  using Ai = AiController;
  virtual ~GameMode() = default;

  /// Comes on each level, after its actors have begun play. By default, play starts at once.
  virtual void begin_play(World& world) const;
  virtual void tick(World& /*world*/) const {}
  virtual void end_play(World& /*world*/) const {}

  /// Comes when a seat joins, and for each seat on a new level. By default, adds a player unless
  /// the seat has one.
  virtual void seat_joined(World& world, SeatId seat) const;
  /// Comes on each level, after the seats. By default, adds as many as the match asked for.
  virtual void add_bots(World& world, int count) const;
  /// Comes once a new player has its state and controller, before it has a pawn.
  virtual void player_added(World& /*world*/, ControllerId /*player*/) const {}
  /// Comes before a player that left or forfeited loses its pawn.
  virtual void player_leaving(World& /*world*/, ControllerId /*player*/) const {}
  /// Whether the mode's AI should play for a player who has dropped, until it is back.
  virtual bool wants_stand_in(const World& /*world*/, ControllerId /*player*/) const {
    return false;
  }

  /// By default, the actors tagged "spawn" in turn, or else a row along +X.
  virtual Transform spawn_point(World& world, ControllerId player) const;
  /// Comes at the flush, while the pawn's components can still be read.
  virtual void pawn_died(World& /*world*/, ControllerId /*player*/, ActorId /*pawn*/) const {}
  /// A recorded line of text from a seat, or from the host with `no_seat`.
  virtual void command(World& /*world*/, SeatId /*seat*/, std::string_view /*text*/) const {}

  /// Whether a seat (`no_seat`: a spectator) is sent an entity's replicated component. To hide
  /// its `Entity` hides all of it. For the mode's or the game instance's state, `entity` is none.
  virtual bool visible(const World& /*world*/, SeatId /*seat*/, EntityId /*entity*/,
                       ComponentType /*component*/) const {
    return true;
  }
};

}  // namespace reprise
