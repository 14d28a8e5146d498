#include "hosting/host.hpp"

#include <algorithm>

namespace reprise::hosting {
namespace {

Refusal stopping_refusal() { return {wire::Farewell::shutting_down, "the server is stopping"}; }

}  // namespace

Host::Host(std::span<const Game> games, HostConfig config, Environment environment)
    : context_{games, std::move(config), std::move(environment)},
      shards_(context_.environment.threads.size()),
      reception_(context_, [this](Arrival arrival) { route(std::move(arrival)); }),
      directory_(context_) {}

void Host::begin(bool resume) {
  if (resume) {
    // Newest first: if two have one name, it is the newer that players are coming back to.
    const std::vector<std::string> ids = context_.environment.storage->ids();
    std::for_each(ids.rbegin(), ids.rend(), [this](const std::string& id) { resume_match(id); });
  }
  for (const std::string& name : context_.config.start) {
    try {
      if (!directory_.find(name)) {
        create(name, context_.config.plan);
      }
    } catch (const Refusal& refusal) {
      reject("cannot start " + in_quotes(name) + ": " + refusal.what());
    }
  }
}

void Host::resume_match(const std::string& id) {
  const Storage& storage = *context_.environment.storage;
  std::shared_ptr<Listing> listing;
  try {
    std::optional<ResumedMatch> found = reprise::resume_match(storage.read(id), context_.games);
    if (!found) {
      return;
    }
    const std::optional<ResumeFacts> facts = ResumeFacts::from(found->header.metadata);
    if (!facts || found->header.metadata["match_id"] != id) {
      reject("it was not recorded by a server under this name");
    }
    const int seats = found->simulation.seat_count();
    listing =
        directory_.add({directory_.find(facts->name) ? id : facts->name, id, found->header.game,
                        found->header.tick_rate, seats, seats, facts->by_name_only});
    shards_[listing->label.thread].adopt(make_match({.listing = listing,
                                                     .simulation = std::move(found->simulation),
                                                     .tick_limit = facts->tick_limit,
                                                     .point = std::move(found->point),
                                                     .joins = std::move(found->players)}));
  } catch (const std::exception& error) {
    if (listing) {
      directory_.remove(*listing, false);
    }
    context_.report({.kind = HostEvent::Kind::resume_failed,
                     .detail = error.what(),
                     .replay = storage.path(id)});
  }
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

std::optional<Instant> Host::wake(std::size_t thread) {
  const bool is_last = finished_;
  Instant next = shards_[thread].wake(context_.environment.now());
  if (thread == 0) {
    next = std::min(next, reception_.wake(context_.environment.now()));
    if (is_last) {
      reception_.refuse_all(stopping_refusal());
    }
  }
  return is_last ? std::nullopt : std::optional(next);
}

void Host::route(Arrival arrival) {
  const auto held = std::make_shared<Arrival>(std::move(arrival));
  const wire::Hello asked = held->hello;
  const auto admit = [this, held, asked](Match* match) {
    if (match != nullptr) {
      match->admit(std::move(*held));
    } else if (!held->rerouted) {
      route({std::move(held->peer), asked, true});
    } else {
      held->peer->refuse({wire::Farewell::game_error, "the match ended as soon as it began"});
    }
  };
  try {
    const std::scoped_lock lock(mutex_);
    if (stopping_ || finished_) {
      throw stopping_refusal();
    }
    const Directory::Placement placement = directory_.place(*held);
    if (placement.is_new) {
      start_match(placement.listing, context_.config.plan, false);
    }
    post(placement.listing, admit);
  } catch (const Refusal& refusal) {
    held->peer->refuse(refusal, asked.match);
  }
}

std::shared_ptr<const Listing> Host::create(const std::string& name, const MatchPlan& plan) {
  if (const std::string problem = name.empty() ? "" : name_problem(name); !problem.empty()) {
    reject("the match's name cannot be used: " + problem);
  }
  const int seats = seat_count_of(plan, context_.games);
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Listing> listing =
      directory_.open(name, game_of(plan, context_.games), seats);
  start_match(listing, plan, true);
  return listing;
}

void Host::start_match(const std::shared_ptr<Listing>& listing, MatchPlan plan,
                       bool awaits_players) {
  if (plan.random_seed) {
    // No more bits than a JSON number keeps, so that any reader of `info` can play it again.
    plan.setup.seed = context_.environment.random() >> 11U;
  }
  shards_[listing->label.thread].post([=, this](Shard& shard) {
    try {
      shard.adopt(make_match({.listing = listing,
                              .simulation = Simulation(game_of(plan, context_.games), plan.setup),
                              .tick_limit = plan.ticks,
                              .awaits_players = awaits_players}));
    } catch (const std::exception& error) {
      context_.metrics.game_errors.add();
      context_.report(
          {.kind = HostEvent::Kind::game_failed,
           .match = listing->label.name,
           .detail = "with seed " + std::to_string(plan.setup.seed) + ": " + error.what()});
      unlist(*listing, true);
    }
  });
  context_.environment.request_wake(listing->label.thread);
}

std::unique_ptr<Match> Host::make_match(MatchStart start) {
  const Listing& listing = *start.listing;
  return std::make_unique<Match>(context_, std::move(start), [this, &listing] {
    const bool never_began = context_.config.step.enabled && listing.tick == 0;
    unlist(listing, !never_began);
  });
}

void Host::unlist(const Listing& listing, bool counts) {
  const std::scoped_lock lock(mutex_);
  directory_.remove(listing, counts);
  finish_if_exhausted();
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

void Host::post(const std::shared_ptr<Listing>& listing, std::function<void(Match*)> work) {
  shards_[listing->label.thread].post(
      [listing, task = std::move(work)](Shard& shard) { task(shard.find(*listing)); });
  context_.environment.request_wake(listing->label.thread);
}

void Host::visit(std::string_view name, std::function<void(Match*)> work) {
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
    context_.report({.kind = HostEvent::Kind::draining});
  }
  directory_.drain();
  for (const std::shared_ptr<Listing>& listing : directory_.listings()) {
    post(listing, [](Match* match) {
      if (match != nullptr) {
        match->drain();
      }
    });
  }
  finish_if_exhausted();
}

void Host::stop() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  directory_.drain();
  for (const std::shared_ptr<Listing>& listing : directory_.listings()) {
    post(listing, [](Match* match) {
      if (match != nullptr) {
        match->end(wire::Farewell::shutting_down, stopping_refusal().what());
      }
    });
  }
  finish_if_exhausted();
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
  const Instant long_ago = context_.environment.now() - std::chrono::seconds(5);
  return std::ranges::all_of(shards_,
                             [&](const Shard& shard) { return shard.last_wake() > long_ago; });
}

}  // namespace reprise::hosting
