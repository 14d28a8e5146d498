#include "device_input.hpp"

#include <cmath>

namespace reprise::c_api {
namespace {

constexpr double steps_per_degree = Angle::steps_per_turn / 360.0;

/// The same direction, within half a turn of zero.
double yaw_steps(double degrees) { return std::remainder(degrees, 360) * steps_per_degree; }
double pitch_steps(double degrees) { return std::clamp(degrees, -179.0, 179.0) * steps_per_degree; }

Angle take_whole_steps(double& steps) {
  const double whole = std::round(steps);
  steps -= whole;
  return Angle::from_steps(static_cast<std::int64_t>(whole));
}

}  // namespace

void DeviceInput::hold(const InputEvent& event) {
  using Verb = InputEvent::Verb;
  const std::pair key(event.names_action(), event.target);
  const std::int32_t value = event.verb == Verb::down || event.verb == Verb::repeat ? 1 : event.x;
  const auto found = held_.find(key);
  if (event.verb != Verb::repeat && value == (found == held_.end() ? 0 : found->second)) {
    return;
  }
  session_->send(event, player_);
  if (value == 0) {
    held_.erase(key);
  } else {
    held_[key] = value;
  }
}

void DeviceInput::look(double yaw, double pitch) {
  const Angle across = take_whole_steps(unsent_yaw_ += yaw_steps(yaw));
  const Angle upward = take_whole_steps(unsent_pitch_ += pitch_steps(pitch));
  if (across != Angle() || upward != Angle()) {
    session_->send(InputEvent::look(across, upward), player_);
  }
}

void DeviceInput::aim(double yaw, double pitch) {
  unsent_yaw_ = yaw_steps(yaw);
  unsent_pitch_ = pitch_steps(pitch);
  session_->send(InputEvent::aim(take_whole_steps(unsent_yaw_), take_whole_steps(unsent_pitch_)),
                 player_);
}

void DeviceInput::release() {
  if (!held_.empty()) {
    session_->send(InputEvent::release(), player_);
    held_.clear();
  }
}

}  // namespace reprise::c_api
