#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reprise/input/bindings.hpp"
#include "reprise/input/record.hpp"

namespace reprise::training {

/// A learner's actions as a row of numbers, and the input events that a row stands for.
class ActionSet {
 public:
  /// With no `chosen` names it has all but a menu's. A number is 0 or 1, or if `continuous` from -1
  /// to 1, where up to 0 is at rest. Rejects an unknown name, and having no actions.
  ActionSet(const Bindings& bindings, std::span<const std::string> chosen, bool continuous);

  std::size_t size() const { return actions_.size(); }
  std::vector<std::string> names() const;

  /// Rejects a number that is not allowed in any of these rows.
  void check(std::span<const float> rows) const;

  /// Gives `send` an event for each action that differs from `held`, which it brings up to date.
  template <class Send>
  void change(std::span<const float> row, std::span<Fixed> held, Send send) const {
    for (std::size_t index = 0; index < actions_.size(); ++index) {
      const Fixed amount = amount_of(actions_[index], row[index]);
      if (amount != held[index]) {
        held[index] = amount;
        send(event_for(actions_[index], amount));
      }
    }
  }

 private:
  struct Entry {
    std::string name;
    Name id;
    bool has_degrees = false;
    /// Those of a key that feeds this action alone, or else of the action by name.
    InputEvent press{};
    InputEvent lift{};
  };

  static Fixed amount_of(const Entry& action, float number) {
    if (number <= 0) {
      return 0;
    }
    return action.has_degrees ? Fixed::from_raw(static_cast<std::int64_t>(number * Fixed::raw_one))
                              : 1;
  }
  static InputEvent event_for(const Entry& action, Fixed amount) {
    if (action.has_degrees) {
      return InputEvent::set(action.id, amount);
    }
    return amount == 0 ? action.lift : action.press;
  }
  void add(const Bindings& bindings, std::size_t index);

  bool continuous_;
  std::vector<Entry> actions_;
};

}  // namespace reprise::training
