#include "input/seat_actions.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "text/words.hpp"

namespace reprise {
namespace {

constexpr auto full_value = static_cast<std::int32_t>(Fixed::raw_one);

template <class Visit>
void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) {
    visit(static_cast<std::size_t>(std::countr_zero(bits)));
  }
}

std::int32_t reading(const Binding& binding, const HeldControls& controls) {
  const auto index = static_cast<std::size_t>(binding.control);
  const std::int32_t whole =
      is_axis(binding.control)
          ? std::clamp(controls.axes[index], -full_value, full_value)
          : static_cast<std::int32_t>((controls.buttons[index / 64] >> (index % 64)) & 1U) *
                full_value;
  if (binding.travel == Travel::whole) {
    return whole;
  }
  return std::max(binding.travel == Travel::positive ? whole : -whole, 0);
}

/// Keeps the entries in order of name, so that they do not depend on how they were reached.
void hold_action(HeldActions& held, Name action, std::int32_t value) {
  auto& entries = held.entries;
  const auto* known = std::ranges::find(entries, action, &HeldActions::Entry::action);
  if (known != entries.end()) {
    entries.erase(static_cast<std::size_t>(known - entries.begin()));
  }
  if (value != 0) {
    entries.push_back({action, value});
    auto* const last = entries.end() - 1;
    std::rotate(
        std::ranges::lower_bound(entries.begin(), last, action, {}, &HeldActions::Entry::action),
        last, entries.end());
  }
}

[[noreturn, gnu::cold, gnu::noinline]] void fail_unknown(std::string_view action,
                                                         const Bindings& bindings) {
  std::vector<std::string_view> names;
  for (const ActionInfo& known : bindings.actions()) {
    names.emplace_back(known.name);
  }
  fail(unknown_word("action", action, names));
}

void count_edge(std::uint16_t& edges) { edges += edges < UINT16_MAX ? 1 : 0; }

}  // namespace

void SeatActions::apply(const InputEvent& event, HeldControls& controls, HeldActions* actions) {
  using Verb = InputEvent::Verb;
  const auto control = static_cast<Control>(event.target);
  switch (event.verb) {
    case Verb::down:
    case Verb::up:
    case Verb::repeat: {
      std::uint64_t& word = controls.buttons[(event.target / 64) % controls.buttons.size()];
      const std::uint64_t bit = std::uint64_t{1} << (event.target % 64);
      word = event.verb == Verb::up ? word & ~bit : word | bit;
      update(bindings_->actions_of(control), event.verb != Verb::repeat, controls, actions);
      break;
    }
    case Verb::axis:
    case Verb::repeat_axis:
      controls.axes[event.target % axis_count] = event.x;
      update(bindings_->actions_of(control), event.verb == Verb::axis, controls, actions);
      break;
    case Verb::set:
    case Verb::repeat_set:
      if (const int action = bindings_->find(Name::from_hash(event.target)); action >= 0) {
        hold_action(*actions, Name::from_hash(event.target), event.x);
        update(std::uint64_t{1} << action, event.verb == Verb::set, controls, actions);
      }
      break;
    case Verb::look:
    case Verb::aim:
      turn(event);
      break;
    case Verb::release:
      controls = {};
      if (actions != nullptr) {
        actions->entries.clear();
      }
      update(held_, true, controls, actions);
      break;
    case Verb::rewind:
      break;
  }
}

void SeatActions::turn(const InputEvent& event) {
  if (event.verb == InputEvent::Verb::look) {
    yaw_turn_ += Angle::from_steps(event.x);
    pitch_turn_ += event.y;
    return;
  }
  aimed_ = {Angle::from_steps(event.x), Angle::from_steps(event.y)};
  yaw_turn_ = {};
  pitch_turn_ = 0;
}

void SeatActions::resolve(const HeldControls& controls, const HeldActions* actions) {
  for (std::size_t action = 0; action < bindings_->actions().size(); ++action) {
    update(std::uint64_t{1} << action, false, controls, actions);
  }
  close_frame();
}

void SeatActions::resolve_changes(HeldInput& before, const HeldControls& controls,
                                  const HeldActions* actions) {
  std::uint64_t changed = 0;
  for (std::size_t word = 0; word < controls.buttons.size(); ++word) {
    for_each_bit(before.controls.buttons[word] ^ controls.buttons[word], [&](std::size_t bit) {
      changed |= bindings_->actions_of(static_cast<Control>((64 * word) + bit));
    });
  }
  if (before.controls.axes != controls.axes) {
    for (std::size_t axis = 0; axis < axis_count; ++axis) {
      if (before.controls.axes[axis] != controls.axes[axis]) {
        changed |= bindings_->actions_of(static_cast<Control>(axis));
      }
    }
  }
  before.controls = controls;

  static constexpr HeldActions none;
  if (const HeldActions& set = actions != nullptr ? *actions : none;
      !std::ranges::equal(before.actions.entries, set.entries)) {
    for (const HeldActions* list : {&std::as_const(before.actions), &set}) {
      for (const HeldActions::Entry& entry : list->entries) {
        const int action = bindings_->find(entry.action);
        changed |= action < 0 ? 0 : std::uint64_t{1} << action;
      }
    }
    before.actions = set;
  }
  if (changed != 0) {
    update(changed, false, controls, actions);
  }
  close_frame();
}

void SeatActions::close_frame() {
  if (const std::uint64_t edges = pressed_ | released_; edges != 0) {
    for_each_bit(edges, [this](std::size_t action) {
      presses_[action] = 0;
      releases_[action] = 0;
    });
    motion_.reset();
    pressed_ = 0;
    released_ = 0;
  }
  aimed_.reset();
  yaw_turn_ = {};
  pitch_turn_ = 0;
}

SeatActions SeatActions::without(std::uint64_t swallowed) const {
  SeatActions rest = with_at_rest(swallowed & held_throughout());
  for_each_bit(swallowed & released_, [&](std::size_t action) { --rest.releases_[action]; });
  return rest;
}

SeatActions SeatActions::with_at_rest(std::uint64_t actions) const {
  SeatActions rest = *this;
  for_each_bit(actions, [&](std::size_t action) {
    rest.values_[action] = 0;
    rest.presses_[action] = 0;
    rest.releases_[action] = 0;
  });
  rest.held_ &= ~actions;
  rest.pressed_ &= ~actions;
  rest.released_ &= ~actions;
  rest.motion_.reset();
  return rest;
}

ControlRotation SeatActions::turned(ControlRotation aim) const {
  constexpr std::int64_t limit = ControlRotation::pitch_limit.steps();
  const ControlRotation from = aimed_.value_or(aim);
  const Angle pitch = clamp(from.pitch, ControlRotation::pitch_limit);
  return {from.yaw + yaw_turn_,
          pitch_turn_ == 0
              ? pitch
              : Angle::from_steps(std::clamp(pitch.steps() + pitch_turn_, -limit, limit))};
}

void SeatActions::update(std::uint64_t changed, bool arm, const HeldControls& controls,
                         const HeldActions* actions) {
  motion_.reset();
  for_each_bit(changed, [&](std::size_t action) {
    const std::uint64_t bit = std::uint64_t{1} << action;
    const bool was_held = (held_ & bit) != 0;
    values_[action] = strongest(action, controls, actions);
    if (was_held == (values_[action] != 0)) {
      return;
    }
    held_ ^= bit;
    if (arm) {
      (was_held ? released_ : pressed_) |= bit;
      count_edge(was_held ? releases_[action] : presses_[action]);
    }
  });
}

std::int32_t SeatActions::strongest(std::size_t action, const HeldControls& controls,
                                    const HeldActions* actions) const {
  // Of equal magnitudes the positive wins, so the order of the bindings does not matter.
  std::int32_t best = 0;
  const auto consider = [&best](std::int32_t value) {
    if (std::pair(detail::magnitude(value), value) > std::pair(detail::magnitude(best), best)) {
      best = value;
    }
  };
  bindings_->each_binding_of(action,
                             [&](const Binding& binding) { consider(reading(binding, controls)); });
  const ActionInfo& info = bindings_->actions()[action];
  if (actions != nullptr) {
    for (const HeldActions::Entry& entry : actions->entries) {
      if (entry.action == info.id) {
        consider(entry.value);
      }
    }
  }
  return info.resolution == Resolution::digital && best != 0 ? full_value : best;
}

Fixed Input::value(Action action) const { return value_at(index_of(action)); }

bool Input::active(Action action) const {
  return (((seat_->active() & ~swallowed_) >> index_of(action)) & 1U) != 0;
}

bool Input::pressed(Action action) {
  const std::size_t index = index_of(action);
  return seat_->presses(index) != 0 && take(&Taken::presses, index, seat_->presses(index));
}

bool Input::released(Action action) {
  const std::size_t index = index_of(action);
  return seat_->releases(index) != 0 && take(&Taken::releases, index, seat_->releases(index));
}

void Input::swallow(Action action) {
  const std::size_t index = index_of(action);
  swallowed_ |= std::uint64_t{may_swallow_} << index;
}

Vec2 Input::axes(std::string_view action) const {
  const auto toward = [&](std::string_view direction) {
    const int index = seat_->bindings().find(Name(action).followed_by(direction));
    return index >= 0 ? value_at(static_cast<std::size_t>(index))
                      : value(Action(std::string(action).append(direction)));
  };
  return {toward("-right") - toward("-left"), toward("-down") - toward("-up")};
}

ControlRotation Input::turned(ControlRotation aim) const { return seat_->turned(aim); }

std::size_t Input::index_of(const Action& action) const {
  const int index = seat_->bindings().find(action.id);
  if (index < 0) [[unlikely]] {
    fail_unknown(action.name, seat_->bindings());
  }
  return static_cast<std::size_t>(index);
}

Fixed Input::value_at(std::size_t index) const {
  return is_swallowed(index) ? 0 : seat_->value(index);
}

// Out of line, since nearly every question finds no edge and needs none of this.
[[gnu::noinline]] bool Input::take(Counts Taken::* edges, std::size_t index, int armed) {
  // Not in one expression: g++ 12 applies `.*` to a copy of what `?:` chose.
  if (!taken_) {
    taken_.emplace(Taken{});
  }
  std::uint16_t& taken = ((*taken_).*edges)[index];
  if (taken == armed || is_swallowed(index)) {
    return false;
  }
  ++taken;
  return true;
}

}  // namespace reprise
