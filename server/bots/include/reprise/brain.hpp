#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "reprise/floats.hpp"
#include "reprise/input/bindings.hpp"
#include "reprise/input/record.hpp"
#include "reprise/received_event.hpp"
#include "reprise/replica.hpp"
#include "reprise/simulation.hpp"
#include "reprise/state/spelling.hpp"

namespace reprise {

/// What a brain is told when it takes a seat.
struct BrainContext {
  std::string argument;  ///< what followed the colon in `--brain NAME:ARGUMENT`
  std::string game;
  int tick_rate = 60;
  Bindings bindings;
  SeatId seat = 0;
  /// For the brain's own random numbers. A seeded run repeats if it draws from nothing else.
  std::uint32_t seed = 0;
  Description description{};  ///< the game's state, events and commands
};

/// What a brain decides from.
struct Observation {
  using Event = detail::ReceivedEvent;

  const Replica& state;  ///< what the seat has been sent. In real time it lags by a few ticks.
  Tick tick = 0;         ///< the tick that the decision is for
  /// All of the game's that the seat has been sent since its last decision, in order.
  std::span<const Event> events{};
};

/// What a brain does on one tick.
struct Decision {
  std::vector<InputEvent> events;
  std::vector<std::string> commands;  ///< for the game mode
  bool leave = false;
  /// By name, as in `Move units=[4,5] to=[1,0,2]`. They follow `commands`.
  std::vector<std::string> typed_commands{};

  template <detail::Named Command>
  void send_command(const Command& command) {
    typed_commands.push_back(detail::spell_command(command));
  }
};

/// A player from outside the simulation. It sees only what its seat is sent and acts only through
/// input, so its matches replay without it, and it may use floats, clocks and memory of its own.
/// If it throws, it forfeits.
class Brain {
 public:
  virtual ~Brain() = default;

  /// Called for each tick, or for every Nth under `--decide-every N`. `decision` starts empty.
  /// Keys stay held until an event lets go of them.
  virtual void decide(const Observation& observation, Decision& decision) = 0;
  /// Comes last, with the result of the match.
  virtual void finish(const MatchResult& /*result*/) {}
};

/// A brain that `--brain NAME` can ask for. Pass these to `reprise::main`.
struct BrainType {
  std::string name;
  std::string summary;
  /// Called for each seat and match, from any thread. Throw InputError for a game or an argument
  /// that the brain cannot take.
  std::function<std::unique_ptr<Brain>(const BrainContext&)> make;
};

/// The type of a brain `T` that is built from a `BrainContext`.
template <class T>
BrainType brain_type(std::string name, std::string summary) {
  return {std::move(name), std::move(summary),
          [](const BrainContext& context) { return std::make_unique<T>(context); }};
}

}  // namespace reprise
