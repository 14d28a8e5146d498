#include "training/action_set.hpp"

#include <algorithm>
#include <sstream>

#include "brains/action_key.hpp"
#include "reprise/error.hpp"
#include "text/words.hpp"

namespace reprise::training {

ActionSet::ActionSet(const Bindings& bindings, std::span<const std::string> chosen, bool continuous)
    : continuous_(continuous) {
  std::vector<std::string_view> known;
  for (const ActionInfo& action : bindings.actions()) {
    if (chosen.empty() && !is_menu_action(action.name)) {
      add(bindings, known.size());
    }
    known.emplace_back(action.name);
  }
  for (const std::string& name : chosen) {
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) {
      reject(unknown_word("action", name, known));
    }
    if (std::ranges::count(chosen, name) > 1) {
      reject("the action " + in_quotes(name) + " is listed twice");
    }
    add(bindings, static_cast<std::size_t>(found - known.begin()));
  }
  if (actions_.empty()) {
    reject("this game binds no actions, so a learner could do nothing in it");
  }
}

void ActionSet::add(const Bindings& bindings, std::size_t index) {
  const ActionInfo& info = bindings.actions()[index];
  Entry entry{info.name, info.id, continuous_ && info.resolution == Resolution::analog,
              InputEvent::set(info.id, 1), InputEvent::set(info.id, 0)};
  const std::span<const Binding> all = bindings.bindings();
  const auto key = std::ranges::find_if(all, [&](const Binding& binding) {
    return binding.action == index && !is_axis(binding.control) &&
           std::ranges::count(all, binding.control, &Binding::control) == 1;
  });
  if (key != all.end()) {
    entry.press = InputEvent::down(key->control);
    entry.lift = InputEvent::up(key->control);
  }
  actions_.push_back(std::move(entry));
}

std::vector<std::string> ActionSet::names() const {
  std::vector<std::string> names(actions_.size());
  std::ranges::transform(actions_, names.begin(), &Entry::name);
  return names;
}

void ActionSet::check(std::span<const float> rows) const {
  const auto is_allowed = [this](float number) {
    return continuous_ ? number >= -1 && number <= 1 : number * (number - 1) == 0;
  };
  if (const auto bad = std::ranges::find_if_not(rows, is_allowed); bad != rows.end()) {
    const auto place = static_cast<std::size_t>(bad - rows.begin());
    std::ostringstream why;
    why << "the action " << in_quotes(actions_[place % size()].name) << " must be "
        << (continuous_ ? "from -1 to 1" : "0 or 1") << ", but is " << *bad;
    if (rows.size() > size()) {
      why << " in row " << place / size();
    }
    reject(why.str());
  }
}

}  // namespace reprise::training
