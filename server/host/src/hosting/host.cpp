#include "hosting/host.hpp"

#include <algorithm>
#include <utility>

#include "file/game_error.hpp"
#include "hosting/handover_keys.hpp"

namespace reprise::hosting {

Host::Host(std::span<const Game> games, HostConfig config, Environment environment)
    : context_{games, std::move(config), std::move(environment)},
      shards_(context_.environment.threads.size()),
      reception_(context_, [this](Arrival arrival) { route(std::move(arrival)); }),
      directory_(context_) {}

Refusal Host::stopping_refusal() const {
  if (suspended_) {
    return {suspension_goodbye().code, suspension_goodbye().reason};
  }
  return {wire::Farewell::shutting_down, "the server is stopping"};
}

void Host::accept(std::unique_ptr<Connection> connection) {
  // A task must be copyable, so it holds the peer at one remove.
  const auto arrival = std::make_shared<Arrival>();
  arrival->peer = std::make_unique<Peer>(std::move(connection), counts_, context_);
  try {
    arrival->peer->check_counts();
    const std::scoped_lock lock(mutex_);
    if (finished_) {
      throw stopping_refusal();
    }
    shards_.front().post([this, arrival](Shard&) { reception_.add(std::move(arrival->peer)); });
    context_.environment.request_wake(0);
  } catch (const Refusal& refusal) {
    arrival->peer->refuse(refusal);
  }
}

void Host::turn_away(std::unique_ptr<Connection> connection, const Refusal& refusal) {
  Peer(std::move(connection), counts_, context_).refuse(refusal);
}

std::optional<Instant> Host::wake(std::size_t thread) {
  const bool is_last = finished_;
  Instant next = shards_[thread].wake(context_.now());
  if (Storage* storage = context_.environment.storage) {
    storage->submit();
  }
  if (thread == 0) {
    next = std::min(next, reception_.wake(context_.now()));
    if (is_last) {
      reception_.refuse_all(stopping_refusal());
    }
  }
  return is_last && shards_[thread].empty() ? std::nullopt : std::optional(next);
}

void Host::route(Arrival arrival) {
  open_once();
  const auto held = std::make_shared<Arrival>(std::move(arrival));
  const wire::Hello asked = held->hello;
  const auto admit = [this, held, asked](Match* match) {
    if (match != nullptr) {
      match->admit(std::move(*held));
    } else if (!held->rerouted) {
      route({std::move(held->peer), asked, true, held->user});
    } else {
      held->peer->refuse({wire::Farewell::game_error, "the match ended as soon as it began"});
    }
  };
  try {
    std::unique_lock lock(mutex_);
    if (stopping_ || finished_) {
      throw stopping_refusal();
    }
    const Directory::Placement placement = directory_.place(*held);
    if (placement.is_new) {
      unbuilt_[placement.listing.get()] = {};
    }
    post(placement.listing, admit);
    lock.unlock();
    if (placement.is_new) {
      build_match(placement.listing, context_.config.plan, false, {});
    }
  } catch (const Refusal& refusal) {
    held->peer->refuse(refusal, asked.match);
  }
}

std::optional<ServedRequest> Host::create(const std::string& name, const MatchPlan& plan,
                                          MatchWork then, OnError on_error) {
  open_once();
  return start_match(name, plan, std::move(then), std::move(on_error));
}

std::optional<ServedRequest> Host::start_match(const std::string& name, const MatchPlan& plan,
                                               MatchWork then, OnError on_error) {
  if (const std::string problem = name.empty() ? "" : name_problem(name); !problem.empty()) {
    reject("the match's name cannot be used: " + problem);
  }
  const inspection::MatchSize size = size_of(plan, context_.games);
  check_cost(plan, size);
  std::unique_lock lock(mutex_);
  if (std::optional<ServedRequest> earlier = directory_.served(plan.booking.request)) {
    return earlier;
  }
  const std::shared_ptr<Listing> listing =
      directory_.open(name, game_of(plan, context_.games), size.seats, plan.booking);
  std::vector<MatchWork>& waiting = unbuilt_[listing.get()];
  if (then) {
    waiting.push_back(std::move(then));
  }
  lock.unlock();
  build_match(listing, plan, true, std::move(on_error));
  return std::nullopt;
}

/// A request may always ask for as much as the server's own plan does.
void Host::check_cost(const MatchPlan& plan, const inspection::MatchSize& size) const {
  const HostConfig& config = context_.config;
  const auto check = [](std::size_t asked, std::size_t own, std::size_t limit,
                        const std::string& name) {
    if (asked > std::max(own, limit)) {
      reject("the match needs room for " + std::to_string(asked) + ' ' + name +
             ", and the server's limit " + in_quotes(name) + " is " + std::to_string(limit));
    }
  };
  check(plan.setup.bots, config.plan.setup.bots, config.limits.bots, "bots");
  check(size.entities, directory_.usual_size().entities, config.limits.entities, "entities");
  if (std::ssize(plan.booking.roster) > size.seats) {
    reject("'users': the roster of " + std::to_string(plan.booking.roster.size()) +
           " is larger than the match's " + std::to_string(size.seats) + " seats");
  }
}

/// Away from the matches that are in play, since a level can take long to build.
void Host::build_match(const std::shared_ptr<Listing>& listing, MatchPlan plan, bool awaits_players,
                       OnError on_error) {
  const MatchLabel& label = listing->label;
  if (plan.random_seed) {
    // No more bits than a JSON number keeps, so that any reader of `info` can play it again.
    plan.setup.seed = context_.environment.random() >> 11U;
  }
  context_.environment.remember(handover::live_match + label.id, '+' + label.starter);
  context_.environment.run_aside([=, this, &label, failed = std::move(on_error)] {
    const auto on_failure = [&](const std::string& why, bool is_input_error) {
      remember_end(label.id, !failed);
      if (failed) {
        failed(why, is_input_error);
        return;
      }
      context_.metrics.game_errors.add();
      context_.report({.kind = HostEvent::Kind::game_failed,
                       .match = label.name,
                       .detail = "with seed " + std::to_string(plan.setup.seed) + ": " + why});
    };
    // A task must be copyable, so it holds the match at one remove.
    const auto match = std::make_shared<std::unique_ptr<Match>>();
    try {
      const Activity::Scope scope(
          context_.environment.activity(),
          crash_report_of(CrashReport::Stage::starting, label.id, label.name),
          Activity::Work::setting_up);
      *match = make_match({.listing = listing,
                           .simulation = Simulation(game_of(plan, context_.games), plan.setup),
                           .facts = {label.id, label.name, label.by_name_only, awaits_players,
                                     plan.ticks, label.step, label.booking}});
    } catch (const InputError& error) {
      on_failure(error.what(), true);
    } catch (...) {
      on_failure(current_error(), false);
    }
    const bool built = *match != nullptr;
    const std::scoped_lock lock(mutex_);
    if (!built) {
      directory_.remove(*listing, !failed);
    }
    // As one task, or the match could find itself deserted before its first player is let in.
    shards_[label.thread].post(
        [listing, match, built, waiting = unbuilt_.extract(listing.get()).mapped()](Shard& shard) {
          if (built) {
            shard.adopt(std::move(*match));
          }
          for (const MatchWork& work : waiting) {
            work(shard.find(*listing));
          }
        });
    context_.environment.request_wake(label.thread);
    finish_if_exhausted();
  });
}

std::unique_ptr<Match> Host::make_match(MatchStart start) {
  const Listing& listing = *start.listing;
  start.on_end = [this, &listing](bool counts, std::optional<wire::Result> result) {
    const std::scoped_lock lock(mutex_);
    if (result) {
      directory_.results().add(listing.label.id, std::move(*result));
    }
    note_served(listing.label);
    directory_.remove(listing, counts);
    finish_if_exhausted();
  };
  start.on_end_told = [this, id = listing.label.id](bool counts) { remember_end(id, counts); };
  return std::make_unique<Match>(context_, std::move(start));
}

void Host::note_served(const MatchLabel& label) {
  directory_.note_served(
      {label.booking.request, label.name, label.id, context_.environment.unix_time()});
}

void Host::remember_end(const std::string& id, bool counts) {
  const std::scoped_lock lock(mutex_);
  directory_.results().publish(id);
  context_.environment.remember(handover::live_match + id, "");
  if (counts) {
    context_.environment.remember(handover::ended, std::to_string(++written_ends_));
  }
}

void Host::finish_if_exhausted() {
  if (directory_.exhausted()) {
    directory_.drain();
    finished_ = true;
    for (const HostThread& thread : context_.environment.threads) {
      context_.environment.request_wake(thread.index);
    }
  }
}

void Host::post(const std::shared_ptr<Listing>& listing, MatchWork work) {
  if (const auto unbuilt = unbuilt_.find(listing.get()); unbuilt != unbuilt_.end()) {
    unbuilt->second.push_back(std::move(work));
    return;
  }
  shards_[listing->label.thread].post(
      [listing, task = std::move(work)](Shard& shard) { task(shard.find(*listing)); });
  context_.environment.request_wake(listing->label.thread);
}

void Host::post_to_all(const std::function<void(Match&)>& work) {
  directory_.drain();
  for (const std::shared_ptr<Listing>& listing : directory_.listings()) {
    post(listing, [work](Match* match) {
      if (match != nullptr) {
        work(*match);
      }
    });
  }
  finish_if_exhausted();
}

void Host::visit(std::string_view name, MatchWork work) {
  std::unique_lock lock(mutex_);
  if (const std::shared_ptr<Listing> listing = directory_.find(name)) {
    post(listing, std::move(work));
  } else {
    lock.unlock();
    work(nullptr);
  }
}

void Host::drain() {
  const std::scoped_lock lock(mutex_);
  if (!directory_.draining()) {
    context_.environment.remember(handover::draining, "yes");
    context_.report({.kind = HostEvent::Kind::draining});
  }
  post_to_all(&Match::drain);
}

void Host::stop() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(stopping_, true)) {
    post_to_all([why = stopping_refusal()](Match& match) { match.end(why.code, why.what()); });
  }
}

bool Host::suspend() {
  if (context_.environment.storage == nullptr) {
    return false;
  }
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(stopping_, true)) {
    suspended_ = true;
    context_.environment.remember(handover::suspended, "yes");
    post_to_all(&Match::suspend);
  }
  return true;
}

std::vector<std::shared_ptr<const Listing>> Host::listings() const {
  const std::scoped_lock lock(mutex_);
  return {directory_.listings().begin(), directory_.listings().end()};
}

bool Host::draining() const {
  const std::scoped_lock lock(mutex_);
  return directory_.draining();
}

bool Host::responsive() const {
  const Instant long_ago = context_.now() - std::chrono::seconds(5);
  return finished_ || std::ranges::all_of(shards_, [&](const Shard& shard) {
           return shard.last_wake() > long_ago;
         });
}

}  // namespace reprise::hosting
