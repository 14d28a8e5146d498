#include "hosting/match.hpp"

#include <algorithm>

namespace reprise::hosting {
namespace {

int snapshot_interval_of(const HostConfig& config, int tick_rate) {
  if (config.step.enabled) {
    return config.step.decide_every;
  }
  return std::max(1, (tick_rate + (config.snapshot_rate / 2)) / config.snapshot_rate);
}

}  // namespace

Match::Match(Context& context, MatchStart start, std::function<void()> on_end)
    : context_(context),
      listing_(std::move(start.listing)),
      on_end_(std::move(on_end)),
      simulation_(std::move(start.simulation)),
      tick_limit_(start.tick_limit),
      recorder_(context, listing_->label, simulation_, tick_limit_, start.point),
      seating_(context, *listing_, simulation_),
      room_{.context = context,
            .listing = *listing_,
            .simulation = simulation_,
            .seating = seating_,
            // Random, because a count of crashes could itself be lost in one.
            .epoch = static_cast<std::uint32_t>(context.environment.random()) | 1U,
            .snapshot_interval = snapshot_interval_of(context.config, listing_->label.tick_rate)},
      clock_(listing_->label.tick_rate, now()),
      last_attended_(now()),
      awaits_players_(start.awaits_players) {
  seating_.restore(start.joins, now());
  listing_->tick = simulation_.ticks();
  context_.metrics.matches_started.add();
  HostEvent began =
      event(start.point ? HostEvent::Kind::match_resumed : HostEvent::Kind::match_started);
  began.replay = recorder_.path();
  context_.report(began);
}

void Match::admit(Arrival arrival) {
  guarded([&] {
    std::vector<Seat*> seats;
    try {
      seats = take_seats(arrival);
    } catch (const Refusal& refusal) {
      arrival.peer->refuse(refusal, listing_->label.name);
      return;
    }
    awaits_players_ &= seats.empty();
    Member& member =
        *members_.emplace_back(std::make_unique<Member>(room_, std::move(arrival.peer), seats));
    member.connection().settle(
        context_.environment.threads[listing_->label.thread],
        stepping() ? [this, &member] { hear(member); } : std::function<void()>());
    if (paused()) {
      member.send_snapshot(Connection::Delivery::reliable);
    }
    if (stepping()) {
      member.read(now());
      take_steps();
    }
  });
}

std::vector<Seat*> Match::take_seats(Arrival& arrival) {
  const std::string address = arrival.peer->connection().address();
  std::vector<Seat*> seats;
  seats.reserve(arrival.hello.seats.size());
  for (const wire::SeatRequest& request : arrival.hello.seats) {
    seats.push_back(arrival.reclaims() ? &seating_.claimed_by(request)
                                       : &seating_.join(request, address));
  }
  if (arrival.reclaims()) {
    each_member([&](Member& old) {
      if (std::ranges::count_if(seats, [&](Seat* seat) { return old.hand_over(*seat); }) > 0) {
        old.drop({wire::Farewell::replaced, "another connection has taken the seat back"}, now());
      }
    });
    for (Seat* seat : seats) {
      seating_.reconnect(*seat, address);
    }
  }
  return seats;
}

Instant Match::wake() {
  const auto next_wake = [this] {
    return stepping() || paused() ? next_poll_ : std::min(next_poll_, clock_.due());
  };
  if (const Instant time = now(); time >= next_wake()) {
    guarded([this, time] {
      poll(time);
      if (stepping()) {
        take_steps();
      } else if (!paused()) {
        keep_time(time);
      }
      end_if_deserted(time);
    });
  }
  return next_wake();
}

void Match::poll(Instant time) {
  next_poll_ = (time / idle_interval + 1) * idle_interval;
  each_member([&](Member& member) {
    member.read(time);
    if (stepping() && !member.gone() && member.spectates()) {
      member.send_snapshot(Connection::Delivery::reliable);
    }
  });
  std::erase_if(members_, [](const auto& member) { return member->gone(); });
  seating_.expire(time);
}

void Match::keep_time(Instant time) {
  Metrics& metrics = context_.metrics;
  if (const std::int64_t skipped = clock_.skip_backlog(time); skipped != 0) {
    metrics.skipped_ticks.add(static_cast<std::uint64_t>(skipped));
  }
  const auto interval = static_cast<Tick>(room_.snapshot_interval);
  const Tick snapshots_before = simulation_.ticks() / interval;
  end_if_over();  // A resumed match may have been, already.
  while (!ended_ && clock_.due() <= time) {
    metrics.tick_lateness.add(now() - clock_.due());
    clock_.advance();
    seating_.collect_due(record_);
    play();
    if (now() > clock_.due()) {
      metrics.overruns.add();
    }
  }
  if (simulation_.ticks() / interval != snapshots_before) {
    send_snapshots();
  }
}

void Match::send_snapshots() {
  std::uint64_t oldest_needed = UINT64_MAX;
  each_member([&](Member& member) {
    member.send_snapshot(Connection::Delivery::latest);
    oldest_needed = std::min(oldest_needed, member.feed().oldest_needed());
  });
  room_.replicator.forget_before(oldest_needed);
}

void Match::hear(Member& member) {
  guarded([this, &member] {
    member.read(now());
    take_steps();
  });
}

void Match::take_steps() {
  while (!ended_ && !paused() && step_is_ready()) {
    const int ticks = simulation_.ticks() == 0 ? 1 : room_.snapshot_interval;
    seating_.collect_answers(record_);
    for (int i = 0; i < ticks && !ended_; ++i) {
      play();
      record_.clear();
      if (seating_.size() == 0) {
        end(wire::Farewell::match_over, "no player is left");
      }
    }
    each_member([](Member& member) {
      if (!member.spectates()) {
        member.send_snapshot(Connection::Delivery::reliable);
      }
    });
    answers_due_ = now() + context_.config.step.deadline;
  }
}

bool Match::step_is_ready() {
  if (simulation_.ticks() == 0) {
    return std::ssize(seating_) >= listing_->label.capacity;
  }
  if (!seating_.all_answered() && now() >= answers_due_) {
    const std::string why =
        "no answer within " + std::to_string(context_.config.step.deadline.count()) + " ms";
    each_member([&](Member& member) {
      member.read(now());  // If it was the server that stalled, the answer is waiting.
      if (!member.gone() && !member.has_answered()) {
        member.expel(why);
      }
    });
  }
  return seating_.all_answered();
}

void Match::play() {
  const Instant began = now();
  recorder_.step(record_);
  // A seat can be reclaimed after a crash only if its join is on disk.
  if (std::ranges::count(record_.changes, SeatChange::Verb::join, &SeatChange::verb) > 0) {
    recorder_.flush();
  }
  seating_.after_tick();
  listing_->tick.store(simulation_.ticks(), std::memory_order_relaxed);
  context_.metrics.ticks.add();
  context_.metrics.tick_duration.add(now() - began);
  end_if_over();
}

void Match::end_if_over() {
  if (simulation_.over()) {
    end(wire::Farewell::match_over, "the game is over");
  } else if (simulation_.ticks() >= tick_limit_.value_or(std::numeric_limits<Tick>::max())) {
    end(wire::Farewell::match_over, "the tick limit was reached");
  }
}

void Match::end_if_deserted(Instant time) {
  const bool runs_to_limit = tick_limit_ && !stepping();
  const bool wanted = !draining_ && (awaits_players_ || runs_to_limit || !members_.empty());
  if (seating_.size() != 0 || paused() || wanted) {
    last_attended_ = time;
  } else if (time - last_attended_ >= context_.config.limits.empty_match || draining_) {
    end(wire::Farewell::match_over, "no player is left");
  }
}

void Match::set_paused(bool pause) {
  guarded([&] {
    if (pause == paused()) {
      return;
    }
    poll(now());  // What was sent before the change belongs before it.
    listing_->paused = pause;
    recorder_.flush();
    clock_.restart(now());
    answers_due_ = now() + context_.config.step.deadline;
    each_member([](Member& member) { member.send_pause(); });
    context_.report(event(pause ? HostEvent::Kind::match_paused : HostEvent::Kind::match_unpaused));
  });
}

bool Match::kick(SeatId id, const std::string& why) {
  Seat* seat = seating_.find(id);
  if (seat == nullptr || seat->state() == Seat::State::leaving) {
    return false;
  }
  const auto driver =
      std::ranges::find_if(members_, [&](const auto& member) { return member->drives(*seat); });
  if (driver != members_.end()) {
    (*driver)->expel(why);
  } else {
    seating_.exit(*seat, why, false);
  }
  return true;
}

void Match::drain() {
  draining_ = true;
  if (stepping() && simulation_.ticks() == 0) {
    end(wire::Farewell::shutting_down, "the server is draining");
  }
}

void Match::end(wire::Farewell code, const std::string& why) {
  guarded([&] {
    HostEvent last = event(HostEvent::Kind::match_ended, why);
    last.hash = simulation_.hash();
    last.result = simulation_.result();
    each_member([&](Member& member) { member.send_result({last.ticks, last.result}); });
    close({code, why}, last);
  });
}

void Match::guarded(const std::function<void()>& work) {
  try {
    if (!ended_) {
      work();
    }
  } catch (const std::exception& error) {
    fail(error.what());
  } catch (...) {
    fail("the game threw something that is not a std::exception");
  }
}

void Match::fail(const std::string& why) {
  context_.metrics.game_errors.add();
  HostEvent failure = event(HostEvent::Kind::game_failed, why);
  failure.replay = recorder_.path();
  context_.report(failure);
  if (!ended_) {
    // The error's own words are for the operator: they may tell of hidden state.
    const std::string told = "the game's code failed on tick " + std::to_string(failure.ticks);
    close({wire::Farewell::game_error, told}, event(HostEvent::Kind::match_ended, told));
  }
}

void Match::close(const wire::Goodbye& goodbye, const HostEvent& last) {
  ended_ = true;
  context_.metrics.matches_ended.add();
  on_end_();
  each_member([&](Member& member) { member.close(goodbye); });
  recorder_.finish(last);
}

HostEvent Match::event(HostEvent::Kind kind, std::string detail) const {
  return {.kind = kind,
          .match = listing_->label.name,
          .detail = std::move(detail),
          .ticks = listing_->tick};
}

}  // namespace reprise::hosting
