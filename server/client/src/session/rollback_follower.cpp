#include "session/rollback_follower.hpp"

#include <algorithm>

#include "prediction/matching_game.hpp"
#include "replica/replica_tables.hpp"
#include "session/map_shelf.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

/// With more than this to play, it is quicker to take a keyframe.
constexpr std::chrono::seconds max_backlog{2};
/// A client that needs so many keyframes in this time is better off with snapshots.
constexpr std::size_t most_keyframes = 5;
constexpr std::chrono::seconds keyframes_within{30};

}  // namespace

std::unique_ptr<Follower> RollbackFollower::start(PlayContext context, const wire::Welcome& welcome,
                                                  const Replica& empty) {
  if (welcome.setup.empty()) {
    reject(welcome.rollback_refusal.empty() ? "the server is too old for it"
                                            : welcome.rollback_refusal);
  }
  MatchSetup setup = decode_header(welcome.setup).setup;
  attach_maps(welcome, ReplicaTables(empty).maps(), setup);
  return std::make_unique<RollbackFollower>(context, matching_game(context.options.games, welcome),
                                            setup, welcome, empty);
}

RollbackFollower::RollbackFollower(PlayContext context, const Game& game, const MatchSetup& setup,
                                   const wire::Welcome& welcome, const Replica& empty)
    : context_(context),
      confirmed_(game, setup, welcome.match_id),
      confirmed_mirror_(empty),
      predicted_(game, setup),
      predicted_mirror_(empty),
      forecast_(game.tick_rate, Forecast::Actors::all),
      lead_(in_ticks(context.options.rollback.max_ahead), game.tick_rate) {
  require_same_state(predicted_.description(), empty.description());
}

Tick RollbackFollower::in_ticks(std::chrono::milliseconds time) const {
  return static_cast<Tick>(((time.count() * context_.match.tick_rate) + 500) / 1000);
}

bool RollbackFollower::hear(const wire::Snapshot& message) {
  if (finished_ && !confirmed_.wants_keyframe()) {
    return false;
  }
  if (!message.baseline) {
    take_keyframe(message);
    return failure_.empty();
  }
  const Tick had = confirmed_.end();
  if (!confirmed_.take_records(*message.baseline + 1, message.tick + 1, message.state)) {
    return false;
  }
  forget_played_commands(had);
  return true;
}

void RollbackFollower::take_keyframe(const wire::Snapshot& message) {
  try {
    confirmed_.take_keyframe(message.state);
  } catch (const InputError& error) {
    failure_ = error.what();
    return;
  }
  context_.inbox.skip_to(confirmed_.end());
  commands_.clear();
  show_confirmed(false);
}

void RollbackFollower::command_sent(const wire::Command& command, Tick tick) {
  const auto verb = command.typed ? SeatChange::Verb::send : SeatChange::Verb::command;
  commands_.push_back({{verb, command.seat, command.text}, tick});
}

void RollbackFollower::forget_played_commands(Tick from) {
  const std::deque<TickRecord>& records = confirmed_.waiting();
  for (std::size_t at = from - confirmed_.simulation().ticks(); at < records.size(); ++at) {
    for (const SeatChange& change : records[at].changes) {
      if (const auto sent = std::ranges::find(commands_, change, &SentCommand::change);
          sent != commands_.end()) {
        commands_.erase(sent);
      }
    }
  }
}

void RollbackFollower::advance(const Moment& moment) {
  moment_ = moment;
  held_seats_.clear();
  for (const LocalPlayer* player : moment.players) {
    if (!player->gone) {
      held_seats_.push_back(player->seat);
    }
  }
  if (!has_state() || finished_ || !failure_.empty()) {
    return;
  }
  if (!confirmed_.wants_keyframe() && confirmed_.waiting().size() > in_ticks(max_backlog)) {
    confirmed_.give_up();
    show_confirmed(false);
    ask_for_keyframe("it could not keep up");
  }

  const bool predicts = context_.options.predict && !held_seats_.empty();
  const bool runs_ahead = predicts && moment.unsealed;
  // With much input delay, records come before their time. They wait, so that play stays even.
  confirm(runs_ahead && predicting_ && forecast_.error().empty() ? predicted_.ticks() - 1
                                                                 : UINT32_MAX);
  predicting_ = predicts;
  if (!predicts) {
    return;
  }
  const Tick wanted = runs_ahead ? *moment.unsealed + 1 : 0;
  const Tick delay = std::min(in_ticks(context_.options.rollback.input_delay), wanted);
  const auto [ticks, skipped] = lead_.limit(wanted - delay, confirmed_.end());
  if (forecast_.play_to(predicted_, {ticks, moment.skipped + skipped, moment.unsealed}, *this,
                        moment.now)) {
    predicted_mirror_.update(predicted_);
    ++guesses_;
  }
}

void RollbackFollower::finish(Instant now) {
  moment_.now = now;
  confirm(UINT32_MAX);
  finished_ = true;
  predicting_ = false;
  ++guesses_;
}

void RollbackFollower::confirm(Tick ticks) {
  using Outcome = ConfirmedMatch::Outcome;
  const Simulation& simulation = confirmed_.simulation();
  const auto note_tick = [&](const TickRecord& record) {
    forecast_.confirm(record);
    each_event(simulation, [&](std::size_t type, ByteView packed) {
      events_.push_back({simulation.ticks() - 1, type, {packed.begin(), packed.end()}});
    });
  };
  const Tick before = simulation.ticks();
  Outcome outcome = Outcome::agreed;
  while (outcome == Outcome::agreed) {
    events_.clear();
    outcome = confirmed_.play_next(ticks, note_tick);
    if (outcome == Outcome::agreed) {
      context_.inbox.hear_made(events_, simulation.ticks());
    }
  }
  if (simulation.ticks() != before || outcome == Outcome::desynced) {
    show_confirmed(outcome != Outcome::desynced);
  }
  if (outcome == Outcome::desynced) {
    ++context_.stats.desyncs;
    context_.desync_report = confirmed_.take_report();
    ask_for_keyframe(confirmed_.fault());
  }
}

void RollbackFollower::show_confirmed(bool follows) {
  confirmed_mirror_.update(confirmed_.simulation());
  forecast_.rebase(confirmed_.simulation(), follows);
  ++context_.stats.snapshots;
}

void RollbackFollower::ask_for_keyframe(const std::string& why) {
  std::erase_if(keyframes_asked_at_,
                [this](Instant at) { return moment_.now - at > keyframes_within; });
  keyframes_asked_at_.push_back(moment_.now);
  if (keyframes_asked_at_.size() >= most_keyframes) {
    failure_ = "this client kept losing step, the last time because " + why;
  } else {
    context_.outbox.put(wire::Resync{false, context_.inbox.position().next_tick});
  }
}

void RollbackFollower::guess(Tick tick, TickRecord& record) const {
  const Tick untold = confirmed_.end();
  if (tick < untold) {
    record = confirmed_.waiting()[tick - confirmed_.simulation().ticks()];
    return;
  }
  record.clear();
  for (const SeatId seat : held_seats_) {
    // In slots, of which a tick has as many as the server plays.
    constexpr std::uint64_t slots = wire::max_changes_per_tick;
    std::uint64_t slot = 0;
    for (const SentCommand& command : commands_) {
      if (command.change.seat == seat) {
        slot = std::max(slot, slots * std::max(command.tick, untold));
        if (slot++ / slots == tick) {
          record.changes.push_back(command.change);
        }
      }
    }
  }
  add_own_events(moment_.players, {untold, moment_.unsealed}, tick, record);
}

void RollbackFollower::went_back(Tick to, Tick count, bool for_last_tick) {
  context_.inbox.take_back_from(for_last_tick ? to : 0);
  if (!for_last_tick && count != 0) {
    ++context_.stats.rollbacks;
    context_.stats.rolled_back_ticks += count;
  }
}

void RollbackFollower::stepped(const Simulation& simulation) {
  if (context_.options.rollback.predict_events) {
    each_event(simulation, [&](std::size_t type, ByteView packed) {
      context_.inbox.predict(simulation.ticks() - 1, type, packed);
    });
  }
}

/// Those of the last tick that the server would send, and as it would.
template <class Visit>
void RollbackFollower::each_event(const Simulation& simulation, Visit visit) {
  if (!context_.options.listen) {
    return;
  }
  const StateLayout& layout = ReplicaWriter::layout(replica());
  for (const SentEvent& sent : inspection::sent_events(simulation)) {
    if (sent.reaches(held_seats_)) {
      event_ = layout.events[sent.event.type].everyone_mask;
      std::ranges::transform(event_, sent.event.packed, event_.begin(), std::bit_and<>());
      visit(sent.event.type, ByteView(event_));
    }
  }
}

std::optional<Follower::Prediction> RollbackFollower::prediction() const {
  return predicting_ ? std::optional(Prediction{predicted_, forecast_.scene(), true})
                     : std::nullopt;
}

}  // namespace reprise
