#pragma once

#include <optional>
#include <string_view>

#include "reprise/brain.hpp"

namespace reprise {

/// Whether it is one of those that a touch layout adds for menus.
bool is_menu_action(std::string_view action);

/// Holds one action down and lets it go: by the first key that is bound to it, or else by name.
/// For an action that the game lacks, it does nothing.
class ActionKey {
 public:
  ActionKey(const Bindings& bindings, std::string_view action);

  bool exists() const { return static_cast<bool>(action_); }
  bool held() const { return held_; }
  /// Sends an event only for a change.
  void hold(bool down, Decision& decision);

 private:
  Name action_;
  std::optional<Control> key_;
  bool held_ = false;
};

}  // namespace reprise
