#pragma once

#include "hosting/load_meter.hpp"
#include "hosting/member.hpp"
#include "hosting/participants.hpp"
#include "hosting/resume_facts.hpp"
#include "hosting/tick_loop.hpp"
#include "hosting/write_ahead.hpp"

namespace reprise::hosting {

/// How often a thread and its matches look round when no tick is due.
inline constexpr std::chrono::milliseconds idle_interval{50};

/// What a match begins from.
struct MatchStart {
  std::shared_ptr<Listing> listing;
  Simulation simulation;
  ResumeFacts facts;
  std::optional<UnfinishedReplay> past;  ///< for one that is resumed
  std::optional<EventHistory> events;    ///< of its past
  /// Called once, as the match ends. It `counts` unless it never began, or will be resumed.
  std::function<void(bool counts, std::optional<wire::Result> result)> on_end;
  /// Called after that, from any thread, once its replay is closed and its end has been reported.
  std::function<void(bool counts)> on_end_told;
};

/// One match, on one thread. It does no I/O of its own, and no exception leaves it: if the game's
/// code throws, the match ends.
class Match final : Players {
 public:
  /// On any thread. Throws InputError if the match cannot be recorded.
  Match(Context& context, MatchStart start);

  /// Takes a client for which the listing has reserved a place, or one that reclaims its seats.
  void admit(Arrival arrival);
  /// Does all that is due, and says when to come again.
  Instant wake(bool shares_thread);

  void set_paused(bool pause);
  /// False if nobody is in that seat.
  bool kick(SeatId id, const std::string& why);
  /// The seat of a user, if it has one.
  std::optional<SeatId> seat_of(const std::string& user) const;
  /// Empty if that seat has no user.
  std::string user_in(SeatId id) const;
  /// Keeps a user out from now on, though not out of a seat that it has. False if too many are.
  bool ban(const std::string& user);
  /// From now on, having no players is reason to end.
  void drain();
  void end(wire::Farewell code, const std::string& why);
  /// Leaves the replay for another process to resume, and tells the clients to come back.
  void suspend();
  /// Calls `work` once the disk has all that has happened so far.
  void when_written(std::function<void()> work);

  bool ended() const { return ended_; }
  /// It has ended and said all, and may be destroyed.
  bool finished() const { return ended_ && outbox_.empty(); }
  const Listing& listing() const { return *listing_; }

 private:
  bool ready() const override { return seating_.ready(); }
  void collect(TickRecord& record, bool their_turn) override;
  void after_tick() override;
  void show() override;

  template <class Work>
  void guarded(Work work);
  void restore(const UnfinishedReplay& past);
  void let_go(std::span<Seat* const> seats);
  void begin_if_gathered(Instant time);
  void stay_prompt();
  void hear(Member& member);
  void poll(Instant time);
  void play_due_ticks(Instant time);
  void step(const TickRecord& record);
  void end_if_over();
  void end_if_deserted(Instant time);
  void end_with_result(wire::Farewell code, const std::string& why);
  void fail(const std::string& why);
  void close(const wire::Goodbye& goodbye, HostEvent last, Recording::Ending ending);

  template <class Visit>
  void each_member(Visit visit) {
    for (const auto& member : members_) {
      if (!member->gone()) {
        visit(*member);
      }
    }
  }
  /// Completes the last event, and keeps the files that go with it.
  HostEvent conclude(HostEvent last);
  HostEvent event(HostEvent::Kind kind, std::string detail = {}) const;
  bool paused() const { return parts_.paused(); }
  bool has_members() const;
  bool awaits_returns() const;
  bool expects_more(Instant time) const;
  Instant next_wake() const;

  Context& context_;
  std::shared_ptr<Listing> listing_;
  decltype(MatchStart::on_end) on_end_;
  std::function<void(bool)> on_end_told_;
  Simulation simulation_;
  std::unique_ptr<Pacing> pacing_;
  Recorder recorder_;
  Outbox outbox_;
  MatchParts parts_;
  WriteAhead write_ahead_;
  Seating seating_;
  Participants participants_;
  EventPost events_;
  Member::Shared for_members_;
  std::vector<std::unique_ptr<Member>> members_;
  TickLoop loop_;
  LoadMeter load_;

  Instant next_poll_{};
  Instant last_poll_;
  Instant last_attended_;
  Instant prompt_until_{};              ///< it gathers no ticks while clients set their clocks
  Instant returns_due_{};               ///< by when its players should be back, if it was resumed
  std::optional<Instant> expected_by_;  ///< when those who were sent here count as no-shows
  bool awaits_players_;
  bool runs_unattended_;         ///< to its tick limit
  bool has_more_ticks_ = false;  ///< that were due, and made way for other matches
  bool shares_thread_ = false;
  bool gathers_ticks_ = false;
  bool draining_ = false;
  bool ended_ = false;
};

}  // namespace reprise::hosting
