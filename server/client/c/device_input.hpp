#pragma once

#include <map>

#include "session/session.hpp"

namespace reprise::c_api {

/// One player's input as engines report it, which is the state of a device on every frame. It sends
/// only the changes.
class DeviceInput {
 public:
  DeviceInput(ClientSession& session, std::size_t player) : session_(&session), player_(player) {}

  /// Sends an event that moves a control or an action, unless it stands there already.
  void hold(const InputEvent& event);
  /// In degrees.
  void look(double yaw, double pitch);
  void aim(double yaw, double pitch);
  void release();

 private:
  ClientSession* session_;
  std::size_t player_;
  /// By whether it is an action, and its target. What is at rest has no entry.
  std::map<std::pair<bool, std::uint32_t>, std::int32_t> held_;
  double unsent_yaw_ = 0;  ///< in steps
  double unsent_pitch_ = 0;
};

}  // namespace reprise::c_api
