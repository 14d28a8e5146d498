#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replica/snapshot_decoder.hpp"
#include "session/frame_clock.hpp"
#include "session/interpolator.hpp"
#include "session/outbox.hpp"
#include "session/predictor.hpp"
#include "session/seat_commands.hpp"

namespace reprise {

/// One of a client's players. It outlives links.
struct LocalPlayer {
  explicit LocalPlayer(const Bindings& bindings) : input(bindings) {}

  SeatId seat = no_seat;
  wire::Secret secret;
  bool gone = false;
  SeatFrames input;
  SeatCommands commands;
  std::optional<double> pressed_seeing;  ///< the tick in view at the first queued press
};

/// What a client does between one Welcome and the loss of its link: frames go out, snapshots come
/// in, and a scene is made of the two.
class Play {
 public:
  /// What outlives it.
  struct Context {
    const ClientOptions& options;
    const JoinedMatch& match;
    ClientStats& stats;
    Outbox& outbox;
  };

  /// `players` are those of the welcome's seats, in its order.
  Play(Context context, const wire::Welcome& welcome, const std::vector<LocalPlayer*>& players);

  /// True if the replica has changed.
  bool hear(const wire::Snapshot& snapshot, Instant now);
  void hear(const wire::Pong& pong, Instant now);
  void hear(const wire::Pause& pause, Instant now);
  void hear(const wire::Released& released);
  void hear(const wire::Receipt& receipt);

  /// Seals and sends the frames that are due, and moves the scene on.
  void advance(Instant now);
  Instant next_deadline() const { return clock_.deadline(); }
  bool paused() const { return paused_; }
  bool sending_frames() const { return clock_.running() && seated(); }
  bool wants_pong() const { return clock_.wants_pong() && in_real_time() && seated(); }

  bool awaiting_answer() const { return awaiting_answer_ && seated(); }
  void answer(Instant now);
  /// Sends what the player has queued, and then that it is going.
  void give_up(LocalPlayer& player, const std::string& forfeit);

  bool has_snapshot() const { return decoder_.has_snapshot(); }
  const Replica& replica() const { return decoder_.newest(); }
  std::span<const Pose> scene();
  /// The tick that `scene` last showed, if that was a moment ago.
  std::optional<double> seen() const;
  ControlRotation aim(const LocalPlayer& player) const;

 private:
  struct Seat {
    LocalPlayer* player = nullptr;
    Predictor predictor;
    std::uint32_t sent_reliably = 0;
    std::optional<double> rewind;  ///< what the server was last told
  };

  bool seated() const;
  bool in_real_time() const { return !context_.match.step_mode && !paused_; }
  bool predicts() const { return context_.options.predict && !context_.match.step_mode; }
  void seal(Seat& seat, Tick tick);
  std::optional<InputEvent> claim_rewind(Seat& seat, Tick tick);
  void send_frames(Connection::Delivery delivery);
  void send_commands();

  Context context_;
  std::vector<Seat> seats_;
  bool paused_;
  bool awaiting_answer_ = false;
  bool owes_acknowledgement_ = false;
  std::uint32_t late_frames_ = 0;
  int jumped_ticks_ = 0;  ///< that the clock has jumped, and whose frames are still to be sealed
  Instant now_{};
  wire::Actions actions_;
  FrameClock clock_;
  SnapshotDecoder decoder_;
  Interpolator interpolator_;
  std::vector<Pose> scene_;
  std::optional<double> seen_;
  Instant seen_at_{};
};

}  // namespace reprise
