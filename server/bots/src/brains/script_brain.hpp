#pragma once

#include <optional>

#include "reprise/brain.hpp"
#include "script/script.hpp"

namespace reprise {

/// Plays seat 0's lines of an input script, with ticks counted from its own join.
class ScriptBrain : public Brain {
 public:
  explicit ScriptBrain(const BrainContext& context);

  Tick ticks() const { return script_.ticks; }
  void decide(const Observation& observation, Decision& decision) override;

 private:
  Script script_;
  std::size_t next_ = 0;
  std::optional<Tick> joined_;
};

}  // namespace reprise
