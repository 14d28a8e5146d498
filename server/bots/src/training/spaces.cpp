#include "training/spaces.hpp"

namespace reprise::training {

Spaces::Spaces(const Training& rules, const Simulation& sample, const SpaceOptions& options)
    : training(&rules),
      actions(rules.game.bindings, options.actions, options.continuous),
      observation(sample, options.nearest) {
  constexpr std::size_t most_numbers = std::size_t{1} << 20U;
  if (static_cast<bool>(rules.observe) != (rules.observation_size != 0) ||
      observation_size() > most_numbers) {
    reject("a Training's `observe` goes with an `observation_size` from 1 to " +
           std::to_string(most_numbers));
  }
}

}  // namespace reprise::training
