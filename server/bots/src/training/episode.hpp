#pragma once

#include "file/writer.hpp"
#include "matches/local_players.hpp"
#include "training/default_reward.hpp"
#include "training/spaces.hpp"

namespace reprise::training {

/// What all the episodes of a batch share.
struct EpisodeOptions {
  MatchSetup setup{};  ///< but for its seed
  std::size_t learners = 1;
  std::vector<BrainChoice> opponents{};  ///< at seats; AI players are in `setup`
  Tick decide_every = 1;
  Tick max_ticks = 0;
  bool records = false;
};

/// One match, whose learners decide from outside. It keeps the same time as `run` does for a brain:
/// they join on tick 0, and first decide for tick 1.
class Episode final : hosting::Players {
 public:
  /// Both must outlive it.
  Episode(const Spaces& spaces, const EpisodeOptions& options, std::uint64_t seed);

  /// Plays tick 0.
  void begin();
  /// Plays up to the next decision. Each span has a row for each learner, as those below do.
  void step(std::span<const float> actions, std::span<float> rewards);
  void observe(std::span<float> observations);

  bool terminated() const { return simulation_.over(); }
  bool over() const { return loop_.over(); }
  const Simulation& simulation() const { return simulation_; }
  /// Null if the learner has no player.
  const PlayerState* player(std::size_t learner) const;

  /// Ends the episode, even one that has thrown, and gives its replay.
  Bytes take_replay();

 private:
  struct Learner {
    SeatId seat = 0;
    std::vector<Fixed> held{};
    DefaultObservation::Memory memory{};
    DefaultReward default_reward{};
    /// These serve a game that has its own.
    std::optional<LocalFeed> feed{};
    decltype(Training::observe) observe{};
    decltype(Training::reward) reward{};
  };

  void collect(TickRecord& record, bool their_turn) override;
  void after_tick() override;
  void play(const TickRecord& record);
  void start_writing(const Simulation& simulation);

  const Spaces* spaces_;
  const EpisodeOptions* options_;
  Simulation simulation_;
  std::vector<Learner> learners_;
  std::optional<LocalPlayers> opponents_;
  std::unique_ptr<hosting::Pacing> pacing_;
  hosting::TickLoop loop_;
  std::span<const float> actions_;
  std::span<float> rewards_;

  Bytes replay_;
  std::optional<ReplayWriter> writer_;
  /// Unless it records, it keeps just the input, from which a failure's replay can be made.
  RecordPacker input_;
  Tick input_ticks_ = 0;
};

}  // namespace reprise::training
