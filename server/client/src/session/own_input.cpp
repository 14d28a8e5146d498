#include "session/own_input.hpp"

#include "input/stock_steering.hpp"
#include "prediction/drawing.hpp"

namespace reprise {

void add_own_events(std::span<LocalPlayer* const> players, UntoldTicks ticks, Tick tick,
                    TickRecord& record) {
  for (const LocalPlayer* player : players) {
    const auto add = [&](std::span<const InputEvent> events) {
      for (const InputEvent& event : events) {
        record.events.push_back({player->seat, event});
      }
    };
    // A frame whose tick has passed joins the next, and none overtakes another.
    Tick due = ticks.first;
    for (const SealedFrame& frame : player->input.frames()) {
      due = std::max(due, frame.tick);
      if (due > tick) {
        break;
      }
      if (due == tick) {
        add(events_of(frame));
      }
    }
    if (ticks.unsealed && std::max(due, *ticks.unsealed) == tick && !player->gone) {
      add(player->input.queued());
    }
  }
}

ControlRotation stock_aim(const JoinedMatch& match, const Replica& replica,
                          const std::deque<TickRecord>* records, const LocalPlayer& player) {
  const std::optional<PlayerView> view = replica.player(player.seat);
  if (!view) {
    return {};
  }
  std::int64_t tick = signed_tick(replica.tick());
  const MatchState state = replica.state<MatchState>().value_or(MatchState{});
  std::int64_t locked_until = INT64_MAX;
  if (replica.find<Controller>(view->controller).value_or(Controller{}).accepts_input) {
    locked_until = tick;
  } else if (state.phase == Phase::waiting && state.deadline >= tick && state.deadline != 0) {
    locked_until = state.deadline;
  }

  const StockSteering steering(match.bindings, match.tick_rate);
  ControlRotation aim = view->aim;
  HeldInput held = player.input.held();
  SeatActions actions(match.bindings);
  actions.resolve(held.controls, &held.actions);
  const auto end_tick = [&] {
    if (MoveIntent unused; tick++ >= locked_until) {
      steering.steer(Input(actions), aim, unused);
    }
    actions.close_frame();
  };

  for (std::size_t at = 0; records != nullptr && at < records->size(); ++at) {
    // What they leave held is in `held` already.
    for (const auto& [seat, event] : (*records)[at].events) {
      if (seat == player.seat &&
          (event.verb == InputEvent::Verb::look || event.verb == InputEvent::Verb::aim)) {
        actions.turn(event);
      }
    }
    end_tick();
  }
  for (const SealedFrame& frame : player.input.frames()) {
    tick = std::max(tick, std::int64_t{frame.tick} - 1);
    for (const InputEvent& event : frame.events) {
      actions.apply(event, held.controls, &held.actions);
    }
    end_tick();
  }
  for (const InputEvent& event : player.input.queued()) {
    actions.apply(event, held.controls, &held.actions);
  }
  return tick >= locked_until ? actions.turned(aim) : aim;
}

}  // namespace reprise
