#include "game/conditions.hpp"

#include "text/utf8.hpp"

namespace reprise::detail {

std::optional<std::string> broken_invariant(const Game& game, const World& world) {
  for (const Condition& invariant : Registry::of(game).always) {
    if (!invariant.holds(world)) {
      return std::string(invariant_words) + printable(invariant.name) + "' is broken";
    }
  }
  return std::nullopt;
}

ReachedStates::ReachedStates(const Game& game)
    : conditions_(&Registry::of(game).sometimes), reached_(conditions_->size()) {}

void ReachedStates::look_at(const World& world) {
  for (std::size_t i = 0; i < reached_.size(); ++i) {
    reached_[i] = reached_[i] || (*conditions_)[i].holds(world);
  }
}

std::map<std::string, bool> ReachedStates::by_name() const {
  std::map<std::string, bool> states;
  for (std::size_t i = 0; i < reached_.size(); ++i) {
    states[(*conditions_)[i].name] = reached_[i];
  }
  return states;
}

}  // namespace reprise::detail
