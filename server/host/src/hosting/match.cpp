#include "hosting/match.hpp"

#include <algorithm>
#include <utility>

#include "file/game_error.hpp"
#include "platform/profile.hpp"
#include "reprise/world.hpp"

namespace reprise::hosting {
namespace {

/// A client that is trying to come back does so once a second at the least.
constexpr std::chrono::seconds time_to_return{3};

}  // namespace

Match::Match(Context& context, MatchStart start)
    : context_(context),
      listing_(std::move(start.listing)),
      on_end_(std::move(start.on_end)),
      on_end_told_(std::move(start.on_end_told)),
      simulation_(std::move(start.simulation)),
      pacing_(start.facts.step.enabled
                  ? Pacing::in_steps(start.facts.step)
                  : Pacing::real_time(context, listing_->label.tick_rate, simulation_.ticks())),
      recorder_(context, listing_->label, simulation_, start.facts.as_metadata(),
                start.past ? &*start.past : nullptr),
      parts_{context, *listing_, simulation_, pacing_->terms, recorder_, outbox_},
      write_ahead_(parts_),
      seating_(parts_),
      events_(parts_, start.facts.step, std::move(start.events)),
      // The epoch is random, because a count of crashes could itself be lost in one.
      for_members_{parts_, seating_, events_,
                   [this](const Speech& speech) {
                     each_member([&](Member& member) { member.hear(speech); });
                   },
                   static_cast<std::uint32_t>(context.environment.random()) | 1U},
      loop_(
          simulation_, *pacing_, *this, [this](const TickRecord& record) { step(record); },
          start.facts.tick_limit),
      load_(context, listing_->label.tick_rate),
      last_poll_(context.now()),
      last_attended_(last_poll_),
      awaits_players_(start.facts.awaits_players),
      runs_unattended_(start.facts.tick_limit && !parts_.terms.fixed_line_up) {
  const Booking& booking = listing_->label.booking;
  if (booking.wait.count() != 0) {
    expected_by_ = last_poll_ + booking.wait;
  } else if (!booking.roster.empty() || context.config.is_orchestrated) {
    expected_by_ = last_poll_ + context.config.limits.wait_for_no_shows();
  }
  listing_->waiting = simulation_.ticks() == 0 && !booking.roster.empty() &&
                      (booking.wait.count() != 0 || parts_.terms.fixed_line_up);
  listing_->tick = simulation_.ticks();
  if (start.past) {
    restore(*start.past);
  }
  context_.metrics.matches_started.add();
  parts_.report(
      {.kind = start.past ? HostEvent::Kind::match_resumed : HostEvent::Kind::match_started,
       .replay = start.past ? recorder_.path() : ""});
}

void Match::restore(const UnfinishedReplay& past) {
  const HeldSeats held(past, simulation_.seat_count());
  seating_.restore(held, context_.now());
  participants_ = Participants(past);
  listing_->paused = held.paused;
  returns_due_ = context_.now() + time_to_return;
  // Only the operator's matches play before their first join, so older replays tell it too.
  awaits_players_ = held.join_count == 0 && (awaits_players_ || simulation_.ticks() != 0);
}

/// Every way into the match passes here, so nothing leaves it before the disk has its cause.
template <class Work>
void Match::guarded(Work work) {
  if (!ended_) {
    const Activity::Scope scope = recorder_.enter();
    if (const std::optional<std::string> error = error_from(work)) {
      fail(*error);
    }
  }
  write_ahead_.commit(context_.now());
}

void Match::admit(Arrival arrival) {
  guarded([&] {
    std::vector<Seat*> seats;
    try {
      seats = seating_.take(arrival, [this](std::span<Seat* const> own) { let_go(own); });
    } catch (const Refusal& refusal) {
      arrival.peer->refuse(refusal, listing_->label.name);
      return;
    }
    awaits_players_ &= seats.empty();
    stay_prompt();
    Member& member = *members_.emplace_back(
        std::make_unique<Member>(for_members_, std::move(arrival.peer), seats, arrival.hello));
    const bool has_clock = pacing_->due() != Instant::max();
    member.connection().settle(
        context_.environment.threads[listing_->label.thread],
        has_clock ? std::function<void()>() : [this, &member] { hear(member); });
    // With no tick on its way, it would be shown nothing.
    if (paused() || (!has_clock && !seats.empty() && pacing_->takes_input(simulation_.ticks()))) {
      member.send_snapshot(Connection::Delivery::reliable);
    }
    if (!has_clock) {
      member.read(context_.now());
      play_due_ticks(context_.now());
    }
  });
}

void Match::let_go(std::span<Seat* const> seats) {
  each_member([&](Member& old) {
    if (std::ranges::count_if(seats, [&](Seat* seat) { return old.hand_over(*seat); }) > 0) {
      old.drop({wire::Farewell::replaced, "another connection has taken the seat back"},
               context_.now());
    }
  });
}

void Match::begin_if_gathered(Instant time) {
  const bool is_late = expected_by_ && time >= *expected_by_;
  if (is_late && !listing_->paused && (listing_->waiting ? seating_.empty() : awaits_players_)) {
    end_with_result(wire::Farewell::match_over, "no player came");
  } else if (listing_->waiting && !seating_.empty() && (is_late || seating_.roster_is_present())) {
    listing_->waiting = false;
    pacing_->restart();
    stay_prompt();
    each_member([](Member& member) { member.send_pause(); });
  }
}

void Match::stay_prompt() {
  prompt_until_ = context_.now() + std::chrono::seconds(1);
  // The next wake-up plays what was held back, and only then does the pacing stop holding.
  if (std::exchange(gathers_ticks_, false)) {
    next_poll_ = {};
  }
}

Instant Match::next_wake() const {
  if (has_more_ticks_ && !ended_) {
    return {};
  }
  const bool waits =
      ended_ || paused() || loop_.over() || (simulation_.ticks() == 0 && !outbox_.empty());
  if (waits) {
    return next_poll_;
  }
  return gathers_ticks_ ? pacing_->due() : std::min(next_poll_, pacing_->due());
}

Instant Match::wake(bool shares_thread) {
  shares_thread_ = shares_thread;
  const Instant time = context_.now();
  if (!outbox_.empty()) {
    write_ahead_.commit(time);
  }
  if (time < next_wake()) {
    return next_wake();
  }
  if (ended_) {
    poll(time);
  }
  guarded([this, time] {
    poll(time);
    if (listing_->waiting || awaits_players_) {
      begin_if_gathered(time);
    }
    play_due_ticks(time);
    end_if_deserted(time);
  });
  gathers_ticks_ = shares_thread && time >= prompt_until_ && pacing_->due() != Instant::max() &&
                   std::ranges::none_of(members_, &Member::needs_each_tick);
  pacing_->set_gathering(gathers_ticks_);
  return next_wake();
}

void Match::poll(Instant time) {
  const Profile::Lap lap("receiving");
  next_poll_ = (time / idle_interval + 1) * idle_interval;
  std::erase_if(members_, [](const auto& member) { return member->closed(); });
  for (const auto& member : members_) {
    member->read(time);
  }
  if (ended_) {
    return;
  }
  // A pause is how an operator waits for a player, so it costs nobody a seat. In a drain it must
  // not keep the server for those who have gone.
  const Instant elapsed = time - std::exchange(last_poll_, time);
  if (paused() && !draining_) {
    seating_.extend_grace(elapsed);
    each_member([time](Member& member) { member.excuse(time); });
  }
  each_member([&](Member& member) {
    member.check_limits(time);
    if (member.gone()) {
      return;
    }
    if ((parts_.terms.answer_within && member.spectates()) || (paused() && member.awaits_state())) {
      member.send_snapshot(Connection::Delivery::reliable);
    } else if (paused()) {
      member.send_events(EventFeed::Room{});
    }
  });
  seating_.expire(time);
}

void Match::hear(Member& member) {
  if (ended_) {
    member.read(context_.now());
  }
  guarded([this, &member] {
    member.read(context_.now());
    play_due_ticks(context_.now());
  });
  if (has_more_ticks_ || ended_) {
    context_.environment.request_wake(listing_->label.thread);
  }
  if (Storage* storage = context_.environment.storage) {
    storage->submit();
  }
}

void Match::play_due_ticks(Instant time) {
  // After this long, the thread's other matches have their turn.
  constexpr std::chrono::milliseconds slice{8};
  has_more_ticks_ = false;
  if (simulation_.ticks() == 0) {
    // The replay that a crash leaves needs its header.
    write_ahead_.commit(time);
    if (!outbox_.empty()) {
      return;
    }
  }
  int ticks = 0;
  Instant elapsed{};
  load_.start();
  while (!paused() && !has_more_ticks_ && loop_.play_next()) {
    ++ticks;
    elapsed = context_.now() - time;
    has_more_ticks_ = elapsed > slice;
  }
  if (ticks != 0) {
    load_.stop(ticks, elapsed);
  }
  end_if_over();
}

void Match::collect(TickRecord& record, bool their_turn) {
  if (their_turn) {
    seating_.collect(record);
  }
}

void Match::step(const TickRecord& record) {
  const Instant began = context_.now();
  if (!record.changes.empty()) {
    participants_.follow(record, simulation_.ticks(), [this](SeatId seat) {
      const World& world = simulation_.world();
      const auto* player = world.find<PlayerState>(world.player_at(seat));
      if (player == nullptr) {
        return std::optional<std::int32_t>();
      }
      // A resumed match may start from a keyframe that the leaver is no longer in.
      recorder_.note(
          {.kind = chunk::Note::Kind::scored, .seat = seat, .text = std::to_string(player->score)});
      return std::optional(player->score);
    });
  }
  recorder_.step(record);
  for_members_.records.add(record);
  context_.metrics.ticks.add();
  context_.metrics.tick_duration.add(context_.now() - began);
}

void Match::after_tick() {
  seating_.after_tick();
  events_.after_tick();
  listing_->tick.store(simulation_.ticks(), std::memory_order_relaxed);
  if (parts_.terms.fixed_line_up && seating_.empty() && !loop_.over()) {
    end_with_result(wire::Farewell::match_over, "no player is left");
  }
}

void Match::show() {
  const Profile::Lap lap("snapshots");
  const bool answered = parts_.terms.answer_within.has_value();
  std::uint64_t oldest_needed = UINT64_MAX;
  Tick oldest_owed = simulation_.ticks();
  std::optional<Tick> oldest_record;
  each_member([&](Member& member) {
    // Steps may come far faster than anyone can watch, so `poll` sends those to spectators.
    if (!answered || !member.spectates()) {
      member.send_snapshot(parts_.terms.snapshot_delivery);
    }
    if (const std::optional<Tick> first = member.owed_records_from()) {
      oldest_record = std::min(*first, oldest_record.value_or(*first));
    } else {
      oldest_needed = std::min(oldest_needed, member.feed().oldest_needed());
    }
    oldest_owed = std::min(oldest_owed, member.owed_events_from().value_or(oldest_owed));
  });
  for_members_.replicator.forget_before(oldest_needed);
  for_members_.records.forget_before(oldest_record);
  events_.forget_before(oldest_owed);
}

void Match::end_if_over() {
  if (!shares_thread_) {
    load_.forgive();
  }
  listing_->fills_thread.store(!shares_thread_ && load_.heavy(), std::memory_order_relaxed);
  if (ended_ || (loop_.over() && awaits_returns())) {
    return;
  }
  if (loop_.over()) {
    end_with_result(wire::Farewell::match_over,
                    simulation_.over() ? "the game is over" : "the tick limit was reached");
  } else if (load_.overloaded()) {
    const std::string why = "it takes more of its thread than the limit match_load_percent, " +
                            std::to_string(context_.config.limits.match_load_percent);
    context_.metrics.slow_matches.add();
    parts_.report(
        {.kind = HostEvent::Kind::game_failed, .detail = why, .replay = recorder_.path()});
    end_with_result(wire::Farewell::game_error, "the match is too slow: " + why);
  }
}

/// A match that ends just after a restart would otherwise give its players no result.
bool Match::awaits_returns() const { return context_.now() < returns_due_ && seating_.any_away(); }

/// One who leaves early must not end the match for those who are on their way.
bool Match::expects_more(Instant time) const {
  const Booking& booking = listing_->label.booking;
  return expected_by_ && time < *expected_by_ &&
         (booking.roster.empty() ? !draining_ : !participants_.absent(booking).empty());
}

bool Match::has_members() const { return !std::ranges::all_of(members_, &Member::gone); }

void Match::end_if_deserted(Instant time) {
  const bool seated = paused() ? seating_.attended() : !seating_.empty();
  const bool wanted = awaits_players_ || runs_unattended_ || paused() || has_members();
  if (ended_ || seated || (wanted && !draining_) || expects_more(time)) {
    last_attended_ = time;
  } else if (draining_ || time - last_attended_ >= context_.config.limits.empty_match) {
    end_with_result(wire::Farewell::match_over, "no player is left");
  }
}

void Match::set_paused(bool pause) {
  guarded([&] {
    if (pause == listing_->paused) {
      return;
    }
    poll(context_.now());  // What was sent before the change belongs before it.
    listing_->paused = pause;
    recorder_.note({.kind = pause ? chunk::Note::Kind::paused : chunk::Note::Kind::unpaused});
    pacing_->restart();
    stay_prompt();
    each_member([](Member& member) { member.send_pause(); });
    parts_.report(
        {.kind = pause ? HostEvent::Kind::match_paused : HostEvent::Kind::match_unpaused});
  });
}

bool Match::kick(SeatId id, const std::string& why) {
  bool found = false;
  guarded([&] {
    Seat* seat = seating_.find(id);
    if (seat == nullptr) {
      found = seating_.clear_forfeit(id);
      return;
    }
    found = seat->state() != Seat::State::leaving;
    const auto driver =
        std::ranges::find_if(members_, [&](const auto& member) { return member->drives(*seat); });
    if (found && driver != members_.end()) {
      (*driver)->expel(why);
    } else if (found) {
      seating_.exit(*seat, why, parts_.terms.fixed_line_up);
    }
  });
  return found;
}

std::optional<SeatId> Match::seat_of(const std::string& user) const {
  const Seat* seat = seating_.find_user(user);
  return seat == nullptr ? std::nullopt : std::optional(seat->id());
}

std::string Match::user_in(SeatId id) const {
  const Seat* seat = seating_.find(id);
  return seat == nullptr ? std::string() : seat->user();
}

bool Match::ban(const std::string& user) {
  const bool has_room = listing_->ban(user);
  if (has_room) {
    guarded([&] { recorder_.note({.kind = chunk::Note::Kind::banned, .text = user}); });
  }
  return has_room;
}

void Match::drain() {
  draining_ = true;
  if (parts_.terms.fixed_line_up && simulation_.ticks() == 0 && !listing_->waiting) {
    end(wire::Farewell::shutting_down, "the server is draining");
  }
}

void Match::end(wire::Farewell code, const std::string& why) {
  guarded([&] { end_with_result(code, why); });
}

void Match::suspend() {
  guarded([this] {
    if (!recorder_.can_resume()) {
      end_with_result(wire::Farewell::shutting_down, "the server is stopping");
      return;
    }
    close(suspension_goodbye(), event(HostEvent::Kind::match_suspended),
          Recording::Ending::suspended);
  });
}

void Match::when_written(std::function<void()> work) {
  outbox_.call(std::move(work));
  write_ahead_.commit(context_.now());
}

void Match::end_with_result(wire::Farewell code, const std::string& why) {
  HostEvent last = event(HostEvent::Kind::match_ended, why);
  last.hash = simulation_.hash();
  last.result = simulation_.result();
  // The last snapshot asks the game what is visible, and so may still fail the match.
  each_member([](Member& member) { member.send_snapshot(Connection::Delivery::reliable); });
  last = conclude(std::move(last));
  recorder_.finish();
  each_member([&](Member& member) { member.send_result({last.ticks, last.result}); });
  close({code, why}, last,
        simulation_.ticks() == 0 ? Recording::Ending::discarded : Recording::Ending::finished);
}

void Match::fail(const std::string& why) {
  context_.metrics.game_errors.add();
  const std::string told = failure_notice(listing_->tick);
  const HostEvent last = ended_ ? HostEvent() : conclude(event(HostEvent::Kind::match_ended, told));
  recorder_.finish_with_error(why);
  parts_.report({.kind = HostEvent::Kind::game_failed, .detail = why, .replay = recorder_.path()});
  if (!ended_) {
    close({wire::Farewell::game_error, told}, last, Recording::Ending::finished);
  }
}

void Match::close(const wire::Goodbye& goodbye, HostEvent last, Recording::Ending ending) {
  const bool suspended = ending == Recording::Ending::suspended;
  const bool counts = !suspended && (listing_->tick != 0 || !parts_.terms.fixed_line_up);
  ended_ = true;
  loop_.stop();
  write_ahead_.insist();
  context_.metrics.matches_ended.add(suspended ? 0 : 1);
  const bool has_result = !suspended && goodbye.code != wire::Farewell::game_error;
  on_end_(counts, has_result ? std::optional(wire::Result{last.ticks, last.result}) : std::nullopt);
  each_member([&](Member& member) { member.close(goodbye); });
  outbox_.call([this, counts, ending, told = std::move(last)] {
    recorder_.close(ending, told, [then = on_end_told_, counts] { then(counts); });
  });
}

HostEvent Match::conclude(HostEvent last) {
  last.id = listing_->label.id;
  last.report = participants_.report(listing_->label, last);
  recorder_.keep_match_files(last);
  return last;
}

HostEvent Match::event(HostEvent::Kind kind, std::string detail) const {
  return {.kind = kind,
          .match = listing_->label.name,
          .detail = std::move(detail),
          .ticks = listing_->tick};
}

}  // namespace reprise::hosting
