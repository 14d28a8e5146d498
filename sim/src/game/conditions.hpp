#pragma once

// Asking what a game declared with `always` and `sometimes`.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reprise/game.hpp"

namespace reprise::detail {

inline constexpr std::string_view invariant_words = "the invariant '";

/// What is wrong, if one of the game's invariants does not hold.
std::optional<std::string> broken_invariant(const Game& game, const World& world);

/// Which of a game's `sometimes` conditions have held so far.
class ReachedStates {
 public:
  explicit ReachedStates(const Game& game);

  void look_at(const World& world);

  std::map<std::string, bool> by_name() const;

 private:
  const std::vector<Condition>* conditions_;
  std::vector<bool> reached_;
};

}  // namespace reprise::detail
