#include "brains/bot.hpp"

#include <algorithm>
#include <sstream>

#include "brains/exec_brain.hpp"
#include "brains/script_brain.hpp"
#include "process/interrupt.hpp"
#include "reprise/math/random.hpp"
#include "state/command_text.hpp"
#include "text/utf8.hpp"
#include "wire/messages.hpp"

namespace reprise {

std::string Forfeit::explanation() const {
  std::string text = player + " (seat " + std::to_string(seat) + ") forfeits on tick " +
                     std::to_string(tick) + ": " + reason;
  if (!errors.empty()) {
    text += "\nits standard error:";
    std::istringstream lines(errors);
    for (std::string line; std::getline(lines, line);) {
      text += "\n| " + line;
    }
  }
  return text;
}

std::uint32_t brain_seed(std::uint64_t seed, SeatId seat) {
  const std::uint64_t stream = (std::uint64_t{Name("brain").hash} << 32U) | seat;
  return static_cast<std::uint32_t>(Random(seed, stream).bits());
}

Bot::Bot(const BrainChoice& choice, BrainContext context, const BotOptions& options)
    : name_(choice.player_name), seat_(context.seat) {
  for (const ActionInfo& action : context.bindings.actions()) {
    actions_.push_back(action.id);
  }
  if (!context.description.commands.empty()) {
    commands_ = {.names = context.description.names, .commands = context.description.commands};
  }
  context.argument = choice.argument;
  brain_ = choice.type.make(context);
  if (brain_ == nullptr) {
    fail("the brain type " + in_quotes(choice.type.name) + " made no brain");
  }
  program_ = dynamic_cast<ExecBrain*>(brain_.get());
  if (program_ != nullptr) {
    program_->start(options);
  }
}

std::optional<Tick> Bot::script_ticks() const {
  const auto* script = dynamic_cast<const ScriptBrain*>(brain_.get());
  return script != nullptr ? std::optional(script->ticks()) : std::nullopt;
}

template <class Action>
void Bot::guarded(Action action) {
  try {
    action();
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    disqualify(error.what());
  }
}

void Bot::disqualify(std::string_view reason) {
  forfeit_ = {name_, seat_, tick_, printable(reason.empty() ? "failed" : reason, max_command_bytes),
              program_ != nullptr ? program_->errors() : ""};
  thinking_ = false;
  program_ = nullptr;
  brain_.reset();
}

void Bot::ask(const Observation& observation) {
  decision_.events.clear();
  decision_.commands.clear();
  decision_.typed_commands.clear();
  tick_ = observation.tick;
  thinking_ = true;
  guarded([&] {
    if (program_ != nullptr) {
      program_->ask(observation);
    } else {
      brain_->decide(observation, decision_);
    }
  });
}

const Decision* Bot::answer(Moment until) {
  if (!thinking_) {
    return nullptr;
  }
  guarded([&] {
    thinking_ = program_ != nullptr && !program_->collect(decision_, until);
    check_decision();
  });
  return thinking_ || forfeit_ ? nullptr : &decision_;
}

void Bot::finish(const MatchResult& result, std::span<const Observation::Event> last_events) {
  if (brain_ != nullptr) {
    guarded([&] {
      program_ != nullptr ? program_->finish(result, last_events) : brain_->finish(result);
    });
  }
}

/// A server would refuse the same, so a brain fares alike with and without one.
void Bot::check_decision() {
  if (decision_.events.size() > wire::max_events_per_frame ||
      decision_.commands.size() + decision_.typed_commands.size() > max_commands_per_decision) {
    reject("one answer may hold " + std::to_string(wire::max_events_per_frame) + " events and " +
           std::to_string(max_commands_per_decision) + " commands at most");
  }
  for (const InputEvent& event : decision_.events) {
    if (!is_valid(event) ||
        (event.names_action() &&
         std::ranges::find(actions_, Name::from_hash(event.target)) == actions_.end())) {
      reject("sent an event that is out of range, or for an action that the game lacks");
    }
  }
  for (const std::string& command : decision_.commands) {
    if (command.empty() || command.size() > max_command_bytes || printable(command) != command) {
      reject("a command is 1 to " + std::to_string(max_command_bytes) +
             " bytes of printable text, but it sent " + in_quotes(command));
    }
  }
  for (std::string& command : decision_.typed_commands) {
    command = checked_command(commands_, command);
  }
}

}  // namespace reprise
