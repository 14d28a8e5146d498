#include "input/stock_steering.hpp"

namespace reprise {

StockSteering::StockSteering(const Bindings& bindings, int tick_rate)
    : move_(find_axes(bindings, "move")),
      look_(find_axes(bindings, "look")),
      buttons_(bindings),
      look_per_tick_(Angle::from_degrees(look_degrees_per_second / tick_rate)) {}

std::string_view StockSteering::lacked_action() const {
  if (move_.mask == 0) {
    return "move";
  }
  return look_.mask == 0 ? "look" : "";
}

void StockSteering::steer(const Input& input, ControlRotation& aim, MoveIntent& intent) const {
  const SeatActions& seat = *input.seat_;

  // Actions report up as negative, as screens do. This file is the one place that flips them.
  aim = seat.turned(aim);
  if ((seat.active() & look_.mask) != 0) {
    const Vec2 look = look_.read(seat);
    aim.yaw -= look_per_tick_ * look.x;
    aim.pitch = clamp(aim.pitch - (look_per_tick_ * look.y), ControlRotation::pitch_limit);
  }
  if (!seat.motion_) {
    seat.motion_ = motion_of(seat);
  }
  // Field by field, since a temporary would be read back before its writes had landed.
  intent.move = seat.motion_->move;
  intent.yaw = aim.yaw;
  intent.pitch = aim.pitch;
  intent.buttons = seat.motion_->buttons;
}

Vec2 StockSteering::move_of(const SeatActions& seat) const {
  const Vec2 move = move_.read(seat);
  const Vec2 raw{move.x, -move.y};
  return seat.bindings().keeps_raw_move() ? raw : clamp_length(raw, 1);
}

SeatActions::Motion StockSteering::motion_of(const SeatActions& seat) const {
  return {move_of(seat), buttons_.of(seat.active())};
}

Vec2 StockSteering::Axes::read(const SeatActions& seat) const {
  // A key that went down and up within this tick still moves the pawn for the tick.
  const std::uint64_t tapped = seat.tapped();
  const auto toward = [&](std::size_t direction) {
    const std::size_t action = left_right_up_down[direction];
    return seat.value(action) + ((tapped >> action) & 1U);
  };
  return {clamp(toward(1) - toward(0), -1, 1), clamp(toward(3) - toward(2), -1, 1)};
}

StockSteering::Axes StockSteering::find_axes(const Bindings& bindings, std::string_view action) {
  constexpr std::string_view directions[] = {"-left", "-right", "-up", "-down"};
  Axes axes;
  for (std::size_t i = 0; i < std::size(directions); ++i) {
    const int index = bindings.find(Name(action).followed_by(directions[i]));
    if (index < 0) {
      return {};  // One action for all four directions, which cancel out.
    }
    axes.left_right_up_down[i] = static_cast<std::size_t>(index);
    axes.mask |= std::uint64_t{1} << index;
  }
  return axes;
}

}  // namespace reprise
