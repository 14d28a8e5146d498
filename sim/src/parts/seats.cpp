#include "parts/seats.hpp"

#include <algorithm>

#include "parts/history.hpp"

namespace reprise::detail {

Seats::Seats(Store& store, const MatchConfig& config)
    : taken_(store.rows<Seat>()),
      held_controls_(store.rows<HeldControls>()),
      held_actions_(store.rows<HeldActions>()),
      longest_lag_(longest_rewind(config.game().tick_rate)),
      at_rest_(config.game().bindings),
      actions_(static_cast<std::size_t>(config.seat_count()), at_rest_),
      sources_(actions_.size()) {}

void Seats::take(SeatId seat, const std::string& name) {
  if (seat >= actions_.size()) {
    reject("there is no seat " + std::to_string(seat) + ": the setting 'seats' is " +
           std::to_string(actions_.size()));
  }
  if (taken_.has(seat)) {
    reject("seat " + std::to_string(seat) + " is already taken");
  }
  if (const std::string problem = name_problem(name); !problem.empty()) {
    reject(problem + ": " + in_quotes(name));
  }
  taken_.add(seat, {std::string_view(name)});
  held_controls_.add(seat);
}

void Seats::vacate(SeatId seat) {
  assert(taken_.has(seat));
  taken_.remove(seat);
  held_controls_.remove(seat);
  held_actions_.remove(seat);
  actions_[seat] = at_rest_;
  sources_[seat] = {};
}

Found<SeatId> Seats::taken() const {
  Found<SeatId> found;
  for (const std::uint32_t seat : taken_.keys()) {
    found.push_back(static_cast<SeatId>(seat));
  }
  std::sort(found.begin(), found.end());
  return found;
}

[[gnu::flatten]] void Seats::open_tick() {
  // An empty seat is at rest already.
  SeatActions* const actions = actions_.data();
  for (const std::uint32_t seat : taken_.keys()) {
    actions[seat].close_frame();
  }
}

void Seats::apply(std::span<const SeatEvent> input) {
  using Verb = InputEvent::Verb;
  for (const auto& [seat, event] : input) {
    const std::uint32_t row = held_controls_.table().find(seat);
    if (row == Table::absent) {
      continue;
    }
    if (event.verb == Verb::look || event.verb == Verb::aim) {
      actions_[seat].turn(event);
    } else if (event.verb == Verb::rewind) {
      taken_.edit(seat).lag = clamp(Fixed::from_raw(event.x), 0, longest_lag_);
    } else {
      HeldActions* set_by_name = nullptr;
      if (held_actions_.has(seat)) {
        set_by_name = &held_actions_.edit(seat);
      } else if (event.names_action()) {
        set_by_name = &held_actions_.add(seat);
      }
      actions_[seat].apply(event, held_controls_.edit_row(row), set_by_name);
      sources_[seat].controls = held_controls_[row];
      if (set_by_name != nullptr && (event.names_action() || event.verb == Verb::release)) {
        sources_[seat].actions = *set_by_name;
      }
    }
  }
}

SeatActions Seats::resolve(SeatId seat) const {
  SeatActions actions = at_rest_;
  if (const HeldControls* controls = held_controls_.find(seat)) {
    actions.resolve(*controls, held_actions_.find(seat));
  }
  return actions;
}

void Seats::rebuild_caches() {
  std::ranges::fill(actions_, at_rest_);
  std::ranges::fill(sources_, HeldInput{});
  mend_caches();
}

[[gnu::flatten]] void Seats::mend_caches() {
  static constexpr HeldControls none;
  for (std::uint32_t seat = 0; seat < actions_.size(); ++seat) {
    const HeldControls* controls = held_controls_.find(seat);
    actions_[seat].resolve_changes(sources_[seat], controls != nullptr ? *controls : none,
                                   held_actions_.find(seat));
  }
}

void Seats::check_state(const Require& require) const {
  for (const std::uint32_t seat : taken_.keys()) {
    require(seat < actions_.size() && held_controls_.has(seat), "Seat has a row for nobody");
  }
  for (const HeldActions& held : held_actions_.all()) {
    // An action that this build's table lacks could never be let go, and would take another's room.
    require(held.entries.size() <= at_rest_.bindings().actions().size(),
            "a seat holds more actions than there are");
  }
}

void Seats::check_caches(const Require& require) const {
  for (std::size_t seat = 0; seat < actions_.size(); ++seat) {
    const auto id = static_cast<SeatId>(seat);
    require(
        taken_.has(id) ? actions_[seat].held() == resolve(id).held() : actions_[seat].active() == 0,
        "a seat's actions are not what its controls come to");
  }
}

}  // namespace reprise::detail
