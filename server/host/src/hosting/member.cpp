#include "hosting/member.hpp"

#include <algorithm>

namespace reprise::hosting {

Member::Member(Shared& shared, std::unique_ptr<Peer> peer, std::span<Seat* const> seats)
    : shared_(shared),
      match_(shared.match),
      peer_(std::move(peer)),
      seats_(seats.begin(), seats.end()),
      lossless_(peer_->connection().lossless()) {
  for (const Seat* seat : seats_) {
    granted_.push_back(seat->id());
  }
  start_feed();
  match_.outbox.send(*peer_, welcome());
}

wire::Welcome Member::welcome() const {
  const Simulation& simulation = match_.simulation;
  const ClientTerms& terms = match_.terms;
  const bool keeps_seats = !terms.fixed_line_up || match_.recorder.can_resume();
  const auto count = [](std::chrono::milliseconds time) {
    return static_cast<std::uint32_t>(time.count());
  };
  wire::Welcome message{.match = match_.listing.label.name,
                        .match_id = match_.listing.label.id,
                        .epoch = shared_.epoch,
                        .game = simulation.game().name,
                        .rules_version = simulation.setup().rules_version,
                        .tick_rate = simulation.game().tick_rate,
                        .tick = simulation.ticks(),
                        .snapshot_interval = static_cast<int>(terms.snapshot_interval),
                        .step_mode = terms.answer_within.has_value(),
                        .paused = match_.listing.paused,
                        .silence_ms = terms.silence ? count(*terms.silence) : 0,
                        .grace_ms = keeps_seats ? count(match_.context.config.limits.grace) : 0,
                        .seat_count = simulation.seat_count(),
                        .settings = simulation.setup().settings,
                        .bindings = simulation.game().bindings,
                        .description = simulation.description(),
                        .engine_rules = simulation.setup().engine_rules};
  for (const Seat* seat : seats_) {
    message.seats.push_back(seat->grant());
  }
  return message;
}

void Member::start_feed() {
  std::vector<SeatId> held;
  for (const Seat* seat : seats_) {
    if (seat != nullptr) {
      held.push_back(seat->id());
    }
  }
  ByteBudget budget;
  if (match_.terms.answer_within && !spectates()) {
    budget.per_snapshot = 0;
  } else if (const std::size_t bytes = match_.context.config.snapshot_bytes; bytes != 0) {
    budget.per_snapshot = static_cast<std::uint32_t>(bytes);
    budget.burst = std::max(budget.burst, budget.per_snapshot);
  }
  feed_ = Feed(std::move(held), may_lose_snapshots(), budget);
}

void Member::read(Instant now) {
  // All of a thread's members share it, so its memory is reused and stays in the cache.
  thread_local wire::ClientMessage incoming;
  try {
    while (peer_->receive(incoming, now)) {
      if (!gone_ || std::holds_alternative<wire::Ping>(incoming)) {
        std::visit([this](auto& message) { take(message); }, incoming);
      }
    }
    if (!gone_ && peer_->closed()) {
      disconnect("the connection was lost", now);
    }
  } catch (const Refusal& refusal) {
    if (!gone_) {
      peer_->report(refusal, match_.listing.label.name);
      drop({refusal.code, refusal.what()}, now);
    }
  }
}

void Member::take(wire::Actions& actions) {
  if (actions.epoch != shared_.epoch) {
    return;
  }
  if (actions.acknowledged && !lossless_) {
    feed_.acknowledge(*actions.acknowledged);
  }
  for (InputEvent& event : actions.events) {
    bound(event);
  }
  const Seat::Moment moment{.tick = match_.simulation.ticks(),
                            .max_lead = match_.terms.max_lead,
                            .lossless = lossless_,
                            .discarding = match_.paused() && !match_.terms.answer_within};
  std::span<const InputEvent> events = actions.events;
  for (const wire::Frame& frame : actions.frames) {
    if (Seat* seat = own_seat(frame.seat)) {
      seat->take_frame(frame, events.first(frame.event_count), moment, match_.context.metrics);
    }
    events = events.subspan(frame.event_count);
  }
}

void Member::bound(InputEvent& event) const {
  if (event.verb == InputEvent::Verb::rewind) {
    const auto milliseconds = static_cast<int>(match_.context.config.limits.rewind.count());
    const Fixed most = Fixed(milliseconds * match_.listing.label.tick_rate) / 1000;
    event.x = std::min(event.x, static_cast<std::int32_t>(most.raw()));
  } else if (event.names_action() &&
             match_.simulation.game().bindings.find(Name::from_hash(event.target)) < 0) {
    throw Refusal(wire::Farewell::bad_message, "a frame sets an action that the game lacks");
  }
}

void Member::take(wire::Command& command) {
  if (Seat* seat = own_seat(command.seat)) {
    seat->take_command(std::move(command.text));
  }
}

void Member::take(const wire::Leave& leave) {
  Seat* seat = own_seat(leave.seat);
  if (seat == nullptr) {
    return;
  }
  *std::ranges::find(seats_, seat) = nullptr;
  shared_.seating.exit(*seat, leave.forfeit, !leave.forfeit.empty());
  if (std::ranges::count(seats_, nullptr) == std::ssize(seats_)) {
    close({wire::Farewell::left, "the last seat was given up"});
  } else {
    start_feed();  // What only the seat's owner may see is no longer for this client.
  }
}

void Member::take(const wire::Ping& ping) {
  wire::Pong pong{ping.stamp, match_.simulation.ticks()};
  for (const Seat* seat : seats_) {
    pong.late += seat == nullptr ? 0 : seat->late_frames();
  }
  // It shows no state and times the link, so it waits for nothing but the Welcome.
  if (peer_->has_sent()) {
    peer_->send_bytes(thread_encoder().encode(pong), Connection::Delivery::latest);
  } else if (!gone_) {
    match_.outbox.send(*peer_, pong, Connection::Delivery::latest);
  }
}

void Member::take(const wire::Hello& /*hello*/) {
  throw Refusal(wire::Farewell::bad_message, "a connection says Hello only once");
}

Seat* Member::own_seat(SeatId id) const {
  const auto found = std::ranges::find(granted_, id);
  if (found == granted_.end()) {
    throw Refusal(wire::Farewell::bad_message,
                  "seat " + std::to_string(id) + " does not belong to this connection");
  }
  return seats_[static_cast<std::size_t>(found - granted_.begin())];
}

void Member::check_silence(Instant now) {
  const ClientTerms& terms = match_.terms;
  const Instant quiet = now - std::max(peer_->last_heard(), excused_until_);
  if (terms.answer_within && shown_ && now - excused_until_ >= *terms.answer_within &&
      !has_answered()) {
    expel("no answer within " + std::to_string(terms.answer_within->count()) + " ms");
  } else if (terms.timeout && quiet >= *terms.timeout) {
    drop({wire::Farewell::timed_out,
          "nothing came for " + std::to_string(terms.timeout->count()) + " ms"},
         now);
  } else if (terms.silence && quiet >= *terms.silence) {
    for (Seat* seat : seats_) {
      if (seat != nullptr && seat->release()) {
        match_.outbox.send(*peer_, wire::Released{seat->id()});
      }
    }
  }
}

void Member::send_snapshot(Connection::Delivery delivery) {
  const Tick ticks = match_.simulation.ticks();
  if (ticks == 0 || (std::exchange(shown_, ticks) == ticks && !may_lose_snapshots())) {
    return;
  }
  const Delta delta = shared_.replicator.encode(feed_);
  thread_local wire::Snapshot snapshot;
  snapshot.tick = delta.tick;
  snapshot.baseline = delta.baseline;
  snapshot.state.assign(delta.payload.begin(), delta.payload.end());
  snapshot.seats.clear();
  for (Seat* seat : seats_) {
    snapshot.seats.push_back(seat == nullptr ? wire::SeatProgress{} : seat->progress());
  }
  match_.outbox.send(*peer_, snapshot, delivery);
  match_.context.metrics.snapshots.add();
  if (const std::size_t stale = feed_.stale_rows(); stale != 0) {
    match_.context.metrics.stale_rows.add(stale);
  }
  if (match_.terms.answer_within) {
    peer_->expect_answers(2 * seats_.size());
    // The deadline runs from when the snapshot leaves.
    excused_until_ = Instant::max();
    match_.outbox.call([this] { excuse(match_.context.now()); });
  }
}

void Member::send_pause() {
  match_.outbox.send(*peer_, wire::Pause{match_.listing.paused, match_.simulation.ticks()});
  for (Seat* seat : seats_) {
    if (seat != nullptr && seat->lost_events()) {
      seat->release();
      match_.outbox.send(*peer_, wire::Released{seat->id()});
    }
  }
}

void Member::send_result(const wire::Result& result) { match_.outbox.send(*peer_, result); }

void Member::close(const wire::Goodbye& goodbye) {
  match_.outbox.send(*peer_, goodbye);
  hang_up();
}

void Member::drop(const wire::Goodbye& goodbye, Instant now) {
  match_.outbox.send(*peer_, goodbye);
  disconnect(goodbye.reason, now);
}

void Member::expel(const std::string& why) {
  for (Seat* seat : seats_) {
    if (seat != nullptr) {
      shared_.seating.exit(*seat, why, match_.terms.fixed_line_up);
    }
  }
  close({wire::Farewell::kicked, why});
}

bool Member::hand_over(Seat& seat) {
  const auto found = std::ranges::find(seats_, &seat);
  if (found == seats_.end()) {
    return false;
  }
  *found = nullptr;
  seat.release();
  return true;
}

void Member::disconnect(const std::string& why, Instant now) {
  for (Seat* seat : seats_) {
    if (seat != nullptr) {
      shared_.seating.disconnect(*seat, why, now);
    }
  }
  hang_up();
}

void Member::hang_up() {
  if (spectates()) {
    match_.listing.remove_spectator();
  }
  seats_.clear();
  gone_ = true;
  match_.outbox.call([this] { peer_.reset(); });
}

bool Member::drives(const Seat& seat) const {
  return std::ranges::find(seats_, &seat) != seats_.end();
}

bool Member::has_answered() const {
  return std::ranges::all_of(
      seats_, [](const Seat* seat) { return seat == nullptr || seat->has_answer(); });
}

}  // namespace reprise::hosting
