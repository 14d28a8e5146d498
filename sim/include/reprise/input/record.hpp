#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reprise/input/controls.hpp"
#include "reprise/math/angle.hpp"
#include "reprise/state/handles.hpp"
#include "reprise/state/name.hpp"

namespace reprise {

/// One thing that a seat did, before the binding table has seen it.
struct InputEvent {
  /// The numbers are stored in files and sent by clients: add to the end only.
  enum class Verb : std::uint8_t {
    down,
    up,
    repeat,
    axis,
    set,
    look,
    aim,
    release,
    rewind,
    repeat_axis,
    repeat_set
  };

  Verb verb = Verb::release;
  std::uint32_t target = 0;  ///< a Control, or the Name of an action
  std::int32_t x = 0;        ///< a raw Fixed; for `look` and `aim`, yaw in steps
  std::int32_t y = 0;        ///< for `look` and `aim`, pitch in steps

  /// These three take a key or a button. `repeat` holds it down but never arms an edge.
  static InputEvent down(Control control);
  static InputEvent up(Control control);
  static InputEvent repeat(Control control);
  /// Moves an axis to a value from -1 to 1.
  static InputEvent axis(Control control, Fixed value);
  /// Sets an action by name, as a touch control does, to a value within +-32,767.
  static InputEvent set(Name action, Fixed value);
  /// Turns by this much.
  static InputEvent look(Angle yaw, Angle pitch);
  /// Faces this way.
  static InputEvent aim(Angle yaw, Angle pitch);
  /// Lets go of everything.
  static InputEvent release();
  /// From now on this seat sees others so many ticks late. The simulation caps it at 250 ms.
  static InputEvent rewind(Fixed ticks);
  /// As `axis` and `set`, but these arm no edge. They say what is still held after a release.
  static InputEvent repeat_axis(Control control, Fixed value);
  static InputEvent repeat_set(Name action, Fixed value);

  /// Whether `target` is the Name of an action.
  bool names_action() const { return verb == Verb::set || verb == Verb::repeat_set; }

  friend bool operator==(const InputEvent&, const InputEvent&) = default;
};

/// Whether the functions above could have made this event. Check all that comes from outside.
bool is_valid(const InputEvent& event);

/// An event, with the seat that it came from.
struct SeatEvent {
  SeatId seat = 0;
  InputEvent event;

  friend bool operator==(const SeatEvent&, const SeatEvent&) = default;
};

/// Of a player's or a match's name, and of a command or a forfeit's reason.
inline constexpr std::size_t max_name_bytes = 64;
inline constexpr std::size_t max_command_bytes = 256;

/// A change to who is playing, or a command for the game mode.
struct SeatChange {
  /// The numbers are stored in files: add to the end only.
  enum class Verb : std::uint8_t {
    join,       ///< `text` is the player's name
    leave,      ///< the seat's controllers and pawns go
    command,    ///< `text` goes to GameMode::command; the seat may be `no_seat`
    forfeit,    ///< the player is out but stays in the result; `text` is the reason
    stand_in,   ///< the player is away: the mode's AI takes over, if the mode wants that
    take_back,  ///< the player is back
    send,       ///< `text` is a typed command, as a script spells it; the seat may be `no_seat`
    user,  ///< `text` is the seat's User. Straight after its join, it is known as the seat joins
  };

  Verb verb = Verb::join;
  SeatId seat = 0;
  std::string text;

  bool is_command() const { return verb == Verb::command || verb == Verb::send; }

  friend bool operator==(const SeatChange&, const SeatChange&) = default;
};

/// Why a player's name cannot be used, or an empty string if it can. A name is 1 to 64 bytes of
/// UTF-8 with no control characters.
std::string name_problem(std::string_view name);

/// All that enters a match on one tick. Changes apply first, then events, each in order.
/// A join to a taken or missing seat is an error; anything else for an empty seat does nothing.
struct TickRecord {
  std::vector<SeatChange> changes;
  std::vector<SeatEvent> events;

  void clear() {
    changes.clear();
    events.clear();
  }
  friend bool operator==(const TickRecord&, const TickRecord&) = default;
};

}  // namespace reprise
