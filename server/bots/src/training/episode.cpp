#include "training/episode.hpp"

#include <algorithm>
#include <cmath>

#include "file/game_error.hpp"

namespace reprise::training {
namespace {

MatchSetup seeded(MatchSetup setup, std::uint64_t seed) {
  setup.seed = seed;
  return setup;
}

/// One such number would spoil a whole network, long after.
void require_finite(std::span<const float> numbers, const std::string& what) {
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
    fail("the game's own " + what + " is NaN or infinite");
  }
}

}  // namespace

Episode::Episode(const Spaces& spaces, const EpisodeOptions& options, std::uint64_t seed)
    : spaces_(&spaces),
      options_(&options),
      simulation_(spaces.training->game, seeded(options.setup, seed)),
      learners_(options.learners),
      pacing_(hosting::Pacing::flat_out(0, options.decide_every)),
      loop_(
          simulation_, *pacing_, *this, [this](const TickRecord& record) { play(record); },
          options.max_ticks) {
  // A tournament gives a policy every seat, so it has to learn them all.
  SeatId seat = 0;
  if (!options.opponents.empty()) {
    seat = static_cast<SeatId>(Random(seed, Name("seat").hash).below(options.opponents.size() + 1));
  }
  LocalPlan plan{.brains = options.opponents};
  for (Learner& learner : learners_) {
    learner.seat = seat++;
    learner.held.resize(spaces.actions.size());
    learner.reward = spaces.training->reward;
    if (spaces.training->observe) {
      learner.observe = spaces.training->observe;
      learner.feed.emplace(simulation_, std::vector{learner.seat});
    }
    if (!options.opponents.empty()) {
      plan.others_seats.push_back(learner.seat);
    }
  }
  if (!options.opponents.empty()) {
    opponents_.emplace(simulation_, std::move(plan));
  }
  if (options.records) {
    start_writing(simulation_);
  }
}

void Episode::start_writing(const Simulation& simulation) {
  writer_.emplace(simulation, [this](ByteView bytes) { ByteWriter(replay_).bytes(bytes); });
}

void Episode::begin() {
  loop_.play_next();
  for (Learner& learner : learners_) {
    learner.default_reward.earned(simulation_, spaces_->observation.tables(), learner.seat);
  }
}

void Episode::step(std::span<const float> actions, std::span<float> rewards) {
  actions_ = actions;
  rewards_ = rewards;
  for (Tick left = options_->decide_every; left > 0 && loop_.play_next(); --left) {
  }
  for (std::size_t index = 0; Learner & learner : learners_) {
    if (!learner.reward) {
      rewards[index] +=
          learner.default_reward.earned(simulation_, spaces_->observation.tables(), learner.seat);
    }
    ++index;
  }
}

void Episode::collect(TickRecord& record, bool their_turn) {
  if (opponents_) {
    opponents_->collect(record, their_turn);
    if (!opponents_->forfeits().empty()) {
      throw std::runtime_error(opponents_->forfeits().front().explanation());
    }
  }
  if (simulation_.ticks() == 0) {
    for (const Learner& learner : learners_) {
      const std::string name = numbered_name("learner", learner.seat - learners_.front().seat);
      const auto later =
          std::ranges::upper_bound(record.changes, learner.seat, {}, &SeatChange::seat);
      record.changes.insert(later, {SeatChange::Verb::join, learner.seat, name});
    }
  } else if (their_turn) {
    const std::size_t size = spaces_->actions.size();
    for (std::size_t index = 0; Learner & learner : learners_) {
      spaces_->actions.change(
          actions_.subspan(size * index++, size), learner.held,
          [&](InputEvent event) { record.events.push_back({learner.seat, event}); });
    }
  }
}

void Episode::play(const TickRecord& record) {
  if (writer_) {
    writer_->step(simulation_, record);
    return;
  }
  input_.add(record);
  ++input_ticks_;
  simulation_.step(record);
}

void Episode::after_tick() {
  if (opponents_) {
    opponents_->after_tick();
  }
  if (spaces_->training->reward) {
    for (std::size_t index = 0; index < rewards_.size(); ++index) {
      rewards_[index] += learners_[index].reward(simulation_, learners_[index].seat);
    }
    require_finite(rewards_, "reward");
  }
}

void Episode::observe(std::span<float> observations) {
  const std::size_t size = spaces_->observation_size();
  for (std::size_t index = 0; Learner & learner : learners_) {
    const std::span<float> numbers = observations.subspan(size * index++, size);
    if (learner.observe) {
      std::ranges::fill(numbers, 0.F);
      learner.observe(learner.feed->update(), learner.seat, numbers);
      require_finite(numbers, "observation");
    } else {
      const DefaultObservation& observation = spaces_->observation;
      observation.observe(MatchSight(simulation_, observation.tables(), learner.seat),
                          learner.memory, numbers);
    }
  }
}

const PlayerState* Episode::player(std::size_t learner) const {
  const World& world = simulation_.world();
  return world.find<PlayerState>(world.player_at(learners_[learner].seat));
}

Bytes Episode::take_replay() {
  if (writer_) {
    writer_->finish(simulation_);
    return std::move(replay_);
  }
  Simulation again(simulation_.game(), simulation_.setup());
  start_writing(again);
  RecordUnpacker input;
  input.open(input_.take().bytes);
  error_from([&] {
    for (TickRecord record; again.ticks() < input_ticks_;) {
      input.next(record);
      writer_->step(again, record);
    }
  });
  writer_->finish(again);
  return std::move(replay_);
}

}  // namespace reprise::training
