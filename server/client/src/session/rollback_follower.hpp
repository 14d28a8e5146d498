#pragma once

#include "chunks/chunks.hpp"
#include "prediction/confirmed_match.hpp"
#include "prediction/lead_limit.hpp"
#include "prediction/mirror.hpp"
#include "session/follower.hpp"

namespace reprise {

/// Follows a match by playing it: once through the server's records, and once ahead of them, with
/// the client's own input and the guess that everyone else holds theirs.
class RollbackFollower final : public Follower, Forecast::Guide {
 public:
  /// Throws, with the reason, if it cannot.
  static std::unique_ptr<Follower> start(PlayContext context, const wire::Welcome& welcome,
                                         const Replica& empty);
  RollbackFollower(PlayContext context, const Game& game, const MatchSetup& setup,
                   const wire::Welcome& welcome, const Replica& empty);

  bool hear(const wire::Snapshot& message) override;
  void advance(const Moment& moment) override;
  /// A keyframe may be older than records that overtook it, which must then come again.
  bool acknowledges() const override { return !confirmed_.wants_keyframe(); }
  void command_sent(const wire::Command& command, Tick tick) override;
  void finish(Instant now) override;
  std::string_view failure() const override { return failure_; }

  bool has_state() const override { return confirmed_.has_state(); }
  const Replica& replica() const override { return confirmed_mirror_.replica(); }
  const Replica& predicted() const override {
    return (predicting_ ? predicted_mirror_ : confirmed_mirror_).replica();
  }
  const World* confirmed_world() const override { return &confirmed_.simulation().world(); }
  std::optional<Prediction> prediction() const override;
  const std::deque<TickRecord>* waiting_records() const override { return &confirmed_.waiting(); }
  std::uint64_t guesses() const override { return guesses_; }

 private:
  struct SentCommand {
    SeatChange change;
    Tick tick = 0;
  };

  void guess(Tick tick, TickRecord& record) const override;
  void went_back(Tick to, Tick count, bool for_last_tick) override;
  void stepped(const Simulation& simulation) override;

  void take_keyframe(const wire::Snapshot& message);
  void forget_played_commands(Tick from);
  void confirm(Tick ticks);
  void show_confirmed(bool follows);
  void ask_for_keyframe(const std::string& why);
  Tick in_ticks(std::chrono::milliseconds time) const;
  template <class Visit>
  void each_event(const Simulation& simulation, Visit visit);

  PlayContext context_;
  ConfirmedMatch confirmed_;
  Mirror confirmed_mirror_;
  Simulation predicted_;
  Mirror predicted_mirror_;
  Forecast forecast_;
  LeadLimit lead_;
  bool predicting_ = false;
  bool finished_ = false;
  std::uint64_t guesses_ = 0;
  Moment moment_;
  std::vector<SeatId> held_seats_;
  std::deque<SentCommand> commands_;  ///< that no record has shown yet
  std::vector<Inbox::Made> events_;   ///< of the batch that is being confirmed
  Bytes event_;
  std::deque<Instant> keyframes_asked_at_;
  std::string failure_;
};

}  // namespace reprise
