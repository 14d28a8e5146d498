#include "replication/interest.hpp"

#include <algorithm>
#include <utility>

namespace reprise {
namespace {

constexpr std::uint32_t match_key = 0;

/// A long queue of arrivals is ranked less often, so that a snapshot ranks so many on average.
constexpr std::size_t arrivals_ranked_each_snapshot = 128;

void pop(std::vector<Turn>& turns) {
  std::pop_heap(turns.begin(), turns.end());
  turns.pop_back();
}

}  // namespace

bool Interest::Share::affords(std::ptrdiff_t bytes, std::ptrdiff_t limit) const {
  // The first may overdraw, or an entity larger than the budget would hold up all behind it.
  return spent + bytes <= limit || (!served && spent <= limit);
}

Interest::Interest(const Simulation& simulation, const StateLayout& layout)
    : layout_(&layout), portraits_(layout), ranking_(simulation), drafts_(layout) {}

void Interest::note_whole(Holding previous, Holding sent, Seats seats, Backlog& backlog) {
  for (const EntityChange& change : portraits_.changes(previous, sent)) {
    entry_for(change.key, previous, seats, backlog)
        .note_sent(portraits_.of(change.key, sent, seats), sent.capture.number);
  }
  backlog.followed = sent.capture.number;
}

std::size_t Interest::write(const Request& request, Backlog& backlog, PayloadWriter& out) {
  ranking_.follow(request.current.capture, request.seats, backlog.viewer);
  backlog.followed = request.current.capture.number;
  drafts_.begin(backlog.followed);
  follow(request, backlog);
  rank_arrivals(request, backlog);
  const std::ptrdiff_t unavoidable = line_up(request, backlog);
  const std::ptrdiff_t room = std::max(static_cast<std::ptrdiff_t>(request.fill_to) - unavoidable,
                                       static_cast<std::ptrdiff_t>(request.at_least));
  // Each queue is sure of half, so that a level which streams in freezes nobody, and a crowd that
  // moves keeps nobody out.
  admit(room / 2, request, backlog);
  refresh(room - std::min(arrivals_.spent, room / 2), request, backlog);
  admit(room - updates_.spent, request, backlog);
  for (const auto& [key, repeat] : repeats_) {
    drafts_.keep(repeat);
  }
  repeats_.clear();
  drafts_.write(out);

  const std::size_t waiting = stale_rows_ + backlog.arriving_rows;
  backlog.last_trimmed = waiting != 0 ? backlog.followed : backlog.last_trimmed;
  return waiting;
}

void Interest::write_again(Holding last, Seats seats, const Backlog& backlog, PayloadWriter& out) {
  drafts_.begin(last.capture.number);
  std::vector<std::uint32_t> keys;
  for (const std::size_t table : layout_->replicated) {
    const std::vector<std::uint32_t>& more = last.capture.tables[table]->keys;
    keys.insert(keys.end(), more.begin(), more.end());
  }
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  for (const std::uint32_t key : keys) {
    if (const auto found = backlog.entries.find(key); found != backlog.entries.end()) {
      drafts_.keep(drafts_.between(key, nullptr, found->second.last_sent()));
    } else if (!backlog.arrivals.contains(key)) {
      drafts_.keep(drafts_.between(key, nullptr, portraits_.of(key, last, seats)));
    }
  }
  drafts_.write(out);
}

Interest::Entry& Interest::entry_for(std::uint32_t key, Holding previous, Seats seats,
                                     Backlog& backlog) {
  const auto [found, is_new] = backlog.entries.try_emplace(key);
  if (is_new && !backlog.arrivals.contains(key)) {
    found->second.in_baseline = portraits_.of(key, previous, seats);
  }
  return found->second;
}

/// Sorts what has changed into what is urgent, stale or lacking. No removal waits.
void Interest::follow(const Request& request, Backlog& backlog) {
  const Seats seats = request.seats;
  urgent_ = backlog.viewer.own;
  urgent_.push_back(match_key);
  for (const EntityChange& change : portraits_.changes(request.previous, request.current)) {
    const std::uint32_t key = change.key;
    // A pawn that has changed hands takes its private fields with it at once.
    if (includes(seats, change.old_owner) || includes(seats, change.new_owner)) {
      urgent_.push_back(key);
      continue;
    }
    if (key == match_key || (change.tables == 0 && !change.loses_rows)) {
      continue;
    }
    const PortraitPointer current =
        change.loses_rows ? portraits_.of(key, request.current, seats) : nullptr;
    const bool is_gone = change.loses_rows && !current;
    if (backlog.arrivals.contains(key) || request.previous.capture.number == 0) {
      is_gone ? backlog.stop_awaiting(key) : await(key, change.tables, request, backlog);
      continue;
    }
    Entry& entry = entry_for(key, request.previous, seats, backlog);
    if (change.loses_rows) {
      entry.note_sent(pruned(*layout_, entry.last_sent(), current), backlog.followed);
    }
    entry.stale_tables |= change.tables;
    if (!entry.last_sent()) {
      const std::uint64_t tables = std::exchange(entry.stale_tables, 0);
      if (!is_gone) {
        await(key, tables, request, backlog);
      }
    }
  }
  std::ranges::sort(urgent_);
  urgent_.erase(std::unique(urgent_.begin(), urgent_.end()), urgent_.end());
}

void Interest::await(std::uint32_t key, std::uint64_t tables, const Request& request,
                     Backlog& backlog) {
  const auto [found, is_new] = backlog.arrivals.try_emplace(key);
  backlog.arriving_rows += count_rows(tables & ~found->second);
  found->second |= tables;
  if (is_new) {
    // Its claim will not grow until the next ranking, so it gets that much now.
    const auto snapshots = static_cast<float>(backlog.snapshots_between_rankings);
    backlog.arrival_turns.emplace_back(
        key, snapshots * ranking_.priority(key, request.seats, backlog.viewer));
    std::push_heap(backlog.arrival_turns.begin(), backlog.arrival_turns.end());
  }
}

void Interest::rank_arrivals(const Request& request, Backlog& backlog) {
  if (++backlog.snapshots_since_ranking < backlog.snapshots_between_rankings) {
    return;
  }
  backlog.snapshots_since_ranking = 0;
  backlog.snapshots_between_rankings =
      1 + (backlog.arrivals.size() / arrivals_ranked_each_snapshot);
  std::vector<Turn>& turns = backlog.arrival_turns;
  std::erase_if(turns, [&](const Turn& turn) { return !backlog.arrivals.contains(turn.key()); });
  for (Turn& turn : turns) {
    const float priority = ranking_.priority(turn.key(), request.seats, backlog.viewer);
    turn = {turn.key(),
            turn.claim() + (static_cast<float>(backlog.snapshots_between_rankings) * priority)};
  }
  std::make_heap(turns.begin(), turns.end());
}

/// Sends what cannot wait, and gives its cost. Queues the stale, and drafts what is repeated.
std::ptrdiff_t Interest::line_up(const Request& request, Backlog& backlog) {
  std::ptrdiff_t unavoidable = 0;
  for (const std::uint32_t key : urgent_) {
    Entry& entry = entry_for(key, request.previous, request.seats, backlog);
    entry.move_baseline(request.baseline, backlog.followed);
    backlog.stop_awaiting(key);
    PortraitPointer current = portraits_.of(key, request.current, request.seats);
    const Draft chosen = drafts_.between(key, entry.in_baseline, current);
    unavoidable += chosen.bytes;
    choose(key, entry, std::move(current), chosen, backlog);
  }

  arrivals_ = updates_ = {};
  stale_rows_ = 0;
  turns_.clear();
  for (auto next = backlog.entries.begin(); next != backlog.entries.end();) {
    const auto at = next++;
    auto& [key, entry] = *at;
    std::ptrdiff_t repeated = 0;
    if (!entry.since.empty()) {
      entry.move_baseline(request.baseline, backlog.followed);
    }
    if (!entry.since.empty() && !std::ranges::binary_search(urgent_, key)) {
      repeated = (repeats_[key] = drafts_.between(key, entry.in_baseline, entry.last_sent())).bytes;
      // Removals are no part of any share.
      (entry.in_baseline ? updates_ : arrivals_).spent += entry.last_sent() ? repeated : 0;
    }
    if (entry.stale_tables != 0) {
      // One that gave up its place frees its bytes only if it is left alone until acknowledged.
      const bool deferred = entry.claim != 0 && repeated != 0;
      entry.claim += ranking_.priority(key, request.seats, backlog.viewer);
      turns_.emplace_back(key, entry.claim, deferred);
      stale_rows_ += count_rows(entry.stale_tables);
    } else if (entry.since.empty()) {
      backlog.entries.erase(at);
    }
  }
  std::make_heap(turns_.begin(), turns_.end());
  return unavoidable;
}

void Interest::admit(std::ptrdiff_t limit, const Request& request, Backlog& backlog) {
  for (std::vector<Turn>& turns = backlog.arrival_turns; !turns.empty(); pop(turns)) {
    const std::uint32_t key = turns.front().key();
    if (!backlog.arrivals.contains(key)) {
      continue;
    }
    Entry& entry = entry_for(key, request.previous, request.seats, backlog);
    PortraitPointer current = portraits_.of(key, request.current, request.seats);
    const Draft chosen = drafts_.between(key, entry.in_baseline, current);
    if (!arrivals_.affords(chosen.bytes, limit)) {
      return;
    }
    arrivals_ = {arrivals_.spent + chosen.bytes, true};
    backlog.stop_awaiting(key);
    choose(key, entry, std::move(current), chosen, backlog);
  }
}

/// Goes as far down the queue as would fit if nothing had to be repeated. To refresh one that is
/// being repeated costs next to nothing, but further down it would keep its bytes for ever.
void Interest::refresh(std::ptrdiff_t limit, const Request& request, Backlog& backlog) {
  for (std::ptrdiff_t deserved = 0; !turns_.empty(); pop(turns_)) {
    const std::uint32_t key = turns_.front().key();
    Entry& entry = backlog.entries.at(key);
    PortraitPointer current = portraits_.of(key, request.current, request.seats);
    const Draft chosen = drafts_.between(key, entry.in_baseline, current);
    const auto repeat = repeats_.find(key);
    const std::ptrdiff_t repeated = repeat == repeats_.end() ? 0 : repeat->second.bytes;
    const std::ptrdiff_t extra = chosen.bytes - repeated;
    deserved += entry.in_baseline ? chosen.bytes : extra;
    if (deserved > limit && updates_.served) {
      return;
    }
    if (repeated != 0 || updates_.affords(extra, limit)) {
      updates_.spent += extra;
      stale_rows_ -= count_rows(entry.stale_tables);
      choose(key, entry, std::move(current), chosen, backlog);
    }
    updates_.served = true;
  }
}

void Interest::choose(std::uint32_t key, Entry& entry, PortraitPointer portrait,
                      const Draft& chosen, const Backlog& backlog) {
  if (backlog.lossy) {
    entry.note_sent(std::move(portrait), backlog.followed);
  } else {
    entry.in_baseline = std::move(portrait);
    entry.since.clear();
  }
  entry.stale_tables = 0;
  entry.claim = 0;
  if (!repeats_.empty()) {
    repeats_.erase(key);
  }
  drafts_.keep(chosen);
}

}  // namespace reprise
