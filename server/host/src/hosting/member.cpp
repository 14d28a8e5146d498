#include "hosting/member.hpp"

#include <algorithm>

#include "state/command_text.hpp"

namespace reprise::hosting {

Member::Member(Shared& shared, std::unique_ptr<Peer> peer, std::span<Seat* const> seats,
               const wire::Hello& hello)
    : shared_(shared),
      match_(shared.match),
      peer_(std::move(peer)),
      seats_(seats.begin(), seats.end()),
      receipts_(seats.size()),
      lossless_(peer_->connection().lossless()),
      listens_(hello.listening.has_value()),
      reads_brief_(hello.brief) {
  for (const Seat* seat : seats_) {
    granted_.push_back(seat->id());
  }
  if (hello.listening) {
    events_ = shared.events.feed_for(*hello.listening, seats, shared.epoch);
  }
  start_feed();
  wire::Welcome message = welcome();
  if (hello.maps && !inspection::maps(match_.simulation).empty()) {
    maps_.emplace(match_.simulation, match_.context.config.limits.send_queue_bytes,
                  match_.context.now());
    message.maps = maps_->offers();
  }
  if (hello.rollback) {
    message.rollback_refusal = rollback_refusal();
  }
  if (hello.rollback && message.rollback_refusal.empty()) {
    message.setup = shared.records.setup();
    records_.emplace();
  }
  match_.outbox.send(*peer_, message);
}

std::string Member::rollback_refusal() const {
  std::string problem = rollback_problem(match_.simulation.game(), match_.context.config);
  if (problem.empty() && match_.terms.answer_within) {
    return "the match is in step mode, and so waits for its players";
  }
  if (problem.empty() && !fits_queue(shared_.records.setup())) {
    return "the match's levels take more than half of the server's limit send_queue_bytes";
  }
  return problem;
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
                        .paused = match_.paused(),
                        .silence_ms = terms.silence ? count(*terms.silence) : 0,
                        .grace_ms = keeps_seats ? count(match_.context.config.limits.grace) : 0,
                        .seat_count = simulation.seat_count(),
                        .settings = simulation.setup().settings,
                        .bindings = simulation.game().bindings,
                        .description = simulation.description(),
                        .engine_rules = simulation.setup().engine_rules,
                        .messages = true,
                        .events_from = owed_events_from().value_or(0),
                        .brief = reads_brief_};
  for (const Seat* seat : seats_) {
    message.seats.push_back(seat->grant());
  }
  return message;
}

void Member::start_feed() {
  held_.clear();
  for (const Seat* seat : seats_) {
    if (seat != nullptr) {
      held_.push_back(seat->id());
    }
  }
  ByteBudget budget;
  if (!match_.terms.has_byte_budget && !spectates()) {
    budget.per_snapshot = 0;
  } else if (const std::size_t bytes = match_.context.config.snapshot_bytes; bytes != 0) {
    budget.per_snapshot = static_cast<std::uint32_t>(bytes);
    budget.burst = std::max(budget.burst, budget.per_snapshot);
  }
  feed_ = Feed({held_.begin(), held_.end()}, may_lose_snapshots(), budget);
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
  if (actions.acknowledged && records_) {
    records_->acknowledge(*actions.acknowledged);
  } else if (actions.acknowledged && !lossless_) {
    feed_.acknowledge(*actions.acknowledged);
  }
  for (InputEvent& event : actions.events) {
    bound(event);
  }
  const Seat::Moment moment{.tick = match_.simulation.ticks(),
                            .max_lead = match_.terms.max_lead,
                            .lossless = lossless_,
                            .discarding = match_.paused() && match_.terms.pause_drops_input};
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
  Seat* seat = own_seat(command.seat);
  if (seat == nullptr) {
    return;
  }
  if (command.typed) {
    try {
      command.text = checked_command(match_.simulation.description(), command.text);
    } catch (const InputError& error) {
      throw Refusal(wire::Farewell::bad_message, std::string("bad command: ") + error.what());
    }
  }
  if (command.sequence != 0) {
    auto& receipt =
        receipts_[static_cast<std::size_t>(std::ranges::find(seats_, seat) - seats_.begin())];
    receipt = receipt.value_or(std::min(command.sequence - 1, seat->commands_played()));
  }
  seat->take_command(std::move(command), match_.context.metrics);
}

void Member::take(wire::Chat& chat) {
  if (Seat* seat = own_seat(chat.seat)) {
    shared_.pass_on(Speech(match_, *seat, std::move(chat)));
  }
}

void Member::hear(const Speech& speech) {
  if (listens_ && speech.reaches({held_.data(), held_.size()})) {
    match_.outbox.send(*peer_, speech.said);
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

void Member::take(const wire::Resync& resync) {
  if (!records_) {
    return;
  }
  if (!resync.snapshots && !records_->owes_keyframe()) {
    if (const auto seat = std::ranges::find_if(seats_, std::identity()); seat != seats_.end()) {
      shared_.seating.report(HostEvent::Kind::lost_step, **seat, {}, connection().address());
    } else {
      match_.report({.kind = HostEvent::Kind::lost_step, .address = connection().address()});
    }
  }
  records_->ask_for_keyframe();
  if (resync.snapshots) {
    records_.reset();
  }
  shown_.reset();
  resume_events(resync.next_event_tick);
}

void Member::take(const wire::MapRequest& request) {
  if (!maps_) {
    throw Refusal(wire::Farewell::bad_message, "no map is on offer");
  }
  if (!request.ready) {
    peer_->expect_answers(1);
    match_.outbox.send(*peer_, maps_->answer(request, match_.context.now()));
  } else if (std::exchange(maps_, std::nullopt)->is_owed_state) {
    send_snapshot(Connection::Delivery::reliable);
  }
}

void Member::resume_events(Tick from) {
  if (listens_ && !events_) {
    events_ = shared_.events.feed_for({match_.listing.label.id, shared_.epoch, from},
                                      {seats_.data(), seats_.size()}, shared_.epoch);
  }
}

Seat* Member::own_seat(SeatId id) const {
  const auto found = std::ranges::find(granted_, id);
  if (found == granted_.end()) {
    throw Refusal(wire::Farewell::bad_message,
                  "seat " + std::to_string(id) + " does not belong to this connection");
  }
  return seats_[static_cast<std::size_t>(found - granted_.begin())];
}

void Member::check_limits(Instant now) {
  const ClientTerms& terms = match_.terms;
  const Instant quiet = now - std::max(peer_->last_heard(), excused_until_);
  if (const std::optional<wire::Goodbye> missed = missed_events()) {
    peer_->report({missed->code, missed->reason}, match_.listing.label.name);
    drop(*missed, now);
  } else if (maps_ && maps_->has_stalled(now)) {
    drop({wire::Farewell::timed_out, "it stopped fetching the match's maps"}, now);
  } else if (terms.answer_within && shown_ && now - excused_until_ >= *terms.answer_within &&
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
  if (maps_) {
    maps_->is_owed_state |= delivery == Connection::Delivery::reliable;
    send_events(EventFeed::Room{});
    return;
  }
  const Tick ticks = match_.simulation.ticks();
  if (ticks == 0 || (std::exchange(shown_, ticks) == ticks && !may_lose_snapshots())) {
    return;
  }
  send_receipts();
  thread_local wire::Snapshot snapshot;
  snapshot.brief = reads_brief_;
  snapshot.events.clear();
  const std::optional<Connection::Delivery> way =
      records_ ? write_records(snapshot, delivery) : write_state(snapshot, delivery);
  if (!way) {
    return;
  }
  snapshot.seats.clear();
  for (Seat* seat : seats_) {
    snapshot.seats.push_back(seat == nullptr ? wire::SeatProgress{} : seat->progress());
  }
  match_.outbox.send(*peer_, snapshot, *way);
  match_.context.metrics.snapshots.add();
  if (match_.terms.answer_within) {
    peer_->expect_answers(2 * seats_.size());
    // The deadline runs from when the snapshot leaves.
    excused_until_ = Instant::max();
    match_.outbox.call([this] { excuse(match_.context.now()); });
  }
}

Connection::Delivery Member::write_state(wire::Snapshot& message, Connection::Delivery delivery) {
  const Delta delta = shared_.replicator.encode(feed_);
  message.records = false;
  message.tick = delta.tick;
  message.baseline = delta.baseline;
  message.state.assign(delta.payload.begin(), delta.payload.end());
  const bool reliable = write_events(
      match_.terms.has_byte_budget ? EventFeed::Room{} : EventFeed::unlimited, message.events);
  if (reliable && !lossless_ && delivery != Connection::Delivery::reliable) {
    match_.outbox.send(*peer_, wire::Events{std::exchange(message.events, {})});
  }
  if (const std::size_t stale = feed_.stale_rows(); stale != 0) {
    match_.context.metrics.stale_rows.add(stale);
  }
  return delivery;
}

std::optional<Connection::Delivery> Member::write_records(wire::Snapshot& message,
                                                          Connection::Delivery delivery) {
  const bool lossy = !lossless_ && delivery != Connection::Delivery::reliable;
  const std::optional<RecordFeed::Batch> batch =
      records_ && !missed_events() ? records_->next(shared_.records, lossy) : std::nullopt;
  if (!batch) {
    return std::nullopt;
  }
  if (!batch->first && !fits_queue(batch->payload)) {
    records_.reset();
    return write_state(message, delivery);
  }
  message.records = true;
  message.tick = match_.simulation.ticks() - 1;
  message.baseline = batch->first ? std::optional(*batch->first - 1) : std::nullopt;
  message.state.assign(batch->payload.begin(), batch->payload.end());
  if (!batch->first) {
    // From a keyframe on, the client makes its own.
    write_events(EventFeed::unlimited, message.events);
    events_.reset();
    match_.context.metrics.keyframes.add();
  }
  return batch->reliable ? Connection::Delivery::reliable : delivery;
}

void Member::send_receipts() {
  for (std::size_t at = 0; at < seats_.size(); ++at) {
    std::optional<std::uint32_t>& last = receipts_[at];
    if (seats_[at] != nullptr && last && *last != seats_[at]->commands_played()) {
      const std::uint32_t played = seats_[at]->commands_played();
      // Ticks set their pace, so they do not count against the rate of messages.
      peer_->expect_answers(played - *last);
      last = played;
      match_.outbox.send(*peer_, wire::Receipt{granted_[at], played});
    }
  }
}

std::optional<wire::Goodbye> Member::missed_events() const {
  if (!events_ || !events_->has_missed(shared_.events.history())) {
    return std::nullopt;
  }
  return wire::Goodbye{wire::Farewell::missed_events,
                       "the client is too slow for its events: those from tick " +
                           std::to_string(events_->next_tick()) + " are no longer kept"};
}

bool Member::write_events(EventFeed::Room room, Bytes& batch) {
  const EventHistory& history = shared_.events.history();
  if (!events_ || events_->has_missed(history)) {
    return false;
  }
  const bool reliable = events_->write(history, {held_.data(), held_.size()}, room, batch);
  if (!batch.empty()) {
    match_.context.metrics.event_bytes.add(batch.size());
  }
  return reliable;
}

void Member::send_events(EventFeed::Room room) {
  wire::Events events;
  write_events(room, events.batch);
  if (!events.batch.empty()) {
    match_.outbox.send(*peer_, events);
  }
}

void Member::send_pause() {
  match_.outbox.send(*peer_, wire::Pause{match_.paused(), match_.simulation.ticks()});
  for (Seat* seat : seats_) {
    if (seat != nullptr && seat->lost_events()) {
      seat->release();
      match_.outbox.send(*peer_, wire::Released{seat->id()});
    }
  }
}

void Member::send_result(const wire::Result& result) {
  send_events(EventFeed::unlimited);
  match_.outbox.send(*peer_, result);
  if (records_) {
    send_last_keyframe();
  }
}

/// A client that lost step in the last round trip could ask nobody for one.
void Member::send_last_keyframe() {
  constexpr Tick seconds_of_events = 10;
  const EventHistory& history = shared_.events.history();
  const Tick ticks = seconds_of_events * static_cast<Tick>(match_.listing.label.tick_rate);
  resume_events(history.end_tick() - std::min(ticks, history.end_tick() - history.first_tick()));
  records_.emplace();
  shown_.reset();
  send_snapshot(Connection::Delivery::reliable);
}

void Member::close(const wire::Goodbye& goodbye) {
  send_events(EventFeed::unlimited);
  match_.outbox.send(*peer_, missed_events().value_or(goodbye));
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

bool Member::needs_each_tick() const {
  return std::ranges::any_of(
      seats_, [](const Seat* seat) { return seat != nullptr && seat->needs_each_tick(); });
}

bool Member::drives(const Seat& seat) const {
  return std::ranges::find(seats_, &seat) != seats_.end();
}

bool Member::has_answered() const {
  return std::ranges::all_of(
      seats_, [](const Seat* seat) { return seat == nullptr || seat->has_answer(); });
}

}  // namespace reprise::hosting
