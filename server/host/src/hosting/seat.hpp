#pragma once

#include <utility>

#include "hosting/held_seats.hpp"
#include "hosting/input_queue.hpp"
#include "hosting/metrics.hpp"
#include "wire/messages.hpp"

namespace reprise::hosting {

/// A player's place in a match, from its join to its exit, across any number of connections.
/// All that it does reaches the match through its queue, in order.
class Seat {
 public:
  enum class State : std::uint8_t {
    present,
    away,     ///< its connection is lost, and it may be reclaimed
    leaving,  ///< its exit is queued
  };

  /// How a match stands when a frame comes.
  struct Moment {
    Tick tick = 0;      ///< the next to be played
    Tick max_lead = 0;  ///< how far ahead a frame may be kept; 0 if frames name no tick
    bool lossless = true;
    bool discarding = false;  ///< the match is paused
  };

  Seat(SeatId id, const HeldSeats::Holder& holder, wire::Secret secret)
      : id_(id),
        name_(holder.name),
        joined_(holder.joined),
        join_number_(holder.join_number),
        secret_(std::move(secret)),
        commands_(holder.commands),
        recorded_user_(holder.user),
        user_(reprise::recorded_user(holder.user).id.view()) {}

  // These two throw Refusal if too much is queued.
  void take_frame(const wire::Frame& frame, std::span<const InputEvent> events,
                  const Moment& moment, Metrics& metrics);
  void take_command(wire::Command command, Metrics& metrics);
  /// Throws Refusal unless the queue can take one more entry with so many events, or bytes of text.
  void need_room(std::size_t events, std::size_t text_bytes = 0) const;
  /// What the seat held before a crash is not known here.
  void assume_held() { may_hold_ = true; }
  /// Queues a release, unless there has been no event since the last. Says whether it did.
  bool release();
  /// Whether events were discarded since this was last asked.
  bool lost_events() { return std::exchange(lost_events_, false); }

  /// Begins its grace. The game is told if it is to `stand_in`, and then again by `come_back`.
  void go_away(Instant now, bool stand_in);
  void extend_grace(Instant time) { away_since_ += time; }
  void come_back();
  /// Makes it that of another join, so that its old secret is void.
  void renew(std::uint64_t join_number, wire::Secret secret) {
    join_number_ = join_number;
    secret_ = std::move(secret);
  }
  /// Leaves, or with a reason forfeits.
  void exit(std::string forfeit = {});
  /// If no tick has played its leave yet, it is only away.
  void withdraw_leave();

  /// Adds what is due to a tick's record. True if that was the seat's exit.
  bool play(Tick tick, TickRecord& record, Metrics& metrics);
  /// The same in step mode.
  bool play_answer(TickRecord& record) { return queue_.take_answer(id_, record).exit; }
  bool has_answer() const { return queue_.has_answer(); }

  /// For a snapshot. It starts the next measurement of the lead.
  wire::SeatProgress progress() { return {queue_.applied(), std::exchange(lead_, std::nullopt)}; }
  wire::SeatGrant grant() const { return {id_, name_, secret_, received_, commands_}; }
  std::uint32_t commands_played() const { return commands_ - queue_.waiting_commands(); }

  SeatId id() const { return id_; }
  const std::string& name() const { return name_; }
  /// The id alone, which may be empty.
  const std::string& user() const { return user_; }
  const std::string& recorded_user() const { return recorded_user_; }
  Tick joined() const { return joined_; }
  std::uint64_t join_number() const { return join_number_; }
  const wire::Secret& secret() const { return secret_; }
  State state() const { return state_; }
  Instant away_since() const { return away_since_; }
  std::uint32_t late_frames() const { return late_frames_; }
  /// Its frames do not each name a tick to come, so it matters when they are read.
  bool needs_each_tick() const { return has_shared_tick_ || late_frames_ > received_ / 2; }

  /// Each line of chat moves it on, and it may not run far ahead of the clock.
  Instant chat_paid_until = Instant::min();

 private:
  SeatId id_;
  std::string name_;
  Tick joined_;
  std::uint64_t join_number_;
  wire::Secret secret_;
  State state_ = State::present;
  Instant away_since_{};
  InputQueue queue_;
  std::uint32_t received_ = 0;
  std::uint32_t commands_;  ///< taken since its join, by any process
  std::uint32_t late_frames_ = 0;
  std::optional<std::int32_t> lead_;
  bool timed_ = false;  ///< its last frame named a tick
  bool has_shared_tick_ = false;
  Tick last_frame_tick_ = 0;
  bool stood_in_ = false;
  bool may_hold_ = false;
  bool lost_events_ = false;
  std::string recorded_user_;
  std::string user_;
};

}  // namespace reprise::hosting
