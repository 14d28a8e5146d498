#include "session/play.hpp"

#include <algorithm>
#include <utility>

#include "reprise/world.hpp"
#include "session/rollback_follower.hpp"
#include "session/snapshot_follower.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

using Delivery = Connection::Delivery;

constexpr double max_rewind_seconds = 0.25;
/// Each claim is recorded, so one is made only when the last is out by so many ticks.
constexpr double claim_slack = 1;
constexpr double claim_slack_at_press = 0.125;
/// A client that has not drawn for so long is not aiming by what it drew.
constexpr std::chrono::milliseconds sight_lasts{250};

void measure(ClientStats::Timing& timing, Instant taken) {
  timing.latest = std::chrono::duration_cast<std::chrono::microseconds>(taken);
  ++timing.samples;
}

}  // namespace

Play::Play(PlayContext context, const wire::Welcome& welcome, Replica empty,
           const std::vector<LocalPlayer*>& players)
    : context_(context),
      welcome_(welcome),
      empty_(std::move(empty)),
      by_seat_(players),
      paused_(welcome.paused),
      actions_{.epoch = welcome.epoch, .brief = welcome.brief},
      clock_(welcome.tick_rate, context.options.udp),
      noted_states_(context.stats.snapshots),
      picture_(welcome.tick_rate, welcome.snapshot_interval) {
  for (LocalPlayer* player : players) {
    seats_.push_back({player, player->input.last_sequence()});
  }
  std::ranges::sort(by_seat_, {}, &LocalPlayer::seat);
  follower_ = std::make_unique<SnapshotFollower>(context_, empty_, welcome.tick_rate);
}

void Play::start_following() {
  if (!context_.options.rollback.enabled) {
    follower_ = std::make_unique<SnapshotFollower>(context_, welcome_, empty_);
    return;
  }
  try {
    follower_ = RollbackFollower::start(context_, welcome_, empty_);
    context_.match.rollback = true;
  } catch (const std::exception& error) {
    fall_back(error.what(), welcome_.setup.empty());
  }
}

void Play::fall_back(std::string_view why, bool server_knows) {
  context_.match.rollback = false;
  context_.match.prediction_problem = "cannot play by rollback: " + std::string(why);
  if (!server_knows) {
    context_.outbox.put(wire::Resync{true, context_.inbox.position().next_tick});
  }
  if (follower_ && follower_->has_state()) {
    retired_ = std::move(follower_);
  }
  follower_ = std::make_unique<SnapshotFollower>(context_, welcome_, empty_);
  actions_.acknowledged.reset();
}

void Play::hear(const wire::Snapshot& snapshot, Instant now) {
  if (snapshot.seats.size() != seats_.size()) {
    malformed("a snapshot is for another number of seats");
  }
  if (context_.match.rollback && !snapshot.records) {
    fall_back("the match's state takes more than half of the server's limit send_queue_bytes",
              true);
  }
  owes_acknowledgement_ = context_.options.udp;
  if (follower_->hear(snapshot)) {
    retired_.reset();
    if (follower_->acknowledges()) {
      actions_.acknowledged = snapshot.tick;
    }
    awaiting_answer_ = context_.match.step_mode;
    note_progress(snapshot, now);
    note_new_state(now);
  }
}

void Play::note_progress(const wire::Snapshot& snapshot, Instant now) {
  std::optional<Instant> sealed_at;
  std::optional<int> lead;
  for (std::size_t at = 0; at < seats_.size(); ++at) {
    const wire::SeatProgress& progress = snapshot.seats[at];
    SeatFrames& input = seats_[at].player->input;
    if (!input.frames().empty() && input.frames().front().sequence <= progress.applied) {
      // Of the frames that this snapshot is the first to show, the middle one is typical.
      const Instant oldest = input.frames().front().sealed_at;
      sealed_at = input.retire(progress.applied);
      measure(context_.stats.input_delay, now - (oldest + ((*sealed_at - oldest) / 2)));
    }
    if (progress.lead) {
      lead = std::min(*progress.lead, lead.value_or(*progress.lead));
    }
  }
  if (lead) {
    jumped_ticks_ +=
        static_cast<Tick>(clock_.hear_lead(*lead, sealed_at.value_or(Instant::min()), now));
  }
}

void Play::note_new_state(Instant now) {
  if (std::exchange(noted_states_, context_.stats.snapshots) != context_.stats.snapshots &&
      predicts()) {
    picture_.interpolator.add(follower().replica(), now);
  }
  picture_.make_room(follower());
}

void Play::finish(Instant now) {
  follower_->finish(now);
  note_new_state(now);
  picture_.interpolator.restart();
}

void Play::hear(const wire::Pong& pong, Instant now) {
  if (pong.stamp > static_cast<std::uint64_t>(now.count())) {
    malformed("a pong answers no ping");
  }
  const Instant pinged_at(pong.stamp);
  measure(context_.stats.round_trip, now - pinged_at);
  if (pong.late > late_frames_) {
    context_.stats.late_frames += pong.late - std::exchange(late_frames_, pong.late);
  }
  if (wants_pong()) {
    clock_.hear_pong(pong.tick, pinged_at, now);
  }
}

void Play::hear(const wire::Pause& pause, Instant now) {
  paused_ = pause.paused;
  clock_.stop(now);
  picture_.interpolator.restart();
}

void Play::hear(const wire::Released& released) {
  for (Seat& seat : seats_) {
    if (seat.player->seat == released.seat) {
      seat.player->input.hold_again();
      seat.rewind.reset();
    }
  }
}

void Play::hear(const wire::Receipt& receipt) {
  for (const Seat& seat : seats_) {
    if (seat.player->seat == receipt.seat) {
      seat.player->commands.confirm(receipt.commands);
    }
  }
}

void Play::advance(Instant now) {
  now_ = now;
  bool sealed = false;
  // The callback may queue events, or give seats up.
  while (const std::optional<Tick> tick = clock_.take_due(now)) {
    if (context_.options.before_frame && seated()) {
      context_.options.before_frame(*tick);
    }
    for (Seat& seat : seats_) {
      if (!seat.player->gone) {
        seal(seat, *tick);
        sealed = true;
      }
    }
    send_commands();
  }
  if (sealed || (owes_acknowledgement_ && !sending_frames())) {
    send_frames(Delivery::latest);
  }

  follower_->advance({by_seat_, sending_frames() ? std::optional(clock_.next_tick()) : std::nullopt,
                      std::exchange(jumped_ticks_, 0), now});
  note_new_state(now);
  if (!follower_->failure().empty()) {
    fall_back(follower_->failure(), false);
  }

  if (predicts() && !paused_) {
    std::optional<double> oldest;
    if (context_.options.lag_compensation && sending_frames()) {
      // A press made now goes in the next frame, or after one more drawing in the one after.
      oldest = clock_.next_tick() + clock_.progress(now) -
               (max_rewind_seconds * context_.match.tick_rate);
    }
    picture_.interpolator.advance(now, oldest);
  }
}

void Play::answer(Instant now) {
  if (!awaiting_answer()) {
    return;
  }
  awaiting_answer_ = false;
  now_ = now;
  send_commands();
  for (Seat& seat : seats_) {
    if (!seat.player->gone) {
      seal(seat, 0);
    }
  }
  send_frames(Delivery::reliable);
}

void Play::give_up(LocalPlayer& player, const std::string& forfeit) {
  // In step mode the leaving is the answer, and input would come too late to matter.
  if (!context_.match.step_mode) {
    while (!player.input.queued().empty() && !player.input.full()) {
      player.input.seal(0, now_);
      ++context_.stats.frames_sent;
    }
    send_frames(Delivery::reliable);
  }
  send_commands();
  context_.outbox.put(wire::Leave{player.seat, forfeit});
}

std::span<const Pose> Play::scene() {
  seen_at_ = now_;
  seen_ = picture_.draw(follower(), predicts(), clock_.progress(now_), now_);
  if (const std::optional<Follower::Prediction> prediction = follower().prediction()) {
    const World& world = prediction->simulation.world();
    for (const LocalPlayer* player : by_seat_) {
      if (const ActorId pawn = world.pawn_of(world.player_at(player->seat));
          world.has<Character>(pawn)) {
        picture_.face(pawn, aim(*player));
      }
    }
  }
  return picture_.poses();
}

std::optional<double> Play::seen() const {
  return now_ - seen_at_ <= sight_lasts && !context_.match.rollback ? seen_ : std::nullopt;
}

ControlRotation Play::aim(const LocalPlayer& player) const {
  if (const std::optional<Follower::Prediction> prediction = follower().prediction()) {
    const World& world = prediction->simulation.world();
    if (const ControllerId controller = world.player_at(player.seat);
        inspection::has_own_source(prediction->simulation, controller)) {
      return world.get<Steer>(controller).aim;
    }
  }
  return stock_aim(context_.match, follower().replica(), follower().waiting_records(), player);
}

bool Play::seated() const {
  return std::ranges::any_of(seats_, [](const Seat& seat) { return !seat.player->gone; });
}

void Play::seal(Seat& seat, Tick tick) {
  if (!seat.player->input.full()) {
    seat.player->input.seal(tick, now_, claim_rewind(seat, tick));
    ++context_.stats.frames_sent;
  }
}

std::optional<InputEvent> Play::claim_rewind(Seat& seat, Tick tick) {
  const std::optional<double> at_press = std::exchange(seat.player->pressed_seeing, {});
  const std::optional<double> in_view = at_press ? at_press : seen();
  if (!in_view || !context_.options.lag_compensation || context_.match.step_mode) {
    return std::nullopt;
  }
  const double rewind =
      std::clamp(tick - *in_view, 0.0, max_rewind_seconds * context_.match.tick_rate);
  if (seat.rewind &&
      std::abs(rewind - *seat.rewind) <= (at_press ? claim_slack_at_press : claim_slack)) {
    return std::nullopt;
  }
  seat.rewind = std::round(rewind / claim_slack_at_press) * claim_slack_at_press;
  return InputEvent::rewind(to_fixed(*seat.rewind));
}

/// A message that may be lost repeats every frame that is not known to be safe.
void Play::send_frames(Delivery delivery) {
  const bool safe = delivery == Delivery::reliable || !context_.options.udp;
  for (bool more = true; more;) {
    more = false;
    actions_.frames.clear();
    actions_.events.clear();
    for (Seat& seat : seats_) {
      if (seat.player->gone) {
        continue;
      }
      // A later frame could overtake those sent reliably, and would be dropped for the gap.
      const SeatFrames& input = seat.player->input;
      const std::uint32_t last =
          input.write(seat.player->seat, safe ? seat.sent_reliably : 0, actions_);
      if (safe) {
        seat.sent_reliably = last;
        more = more || last != input.last_sequence();
      }
    }
    if (std::exchange(owes_acknowledgement_, false) || !actions_.frames.empty()) {
      context_.outbox.put(actions_, delivery);
    }
  }
}

void Play::send_commands() {
  for (const Seat& seat : seats_) {
    if (seat.player->commands.has_due() && !seat.player->gone) {
      send_frames(Delivery::reliable);
      // A record's commands come before its events, so one that follows events waits for a tick.
      const std::deque<SealedFrame>& frames = seat.player->input.frames();
      const Tick tick =
          frames.empty() ? 0 : frames.back().tick + (frames.back().events.empty() ? 0 : 1);
      while (seat.player->commands.has_due()) {
        const wire::Command command = seat.player->commands.take_due(seat.player->seat);
        context_.outbox.put(command);
        follower_->command_sent(command, tick);
      }
    }
  }
}

}  // namespace reprise
