#pragma once

#include "json/json_value.hpp"
#include "training/spaces.hpp"

namespace reprise::training {

/// Lets a policy be an `exec` brain. It turns what such a brain reads into the observations of
/// training, and a row of actions into its answer.
class ExecPlayer {
 public:
  /// The training must outlive it.
  ExecPlayer(const Training& training, const SpaceOptions& options);

  const Spaces& spaces() const { return spaces_; }

  /// Takes an `observe` line. Rejects one that is not of this game.
  void observe(std::string_view line, std::span<float> numbers);
  /// The events that bring about these actions, as a script spells them. Rejects wrong ones.
  std::vector<std::string> act(std::span<const float> actions);

 private:
  ExecPlayer(const Training& training, const Simulation& sample, const SpaceOptions& options);

  void read_components(const JsonValue& components, std::uint32_t key);
  void add_row(std::string_view component, std::uint32_t key, const JsonValue& fields);

  Spaces spaces_;
  Replica replica_;
  DefaultObservation::Memory memory_;
  decltype(Training::observe) own_observe_;
  std::vector<Fixed> held_;
};

}  // namespace reprise::training
