#include "hosting/member.hpp"

#include <algorithm>

namespace reprise::hosting {

Member::Member(Room& room, std::unique_ptr<Peer> peer, std::span<Seat* const> seats)
    : room_(room),
      peer_(std::move(peer)),
      seats_(seats.begin(), seats.end()),
      lossless_(peer_->connection().lossless()) {
  for (const Seat* seat : seats_) {
    granted_.push_back(seat->id());
  }
  start_feed();
  peer_->send(welcome());
}

wire::Welcome Member::welcome() const {
  const Limits& limits = room_.context.config.limits;
  const Simulation& simulation = room_.simulation;
  wire::Welcome message{
      .match = room_.listing.label.name,
      .match_id = room_.listing.label.id,
      .epoch = room_.epoch,
      .game = simulation.game().name,
      .rules_version = simulation.setup().rules_version,
      .tick_rate = simulation.game().tick_rate,
      .tick = simulation.ticks(),
      .snapshot_interval = room_.snapshot_interval,
      .step_mode = stepping(),
      .paused = room_.listing.paused,
      .silence_ms = stepping() ? 0 : static_cast<std::uint32_t>(limits.silence.count()),
      .grace_ms = stepping() ? 0 : static_cast<std::uint32_t>(limits.grace.count()),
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
  if (stepping() && !spectates()) {
    budget.per_snapshot = 0;
  } else if (const std::size_t bytes = room_.context.config.snapshot_bytes; bytes != 0) {
    budget.per_snapshot = static_cast<std::uint32_t>(bytes);
    budget.burst = std::max(budget.burst, budget.per_snapshot);
  }
  feed_ = Feed(std::move(held), !lossless_ && !stepping(), budget);
}

void Member::read(Instant now) {
  // All of a thread's members share it, so its memory is reused and stays in the cache.
  thread_local wire::ClientMessage incoming;
  try {
    while (!gone() && peer_->receive(incoming, now)) {
      std::visit([this](auto& message) { take(message); }, incoming);
    }
    if (!gone() && peer_->closed()) {
      disconnect("the connection was lost", now);
    } else if (!gone() && !stepping()) {
      notice_silence(now);
    }
  } catch (const Refusal& refusal) {
    peer_->refuse(refusal, room_.listing.label.name);
    disconnect(refusal.what(), now);
  }
}

void Member::take(wire::Actions& actions) {
  if (actions.epoch != room_.epoch) {
    return;
  }
  if (actions.acknowledged && !lossless_) {
    feed_.acknowledge(*actions.acknowledged);
  }
  for (InputEvent& event : actions.events) {
    bound(event);
  }
  const Seat::Moment moment{
      .tick = room_.simulation.ticks(),
      .max_lead = static_cast<Tick>(room_.listing.label.tick_rate + 1) / 2,
      .lossless = lossless_,
      .discarding = !stepping() && room_.listing.paused.load(std::memory_order_relaxed)};
  std::span<const InputEvent> events = actions.events;
  for (wire::Frame& frame : actions.frames) {
    frame.tick = stepping() ? 0 : frame.tick;
    if (Seat* seat = own_seat(frame.seat)) {
      seat->take_frame(frame, events.first(frame.event_count), moment, room_.context.metrics);
    }
    events = events.subspan(frame.event_count);
  }
}

void Member::bound(InputEvent& event) const {
  if (event.verb == InputEvent::Verb::rewind) {
    const auto milliseconds = static_cast<int>(room_.context.config.limits.rewind.count());
    const Fixed most = Fixed(milliseconds * room_.listing.label.tick_rate) / 1000;
    event.x = std::min(event.x, static_cast<std::int32_t>(most.raw()));
  } else if (event.names_action() &&
             room_.simulation.game().bindings.find(Name::from_hash(event.target)) < 0) {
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
  room_.seating.exit(*seat, leave.forfeit, !leave.forfeit.empty());
  if (std::ranges::count(seats_, nullptr) == std::ssize(seats_)) {
    close({wire::Farewell::left, "the last seat was given up"});
  } else {
    start_feed();  // What only the seat's owner may see is no longer for this client.
  }
}

void Member::take(const wire::Ping& ping) {
  wire::Pong pong{ping.stamp, room_.simulation.ticks()};
  for (const Seat* seat : seats_) {
    pong.late += seat == nullptr ? 0 : seat->late_frames();
  }
  peer_->send(pong, Connection::Delivery::latest);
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

void Member::notice_silence(Instant now) {
  const Limits& limits = room_.context.config.limits;
  const Instant quiet = now - peer_->last_heard();
  if (quiet >= limits.timeout) {
    drop({wire::Farewell::timed_out,
          "nothing came for " + std::to_string(limits.timeout.count()) + " ms"},
         now);
  } else if (quiet >= limits.silence) {
    for (Seat* seat : seats_) {
      if (seat != nullptr && seat->release()) {
        peer_->send(wire::Released{seat->id()});
      }
    }
  }
}

void Member::send_snapshot(Connection::Delivery delivery) {
  const Tick ticks = room_.simulation.ticks();
  if (ticks == 0 || (std::exchange(shown_, ticks) == ticks && (lossless_ || stepping()))) {
    return;
  }
  const Delta delta = room_.replicator.encode(feed_);
  thread_local wire::Snapshot snapshot;
  snapshot.tick = delta.tick;
  snapshot.baseline = delta.baseline;
  snapshot.state.assign(delta.payload.begin(), delta.payload.end());
  snapshot.seats.clear();
  for (Seat* seat : seats_) {
    snapshot.seats.push_back(seat == nullptr ? wire::SeatProgress{} : seat->progress());
  }
  peer_->send(snapshot, delivery);
  room_.context.metrics.snapshots.add();
  if (stepping()) {
    peer_->expect_answers(2 * seats_.size());
  }
}

void Member::send_pause() {
  peer_->send(wire::Pause{room_.listing.paused, room_.simulation.ticks()});
  for (Seat* seat : seats_) {
    if (seat != nullptr && seat->lost_events()) {
      seat->release();
      peer_->send(wire::Released{seat->id()});
    }
  }
}

void Member::send_result(const wire::Result& result) {
  send_snapshot(Connection::Delivery::reliable);
  peer_->send(result);
}

void Member::close(const wire::Goodbye& goodbye) {
  peer_->send(goodbye);
  hang_up();
}

void Member::drop(const wire::Goodbye& goodbye, Instant now) {
  peer_->send(goodbye);
  disconnect(goodbye.reason, now);
}

void Member::expel(const std::string& why) {
  for (Seat* seat : seats_) {
    if (seat != nullptr) {
      room_.seating.exit(*seat, why, stepping());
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
      room_.seating.disconnect(*seat, why, now);
    }
  }
  hang_up();
}

void Member::hang_up() {
  if (spectates()) {
    room_.listing.remove_spectator();
  }
  seats_.clear();
  peer_.reset();
}

bool Member::drives(const Seat& seat) const {
  return std::ranges::find(seats_, &seat) != seats_.end();
}

bool Member::has_answered() const {
  return std::ranges::all_of(
      seats_, [](const Seat* seat) { return seat == nullptr || seat->has_answer(); });
}

}  // namespace reprise::hosting
