// How a Host begins: afresh, from a folder's unfinished replays, or after a process that died.

#include <algorithm>
#include <latch>
#include <utility>

#include "hosting/handover_keys.hpp"
#include "hosting/host.hpp"

namespace reprise::hosting {

void Host::begin(bool resume, const Inheritance& inherited) {
  const bool is_first = !inherited.has(handover::begun);
  std::vector<std::string> ids = resume && is_first ? context_.environment.storage->ids()
                                                    : inherited.keys_after(handover::live_match);
  recall_requests();
  take_over(inherited, ids);
  resume_matches(ids, inherited);
  context_.environment.remember(handover::begun, "yes");
  if (inherited.has(handover::opened)) {
    std::call_once(opened_, [] {});
  } else if (!context_.config.is_orchestrated) {
    std::call_once(opened_, [] {});
    start_own_matches();
  }
  if (inherited.has(handover::suspended)) {
    suspend();
  } else if (inherited.has(handover::draining)) {
    drain();
  }
  const std::scoped_lock lock(mutex_);
  finish_if_exhausted();
}

void Host::start_own_matches() {
  context_.environment.remember(handover::opened, "yes");
  for (const std::string& name : context_.config.start) {
    try {
      if (std::ranges::none_of(listings(), [&](const auto& l) { return l->label.name == name; })) {
        start_match(name, context_.config.plan, {}, {});
      }
    } catch (const Refusal& refusal) {
      reject("cannot start " + in_quotes(name) + ": " + refusal.what());
    }
  }
}

void Host::allocate(Metadata metadata) {
  std::unique_lock lock(mutex_);
  directory_.set_metadata(std::move(metadata));
  lock.unlock();
  open_once();
}

/// A player or a backend that comes before any allocation is as good as one.
void Host::open_once() {
  std::call_once(opened_, [this] {
    try {
      start_own_matches();
    } catch (const InputError& error) {
      context_.warn(error.what());
    }
  });
}

void Host::recall_requests() {
  const Storage* storage = context_.environment.storage;
  std::vector<ServedRequest> served;
  for (const std::string& text :
       storage != nullptr ? storage->requests() : std::vector<std::string>()) {
    try {
      served.push_back(ServedRequest::from_json(text));
    } catch (const InputError& error) {
      context_.warn(std::string("the record of a request is damaged: ") + error.what());
    }
  }
  std::ranges::sort(served, {}, &ServedRequest::ended);
  for (ServedRequest& request : served) {
    directory_.note_served(std::move(request));
  }
}

/// Deals with the crash, and takes out of `ids` the matches that are not to be resumed.
void Host::take_over(const Inheritance& inherited, std::vector<std::string>& ids) {
  const auto count_as_ended = [this](const std::string& id) {
    directory_.count_ended(1);
    remember_end(id, true);
  };
  if (inherited.has(handover::ended)) {
    written_ends_ = std::stoull(inherited.value(handover::ended));
    directory_.count_ended(written_ends_);
  }
  std::erase_if(ids, [&](const auto& id) { return inherited.has(handover::refused_replay + id); });
  if (!inherited.death) {
    return;
  }
  std::optional<CrashReport> crash;
  try {
    crash = CrashReport::decode(inherited.death->activity);
    std::erase(ids, crash->id);
  } catch (const DecodeError&) {
    context_.warn("the process that played the matches " + inherited.death->how +
                  ", outside any of them; another has taken over");
  }
  if (crash && crash->stage == CrashReport::Stage::resuming) {
    context_.environment.remember(handover::refused_replay + crash->id, "yes");
    remember_end(crash->id, false);
    refuse_replay(crash->id, "playing it again, the game's code " + inherited.death->how);
  } else if (crash) {
    note_served(set_aside(context_, *crash, inherited.death->how));
    directory_.note_failure(crash->name,
                            crash->first_tick + static_cast<Tick>(crash->ticks.size()));
    count_as_ended(crash->id);
  }
  if (context_.environment.storage == nullptr && !ids.empty()) {
    context_.warn(std::to_string(ids.size()) +
                  " other matches were lost with the process; with --record they would play on");
    std::ranges::for_each(std::exchange(ids, {}), count_as_ended);
  }
}

void Host::resume_matches(const std::vector<std::string>& ids, const Inheritance& inherited) {
  std::vector<std::unique_ptr<RecoveredMatch>> found(ids.size());
  std::latch pending(std::ssize(ids));
  for (std::size_t at = 0; at < ids.size(); ++at) {
    context_.environment.run_aside([&, at] {
      const std::string& id = ids[at];
      const bool was_live = inherited.has(handover::live_match + id);
      try {
        if (std::optional<RecoveredMatch> match = recover_match(context_, id, was_live)) {
          found[at] = std::make_unique<RecoveredMatch>(std::move(*match));
        } else if (was_live) {
          report_finished(context_, id);
        }
      } catch (const std::exception& error) {
        refuse_replay(id, error.what());
      }
      pending.count_down();
    });
  }
  pending.wait();
  // Newest first: if two have one name, it is the newer that players are coming back to.
  for (std::size_t at = ids.size(); at-- > 0;) {
    if (found[at]) {
      adopt_recovered(std::move(*found[at]), inherited);
    } else if (inherited.has(handover::live_match + ids[at])) {
      directory_.count_ended(1);
      remember_end(ids[at], true);
    }
  }
}

void Host::refuse_replay(const std::string& id, const std::string& why) {
  const Storage& storage = *context_.environment.storage;
  const std::string name = name_of_recorded(storage, id);
  // No build could resume one whose recording failed, so that is no reason to roll a patch back.
  const bool hopeless = storage.is_abandoned(id);
  context_.report({.kind = hopeless ? HostEvent::Kind::warning : HostEvent::Kind::resume_failed,
                   .match = name,
                   .detail = hopeless ? "a replay is not resumed: " + why : why,
                   .replay = storage.path(id)});
  if (!hopeless) {
    const std::scoped_lock lock(mutex_);
    directory_.note_refusal(name);
  }
}

void Host::adopt_recovered(RecoveredMatch found, const Inheritance& inherited) {
  const ResumeFacts& facts = found.facts;
  const std::string key = handover::live_match + facts.id;
  const std::string remembered = inherited.has(key) ? inherited.value(key) : "+";
  const std::shared_ptr<Listing> listing =
      directory_.add({.name = directory_.find(facts.name) ? facts.id : facts.name,
                      .id = facts.id,
                      .game = found.past.header.game,
                      .tick_rate = found.past.header.tick_rate,
                      .seat_count = found.simulation.seat_count(),
                      .by_name_only = facts.by_name_only,
                      .step = facts.step,
                      .starter = remembered.substr(1),
                      .booking = facts.booking});
  context_.environment.remember(key, remembered);
  shards_[listing->label.thread].adopt(make_match({.listing = listing,
                                                   .simulation = std::move(found.simulation),
                                                   .facts = facts,
                                                   .past = std::move(found.past),
                                                   .events = std::move(found.events)}));
}

}  // namespace reprise::hosting
