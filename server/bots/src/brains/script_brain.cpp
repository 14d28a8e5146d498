#include "brains/script_brain.hpp"

#include "brains/bot.hpp"
#include "wire/messages.hpp"

namespace reprise {
namespace {

void play_change(const SeatChange& change, Decision& decision) {
  if (change.verb == SeatChange::Verb::command) {
    decision.commands.push_back(change.text);
  } else if (change.verb == SeatChange::Verb::send) {
    decision.typed_commands.push_back(change.text);
  } else if (change.verb == SeatChange::Verb::leave) {
    decision.leave = true;
  } else if (change.verb == SeatChange::Verb::forfeit) {
    reject(change.text);
  }
}

}  // namespace

ScriptBrain::ScriptBrain(const BrainContext& context) {
  if (context.argument.empty()) {
    reject("--brain: name the script, as in script:moves.txt");
  }
  script_ = read_script(context.argument, context.bindings,
                        {.seat_zero_implied = true, .description = &context.description});
  std::erase_if(script_.entries, [](const Script::Entry& entry) { return entry.seat() != 0; });
}

void ScriptBrain::decide(const Observation& observation, Decision& decision) {
  // A brain first decides for the tick after its join.
  joined_ = joined_.value_or(observation.tick - 1);
  const Tick now = observation.tick - *joined_;

  // What does not fit in one frame waits for the next.
  for (; next_ < script_.entries.size() && script_.entries[next_].tick <= now && !decision.leave &&
         decision.events.size() < wire::max_events_per_frame &&
         decision.commands.size() + decision.typed_commands.size() < max_commands_per_decision;
       ++next_) {
    const auto& what = script_.entries[next_].what;
    if (const auto* input = std::get_if<SeatEvent>(&what)) {
      decision.events.push_back(input->event);
    } else {
      play_change(std::get<SeatChange>(what), decision);
    }
  }
}

}  // namespace reprise
