#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "brains/catalogue.hpp"

namespace reprise {

class ExecBrain;

inline constexpr std::size_t max_commands_per_decision = 8;

struct BotOptions {
  Tick decide_every = 1;
  double deadline = 5;       ///< seconds that a program has for each answer
  bool show_errors = false;  ///< programs write straight to our standard error
};

/// Why a brain is out of its match.
struct Forfeit {
  std::string player;
  SeatId seat = 0;
  Tick tick = 0;
  std::string reason;  ///< one line, fit for the record
  std::string errors;  ///< the end of a program's standard error

  /// All of it, for people, on as many lines as it takes.
  std::string explanation() const;
};

/// The same for a seat and a seed wherever the brain plays, and no clue to the seed itself.
std::uint32_t brain_seed(std::uint64_t seed, SeatId seat);

/// A brain in a seat. Whatever the brain does wrong becomes a forfeit.
///
/// Asking and answering are two steps, so that programs think side by side, and so that a slow one
/// does not hold up a client in real time.
class Bot {
 public:
  using Moment = std::chrono::steady_clock::time_point;

  /// Rejects a brain that cannot play this game or take its argument.
  Bot(const BrainChoice& choice, BrainContext context, const BotOptions& options);

  SeatId seat() const { return seat_; }
  bool is_program() const { return program_ != nullptr; }
  /// How many ticks it will play, counted from its join, if it is a script.
  std::optional<Tick> script_ticks() const;

  /// Only while `playing` and not `thinking`.
  void ask(const Observation& observation);
  bool thinking() const { return thinking_; }
  /// What it decided, valid until the next `ask`. Null if it has forfeited, or is still thinking
  /// at `until`, which it is not allowed to be past its own deadline.
  const Decision* answer(Moment until);
  void finish(const MatchResult& result, std::span<const Observation::Event> last_events);
  /// Makes it forfeit, and ends its program.
  void disqualify(std::string_view reason);

  /// It has neither left nor forfeited.
  bool playing() const { return brain_ != nullptr && !decision_.leave; }
  const std::optional<Forfeit>& forfeit() const { return forfeit_; }

 private:
  template <class Action>
  void guarded(Action action);
  void check_decision();

  std::string name_;
  SeatId seat_;
  std::vector<Name> actions_;
  Description commands_;  ///< as much as checking one needs
  std::unique_ptr<Brain> brain_;
  ExecBrain* program_ = nullptr;  ///< the brain, if it is a program
  Decision decision_;
  Tick tick_ = 0;
  bool thinking_ = false;
  std::optional<Forfeit> forfeit_;
};

}  // namespace reprise
