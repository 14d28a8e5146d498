#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reprise/input/controls.hpp"
#include "reprise/state/name.hpp"

namespace reprise {

/// A typed handle to an action. Declare it once, as `constexpr Action dash{"dash"};`.
struct Action {
  std::string_view name;
  Name id;

  constexpr explicit Action(std::string_view text) : name(text), id(text) {}
};

/// A digital action is 0 or 1. An analog one keeps the value that it was given.
enum class Resolution : std::uint8_t { digital, analog };

/// The part of a control's travel that a binding takes. A half reads from 0 to 1.
enum class Travel : std::uint8_t { whole, positive, negative };

/// A declared action, as a client or a brain lists it.
struct ActionInfo {
  std::string name;
  Name id;
  Resolution resolution = Resolution::digital;
};

/// One control that feeds one action.
struct Binding {
  Control control{};
  Travel travel = Travel::whole;
  std::uint8_t action = 0;  ///< an index into `Bindings::actions`
};

/// Maps controls to named actions, many to many.
class Bindings {
 public:
  static constexpr std::size_t max_actions = 64;

  /// Declares an action, or adds controls to one. "LeftStickX+" and "LeftStickX-" are the halves
  /// of an axis. An unknown control is an error.
  Bindings& digital(Action action, std::initializer_list<std::string_view> controls = {});
  Bindings& analog(Action action, std::initializer_list<std::string_view> controls = {});
  /// Adds a control to the action of this index, as when a table is built from data.
  void bind(std::size_t action, Control control, Travel travel);

  /// Declares the two-axis actions `move` (WASD, arrows, left stick) and `look` (right stick),
  /// each as four analog actions: `move-up`, `move-down`, `move-left`, `move-right`.
  Bindings& move_and_look();

  /// Has the stock intent source pass `move` on as it is, each axis from -1 to 1, as throttle and
  /// steering need. Otherwise it is at most 1 long, so that a diagonal is no faster.
  Bindings& keep_raw_move(bool keep = true) {
    raw_move_ = keep;
    return *this;
  }
  bool keeps_raw_move() const { return raw_move_; }

  /// Picks the on-screen controls, and declares their actions beside `confirm`, `back`, `pause`
  /// and `mute`: "dual-vertical", "dpad-4", "dpad-4-two-buttons", "dual-stick" or
  /// "dual-stick-two-buttons".
  Bindings& touch_layout(std::string_view layout);
  const std::string& touch_layout() const { return touch_layout_; }

  /// In declared order.
  std::span<const ActionInfo> actions() const { return actions_; }
  std::span<const Binding> bindings() const { return bindings_; }

  /// An action's index, or -1.
  int find(Name action) const {
    for (std::size_t at = action.hash;; ++at) {
      const int index = index_[at % index_.size()] - 1;
      if (index < 0 || actions_[static_cast<std::size_t>(index)].id == action) {
        return index;
      }
    }
  }

 private:
  friend class SeatActions;

  /// The actions that a control feeds, as a bit for each index.
  std::uint64_t actions_of(Control control) const {
    return actions_of_[static_cast<std::size_t>(control)];
  }
  template <class Visit>
  void each_binding_of(std::size_t action, Visit visit) const {
    for (std::uint32_t at = last_binding_[action]; at != 0; at = earlier_binding_[at - 1]) {
      visit(bindings_[at - 1]);
    }
  }
  std::size_t declare(Action action, Resolution resolution);
  void bind_named(std::size_t action, std::initializer_list<std::string_view> controls);

  std::vector<ActionInfo> actions_;
  std::vector<Binding> bindings_;
  // A chain for each action, of places in `bindings_` counted from 1.
  std::array<std::uint32_t, max_actions> last_binding_{};
  std::vector<std::uint32_t> earlier_binding_;
  std::string touch_layout_;
  bool raw_move_ = false;
  std::array<std::uint8_t, 256> index_{};
  std::array<std::uint64_t, 256> actions_of_{};
};

}  // namespace reprise
