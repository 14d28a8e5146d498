#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "reprise/input/input.hpp"
#include "reprise/input/record.hpp"
#include "reprise/state/containers.hpp"

namespace reprise {

/// The controls that a seat holds. It names no action, so it means the same under any bindings.
struct HeldControls {
  std::array<std::uint64_t, 4> buttons{};       ///< a bit for each Control
  std::array<std::int32_t, axis_count> axes{};  ///< raw Fixed
};

/// The actions that a seat has set by name to something other than zero.
struct HeldActions {
  struct Entry {
    Name action;
    std::int32_t value = 0;  ///< raw Fixed

    friend bool operator==(const Entry&, const Entry&) = default;
  };
  List<Entry, Bindings::max_actions> entries;
};

/// All that a seat holds.
struct HeldInput {
  HeldControls controls;
  HeldActions actions;
};

/// One seat's actions on one tick: what its held controls come to, and the edges armed so far.
/// Live play, replay and a client's prediction all pass events through this.
class SeatActions {
 public:
  explicit SeatActions(const Bindings& bindings) : bindings_(&bindings) {}

  /// Passes one event through the binding table. `actions` may be null for a seat that has set
  /// none, unless this event does.
  void apply(const InputEvent& event, HeldControls& controls, HeldActions* actions);
  /// As `apply`, for a `look` or `aim` event, which holds nothing.
  void turn(const InputEvent& event);
  /// Works every value out afresh and arms nothing, as after a restore.
  void resolve(const HeldControls& controls, const HeldActions* actions);
  /// The same, for less, if its values are those of `before`. It brings that up to date.
  void resolve_changes(HeldInput& before, const HeldControls& controls, const HeldActions* actions);
  /// Drops this tick's edges and turning.
  void close_frame();

  /// By index into `Bindings::actions`.
  Fixed value(std::size_t action) const { return Fixed::from_raw(values_[action]); }
  int presses(std::size_t action) const { return pressed_ == 0 ? 0 : presses_[action]; }
  int releases(std::size_t action) const { return released_ == 0 ? 0 : releases_[action]; }
  /// The actions that are held or were tapped on this tick, as a bit for each index.
  std::uint64_t active() const { return held_ | pressed_; }
  /// Those that were pressed on this tick and are no longer held.
  std::uint64_t tapped() const { return pressed_ & ~held_; }

  std::uint64_t held() const { return held_; }
  std::uint64_t pressed() const { return pressed_; }
  /// Those that have been held since before this tick, without a break.
  std::uint64_t held_throughout() const { return held_ & ~pressed_ & ~released_; }

  /// As a controller sees the seat if it swallowed these actions on an earlier tick: they are at
  /// rest, and the release that ends that arms no edge.
  SeatActions without(std::uint64_t swallowed) const;
  /// The same for actions that it swallows on this tick, edges and all.
  SeatActions with_at_rest(std::uint64_t actions) const;

  /// `aim` after this tick's `look` and `aim` events.
  ControlRotation turned(ControlRotation aim) const;
  const Bindings& bindings() const { return *bindings_; }

 private:
  friend class StockSteering;
  /// What the stock steering makes of the actions, kept until one of them changes.
  struct Motion {
    Vec2 move;
    std::uint16_t buttons = 0;
  };

  void update(std::uint64_t changed, bool arm, const HeldControls& controls,
              const HeldActions* actions);
  std::int32_t strongest(std::size_t action, const HeldControls& controls,
                         const HeldActions* actions) const;

  const Bindings* bindings_;
  std::uint64_t held_ = 0;
  std::uint64_t pressed_ = 0;
  std::uint64_t released_ = 0;
  std::optional<ControlRotation> aimed_;
  Angle yaw_turn_;
  std::int64_t pitch_turn_ = 0;
  mutable std::optional<Motion> motion_;
  std::array<std::int32_t, Bindings::max_actions> values_{};
  std::array<std::uint16_t, Bindings::max_actions> presses_{};
  std::array<std::uint16_t, Bindings::max_actions> releases_{};
};

}  // namespace reprise
