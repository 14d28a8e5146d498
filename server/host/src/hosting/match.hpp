#pragma once

#include "hosting/member.hpp"
#include "hosting/recorder.hpp"
#include "hosting/tick_clock.hpp"
#include "playback/resume.hpp"

namespace reprise::hosting {

/// How often a thread and its matches look round when no tick is due.
inline constexpr std::chrono::milliseconds idle_interval{50};

/// What a match begins from.
struct MatchStart {
  std::shared_ptr<Listing> listing;
  Simulation simulation;
  std::optional<Tick> tick_limit;
  bool awaits_players = false;  ///< it does not end for want of them until one has come
  // For a match that is resumed:
  std::optional<AppendPoint> point;
  std::vector<ReplaySummary::Stay> joins;
};

/// One match, on one thread. It does no I/O of its own, and no exception leaves it: if the game's
/// code throws, the match ends.
class Match {
 public:
  /// `on_end` is called once, before the clients are told goodbye.
  Match(Context& context, MatchStart start, std::function<void()> on_end);

  /// Takes a client for which the listing has reserved a place, or one that reclaims its seats.
  void admit(Arrival arrival);
  /// Does all that is due, and says when to come again.
  Instant wake();

  void set_paused(bool pause);
  /// False if nobody is in that seat.
  bool kick(SeatId id, const std::string& why);
  /// From now on, having no players is reason to end.
  void drain();
  void end(wire::Farewell code, const std::string& why);

  bool ended() const { return ended_; }
  const Listing& listing() const { return *listing_; }

 private:
  void guarded(const std::function<void()>& work);
  void fail(const std::string& why);
  void close(const wire::Goodbye& goodbye, const HostEvent& last);

  std::vector<Seat*> take_seats(Arrival& arrival);
  void hear(Member& member);
  void poll(Instant time);
  void keep_time(Instant time);
  void send_snapshots();
  void take_steps();
  bool step_is_ready();
  void play();
  void end_if_over();
  void end_if_deserted(Instant time);

  template <class Visit>
  void each_member(Visit visit) {
    for (const auto& member : members_) {
      if (!member->gone()) {
        visit(*member);
      }
    }
  }
  HostEvent event(HostEvent::Kind kind, std::string detail = {}) const;
  Instant now() const { return context_.environment.now(); }
  bool stepping() const { return context_.config.step.enabled; }
  bool paused() const { return listing_->paused.load(std::memory_order_relaxed); }

  Context& context_;
  std::shared_ptr<Listing> listing_;
  std::function<void()> on_end_;
  Simulation simulation_;
  std::optional<Tick> tick_limit_;
  Recorder recorder_;
  Seating seating_;
  Room room_;
  std::vector<std::unique_ptr<Member>> members_;
  TickRecord record_;

  TickClock clock_;
  Instant next_poll_{};
  Instant answers_due_{};
  Instant last_attended_;
  bool awaits_players_;
  bool draining_ = false;
  bool ended_ = false;
};

}  // namespace reprise::hosting
