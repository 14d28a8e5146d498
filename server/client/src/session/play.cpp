#include "session/play.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "session/drawing.hpp"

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

Play::Play(Context context, const wire::Welcome& welcome, const std::vector<LocalPlayer*>& players)
    : context_(context),
      paused_(welcome.paused),
      actions_{.epoch = welcome.epoch},
      clock_(welcome.tick_rate, context.options.udp),
      decoder_(Replica(welcome.description)),
      interpolator_(welcome.tick_rate, welcome.snapshot_interval) {
  for (LocalPlayer* player : players) {
    seats_.push_back(
        {player, Predictor(context.match, player->seat), player->input.last_sequence()});
  }
}

bool Play::hear(const wire::Snapshot& snapshot, Instant now) {
  if (snapshot.seats.size() != seats_.size()) {
    malformed("a snapshot is for another number of seats");
  }
  owes_acknowledgement_ = context_.options.udp;
  if (!decoder_.decode(snapshot.tick, snapshot.baseline, snapshot.state)) {
    return false;
  }
  ++context_.stats.snapshots;
  actions_.acknowledged = snapshot.tick;
  awaiting_answer_ = context_.match.step_mode;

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
    if (predicts()) {
      seats_[at].predictor.reconcile(replica(), input, now, context_.stats);
    }
  }
  if (lead) {
    jumped_ticks_ += clock_.hear_lead(*lead, sealed_at.value_or(Instant::min()), now);
  }
  if (predicts()) {
    interpolator_.add(replica(), now);
  }
  // Now, so that drawing allocates nothing.
  scene_.reserve(std::bit_ceil(count_poses(replica()) + seats_.size()));
  return true;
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
  interpolator_.restart();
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
    jumped_ticks_ = std::max(jumped_ticks_ - 1, 0);
    send_commands();
  }
  if (sealed || (owes_acknowledgement_ && !sending_frames())) {
    send_frames(Delivery::latest);
  }

  if (predicts() && !paused_) {
    std::optional<double> oldest;
    if (context_.options.lag_compensation && sending_frames()) {
      // A press made now goes in the next frame, or after one more drawing in the one after.
      oldest = clock_.next_tick() + clock_.progress(now) -
               (max_rewind_seconds * context_.match.tick_rate);
    }
    interpolator_.advance(now, oldest);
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
  seen_ = interpolator_.shown();
  if (!seen_) {
    seen_ = signed_tick(replica().tick());
    list_poses(replica(), scene_);
    return scene_;
  }
  interpolator_.draw(scene_);
  for (const Seat& seat : seats_) {
    if (const auto pose = seat.predictor.pose(seat.player->input, clock_.progress(now_), now_)) {
      const auto place = std::ranges::lower_bound(scene_, pose->actor, {}, &Pose::actor);
      if (place != scene_.end() && place->actor == pose->actor) {
        *place = *pose;
      } else {
        scene_.insert(place, *pose);
      }
    }
  }
  return scene_;
}

std::optional<double> Play::seen() const {
  return now_ - seen_at_ <= sight_lasts ? seen_ : std::nullopt;
}

ControlRotation Play::aim(const LocalPlayer& player) const {
  const auto seat = std::ranges::find(seats_, &player, &Seat::player);
  return seat == seats_.end() ? ControlRotation{} : seat->predictor.aim(replica(), player.input);
}

bool Play::seated() const {
  return std::ranges::any_of(seats_, [](const Seat& seat) { return !seat.player->gone; });
}

void Play::seal(Seat& seat, Tick tick) {
  if (!seat.player->input.full()) {
    seat.predictor.play(seat.player->input.seal(tick, now_, claim_rewind(seat, tick)));
    if (jumped_ticks_ > 0) {
      seat.predictor.ease_last_step(now_);
    }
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
      while (seat.player->commands.has_due()) {
        context_.outbox.put(seat.player->commands.take_due(seat.player->seat));
      }
    }
  }
}

}  // namespace reprise
