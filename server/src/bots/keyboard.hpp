#pragma once

// A game's binding table, seen from the player's side.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reprise/brain.hpp"

namespace reprise {

class JsonWriter;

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

/// What is bound to an action, as a game spells it: "KeyW", "LeftStickY-".
std::vector<std::string> controls_of(const Bindings& bindings, std::size_t action);
/// `[{"name", "analog", "controls"}]`
void write_actions(JsonWriter& json, const Bindings& bindings);

}  // namespace reprise
