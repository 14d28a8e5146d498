#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "session/follower.hpp"
#include "session/frame_clock.hpp"
#include "session/picture.hpp"

namespace reprise {

/// What a client does between one Welcome and the loss of its link: frames go out, and what comes
/// in goes to the way in which it follows the match.
class Play {
 public:
  /// `players` are those of the welcome's seats, in its order. `empty` has its description.
  Play(PlayContext context, const wire::Welcome& welcome, Replica empty,
       const std::vector<LocalPlayer*>& players);

  /// Call it once the match's maps are there.
  void start_following();

  void hear(const wire::Snapshot& snapshot, Instant now);
  void hear(const wire::Pong& pong, Instant now);
  void hear(const wire::Pause& pause, Instant now);
  void hear(const wire::Released& released);
  void hear(const wire::Receipt& receipt);
  /// The match is over, and the scene is to show how it ended.
  void finish(Instant now);

  /// Seals and sends the frames that are due, and moves the scene on.
  void advance(Instant now);
  Instant next_deadline() const { return clock_.deadline(); }
  bool paused() const { return paused_; }
  bool sending_frames() const { return clock_.running() && seated(); }
  /// Whether the last frame is the last that a server reads before it sends a snapshot. A busy one
  /// reads only then, so a ping that is sent with another would time its wait too.
  bool is_heard_soon() const {
    return (clock_.next_tick() - 1) % static_cast<Tick>(welcome_.snapshot_interval) == 0;
  }
  bool wants_pong() const { return clock_.wants_pong() && in_real_time() && seated(); }

  bool awaiting_answer() const { return awaiting_answer_ && seated(); }
  void answer(Instant now);
  /// Sends what the player has queued, and then that it is going.
  void give_up(LocalPlayer& player, const std::string& forfeit);

  /// The one whose state is to be shown.
  const Follower& follower() const { return retired_ ? *retired_ : *follower_; }
  std::span<const Pose> scene();
  /// The tick that `scene` last showed others at, if that was a moment ago and in the past.
  std::optional<double> seen() const;
  ControlRotation aim(const LocalPlayer& player) const;

 private:
  struct Seat {
    LocalPlayer* player = nullptr;
    std::uint32_t sent_reliably = 0;
    std::optional<double> rewind;  ///< what the server was last told
  };

  bool seated() const;
  bool in_real_time() const { return !context_.match.step_mode && !paused_; }
  bool predicts() const { return context_.options.predict && !context_.match.step_mode; }
  void fall_back(std::string_view why, bool server_knows);
  void note_progress(const wire::Snapshot& snapshot, Instant now);
  void note_new_state(Instant now);
  void seal(Seat& seat, Tick tick);
  std::optional<InputEvent> claim_rewind(Seat& seat, Tick tick);
  void send_frames(Connection::Delivery delivery);
  void send_commands();

  PlayContext context_;
  wire::Welcome welcome_;
  Replica empty_;
  std::vector<Seat> seats_;
  std::vector<LocalPlayer*> by_seat_;
  bool paused_;
  bool awaiting_answer_ = false;
  bool owes_acknowledgement_ = false;
  std::uint32_t late_frames_ = 0;
  Tick jumped_ticks_ = 0;  ///< that the clock has jumped since the last `advance`
  Instant now_{};
  wire::Actions actions_;
  FrameClock clock_;
  std::unique_ptr<Follower> follower_;
  std::unique_ptr<Follower> retired_;  ///< after a fall back, until the first snapshot
  std::uint64_t noted_states_;
  Picture picture_;
  std::optional<double> seen_;
  Instant seen_at_{};
};

}  // namespace reprise
