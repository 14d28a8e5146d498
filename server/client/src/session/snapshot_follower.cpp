#include "session/snapshot_follower.hpp"

#include <algorithm>

#include "prediction/matching_game.hpp"
#include "replica/replica_tables.hpp"

namespace reprise {

SnapshotFollower::SnapshotFollower(PlayContext context, const Replica& empty, int tick_rate)
    : context_(context), decoder_(empty), forecast_(tick_rate, Forecast::Actors::pawns) {}

SnapshotFollower::SnapshotFollower(PlayContext context, const wire::Welcome& welcome,
                                   const Replica& empty)
    : SnapshotFollower(context, empty, welcome.tick_rate) {
  if (context.options.predict && !welcome.step_mode && !welcome.seats.empty()) {
    choose_game(welcome);
  }
}

void SnapshotFollower::choose_game(const wire::Welcome& welcome) {
  if (!context_.options.games.empty()) {
    try {
      game_ = matching_game(context_.options.games, welcome);
      setup_ = {.rules_version = welcome.rules_version,
                .settings = welcome.settings,
                .engine_rules = welcome.engine_rules};
      partial_.emplace(*game_, setup_, replica().description(), ReplicaTables(replica()).maps());
      return;
    } catch (const std::exception& error) {
      note_problem(error.what());
    }
  }
  // With none of the game's code, its characters still move by the engine's.
  game_.emplace(welcome.game);
  game_->tick_rate = welcome.tick_rate;
  game_->bindings = welcome.bindings;
  setup_ = {.settings = {{"seats", std::to_string(welcome.seat_count)}},
            .engine_rules = std::min(welcome.engine_rules, engine_rules_version)};
}

void SnapshotFollower::note_problem(std::string_view why) {
  if (context_.match.prediction_problem.empty()) {
    context_.match.prediction_problem = why;
  }
}

bool SnapshotFollower::hear(const wire::Snapshot& message) {
  if (message.records || !decoder_.decode(message.tick, message.baseline, message.state)) {
    return false;
  }
  ++context_.stats.snapshots;
  has_news_ = true;
  return true;
}

void SnapshotFollower::load() {
  own_seats_.clear();
  for (const LocalPlayer* player : moment_.players) {
    if (!player->gone) {
      own_seats_.push_back({player->seat, player->input.held()});
    }
  }
  try {
    if (!partial_) {
      partial_.emplace(*game_, setup_, replica().description(), ReplicaTables(replica()).maps());
    }
    predicting_ = partial_->load(replica().image(), replica().tick() + 1, own_seats_);
  } catch (const std::exception& error) {
    note_problem(error.what());
    partial_.reset();
    predicting_ = false;
  }
  if (predicting_) {
    forecast_.rebase(partial_->simulation(), false);
  } else {
    forecast_.clear();
  }
}

void SnapshotFollower::advance(const Moment& moment) {
  moment_ = moment;
  if (std::exchange(has_news_, false) && game_) {
    load();
  }
  if (!predicting_) {
    return;
  }
  const Tick known = replica().tick() + 1;
  const Tick wanted = moment.unsealed ? *moment.unsealed + 1 : known;
  const auto most = static_cast<Tick>(known + SeatFrames::max_frames);
  forecast_.play_to(partial_->simulation(),
                    {std::min(wanted, most), moment.skipped, moment.unsealed}, *this, moment.now);
  context_.stats.predictions += forecast_.checked().actors;
  context_.stats.corrections += forecast_.checked().moved;
  if (!forecast_.error().empty()) {
    note_problem("the step of its pawn threw: " + forecast_.error());
    predicting_ = false;
  }
}

void SnapshotFollower::guess(Tick tick, TickRecord& record) const {
  record.clear();
  add_own_events(moment_.players, {replica().tick() + 1, moment_.unsealed}, tick, record);
}

std::optional<Follower::Prediction> SnapshotFollower::prediction() const {
  return predicting_ ? std::optional(Prediction{partial_->simulation(), forecast_.scene()})
                     : std::nullopt;
}

}  // namespace reprise
