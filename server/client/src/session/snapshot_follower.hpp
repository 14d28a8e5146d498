#pragma once

#include "replica/snapshot_decoder.hpp"
#include "session/follower.hpp"
#include "world/partial_match.hpp"

namespace reprise {

/// Follows a match by its snapshots. From each, it plays the client's own pawns on through the
/// frames that are not in it.
class SnapshotFollower final : public Follower, Forecast::Guide {
 public:
  /// One that predicts nothing.
  SnapshotFollower(PlayContext context, const Replica& empty, int tick_rate);
  SnapshotFollower(PlayContext context, const wire::Welcome& welcome, const Replica& empty);

  bool hear(const wire::Snapshot& message) override;
  void advance(const Moment& moment) override;

  bool has_state() const override { return decoder_.has_snapshot(); }
  const Replica& replica() const override { return decoder_.newest(); }
  std::optional<Prediction> prediction() const override;

 private:
  void guess(Tick tick, TickRecord& record) const override;
  void choose_game(const wire::Welcome& welcome);
  void load();
  void note_problem(std::string_view why);

  PlayContext context_;
  SnapshotDecoder decoder_;
  std::optional<Game> game_;  ///< none if it is not to predict
  MatchSetup setup_;
  std::optional<PartialMatch> partial_;
  std::vector<PartialMatch::OwnSeat> own_seats_;
  Forecast forecast_;
  bool has_news_ = false;
  bool predicting_ = false;
  Moment moment_;
};

}  // namespace reprise
