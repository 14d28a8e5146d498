#include "rules/player_input.hpp"

namespace reprise::detail {
namespace {

template <class T>
Rows<T> rows_or_none(Store& store, std::optional<Table>& none) {
  Table* table = store.find(row_type<T>);
  return Rows<T>(table != nullptr ? *table : none.emplace(row_type<T>, 0));
}

}  // namespace

PlayerInput::PlayerInput(World& world, Store& store, Entities& entities, const Bindings& bindings)
    : world_(world),
      entities_(entities),
      bindings_(bindings),
      buttons_(bindings),
      presses_(rows_or_none<PressQueue>(store, no_presses_)),
      swallowed_(rows_or_none<SwallowedActions>(store, no_swallowed_)) {}

void PlayerInput::tick(const Driver& driver, const SeatActions& seat, Steer& steer) {
  if (swallowed_.size() != 0 && swallowed_.has(driver.id.value)) [[unlikely]] {
    tick_swallowing(driver, seat, steer);
  } else if (const std::uint64_t swallowed = play(driver, seat, steer); swallowed != 0)
      [[unlikely]] {
    keep_swallowed(driver.id, swallowed & seat.held());
  }
}

void PlayerInput::tick_idle(const Driver& driver, const SeatActions& seat,
                            const SeatActions& at_rest) {
  presses_.remove(driver.id.value);
  if (const SwallowedActions* before = swallowed_.find(driver.id.value)) {
    keep_swallowed(driver.id, to_bits(*before, bindings_) & seat.held_throughout());
  }
  Input input(at_rest);
  driver.tick(world_, input);
}

std::uint64_t PlayerInput::play(const Driver& driver, const SeatActions& seat, Steer& steer) {
  Input input(seat);
  input.may_swallow_ = true;
  if (driver.source != nullptr) {
    driver.source->update(world_, driver.id, input, steer);
  } else {
    driver.steering->steer(input, steer.aim, steer.intent);
    if ((seat.pressed() & buttons_.all_actions()) != 0 ||
        (presses_.size() != 0 && presses_.has(driver.id.value))) [[unlikely]] {
      queue_presses(driver.id, seat, steer.intent);
    }
  }
  driver.tick(world_, input);
  if (input.swallowed_ != 0) [[unlikely]] {
    take_back(driver, seat, input.swallowed_, steer.intent);
  }
  return input.swallowed_;
}

void PlayerInput::tick_swallowing(const Driver& driver, const SeatActions& seat, Steer& steer) {
  const std::uint64_t before = to_bits(swallowed_.at(driver.id.value), bindings_);
  const std::uint64_t more = play(driver, seat.without(before), steer);
  const std::uint64_t after = (before & seat.held_throughout()) | (more & seat.held());
  if (after != before || after == 0) {
    keep_swallowed(driver.id, after);
  }
}

void PlayerInput::queue_presses(ControllerId player, const SeatActions& seat, MoveIntent& intent) {
  const PressQueue* last = presses_.find(player.value);
  if (const std::optional<PressQueue> next = space_presses(
          buttons_, seat, last == nullptr ? std::nullopt : std::optional(*last), intent)) {
    entities_.component(presses_, player) = *next;
  } else if (last != nullptr) {
    presses_.remove(player.value);
  }
}

void PlayerInput::take_back(const Driver& driver, const SeatActions& seat, std::uint64_t swallowed,
                            MoveIntent& intent) {
  const std::uint8_t buttons = buttons_.of(swallowed);
  intent.buttons &= static_cast<std::uint16_t>(~buttons);
  if (presses_.has(driver.id.value)) {
    PressQueue& queue = presses_.edit(driver.id.value);
    queue.down &= static_cast<std::uint8_t>(~buttons);
    for (std::size_t button = 0; button < queue.waiting.size(); ++button) {
      queue.waiting[button] = ((buttons >> button) & 1U) != 0 ? 0 : queue.waiting[button];
    }
  }
  // Unless the controller's tick has written a move of its own.
  if (driver.steering != nullptr && intent.move == driver.steering->move_of(seat)) {
    intent.move = driver.steering->move_of(seat.with_at_rest(swallowed));
  }
}

void PlayerInput::keep_swallowed(ControllerId player, std::uint64_t actions) {
  if (actions == 0) {
    swallowed_.remove(player.value);
  } else {
    entities_.component(swallowed_, player) = to_swallowed(actions, bindings_);
  }
}

}  // namespace reprise::detail
