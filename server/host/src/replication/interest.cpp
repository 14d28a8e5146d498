#include "replication/interest.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <tuple>
#include <utility>

namespace reprise {
namespace {

constexpr std::ptrdiff_t row_head_bytes = 2;

bool same_row(const std::byte* a, const std::byte* b, std::size_t size) {
  return a == b || (a != nullptr && b != nullptr && std::memcmp(a, b, size) == 0);
}

/// Finds keys that are asked for in rising order.
class KeyCursor {
 public:
  explicit KeyCursor(std::span<const std::uint32_t> keys) : keys_(keys) {}

  std::optional<std::size_t> find(std::uint32_t key) {
    while (at_ < keys_.size() && keys_[at_] < key) {
      ++at_;
    }
    return at_ < keys_.size() && keys_[at_] == key ? std::optional(at_) : std::nullopt;
  }

 private:
  std::span<const std::uint32_t> keys_;
  std::size_t at_ = 0;
};

}  // namespace

bool Interest::Turn::operator<(const Turn& other) const {
  return std::tie(other.deferred, claim, other.subject) < std::tie(deferred, other.claim, subject);
}

void Interest::Queue::clear() {
  turns.clear();
  spent = 0;
  served = false;
}

void Interest::Queue::pop() {
  std::pop_heap(turns.begin(), turns.end());
  turns.pop_back();
  served = true;
}

bool Interest::Queue::affords(std::ptrdiff_t bytes, std::ptrdiff_t limit) const {
  // The first may overdraw, or an entity larger than the budget would hold up all behind it.
  return spent + bytes <= limit || (!served && spent <= limit);
}

Interest::Interest(const Simulation& simulation, const StateLayout& layout)
    : layout_(&layout), entities_(layout.index_of("Entity").value()), ranking_(simulation) {}

std::size_t Interest::trim(const Request& request, Backlog& backlog, RowChoice& rows) {
  survey(request.capture);
  compare(request, rows);
  const std::ptrdiff_t unavoidable = line_up(request, backlog);
  const std::ptrdiff_t room = std::max(static_cast<std::ptrdiff_t>(request.fill_to) - unavoidable,
                                       static_cast<std::ptrdiff_t>(request.at_least));
  // Each queue is sure of half, so that a level which streams in freezes nobody, and a crowd that
  // moves keeps nobody out.
  admit(room / 2);
  refresh(room - std::min(arrivals_.spent, room / 2));
  admit(room - updates_.spent);
  return hold_back(request.capture, backlog, rows);
}

/// Gathers what is the same for every connection, once for each capture.
void Interest::survey(const Capture& capture) {
  if (std::exchange(surveyed_, capture.number) == capture.number) {
    return;
  }
  const std::vector<std::uint32_t>& keys = capture.tables[entities_]->keys;
  ranking_.survey(keys);
  subject_of_.clear();
  for (const auto& table : capture.tables) {
    KeyCursor entities(keys);
    for (const std::uint32_t key : table->keys) {
      subject_of_.push_back(static_cast<std::uint32_t>(entities.find(key).value_or(keys.size())));
    }
  }
}

/// Lists the changes. A row that is hidden or gone is not among them, so nothing holds back its
/// removal.
void Interest::compare(const Request& request, const RowChoice& visible) {
  const Capture& capture = request.capture;
  subjects_.assign(capture.tables[entities_]->keys.size() + 1, {});
  changes_.clear();
  HeldRows baseline(request.baseline, request.seats);
  HeldRows previous(request.previous, request.seats);
  HeldRows current({capture, visible}, request.seats);
  for (const std::size_t table : layout_->replicated) {
    const std::vector<std::uint32_t>& keys = capture.tables[table]->keys;
    const CapturedTable& previous_table = *request.previous.capture.tables[table];
    KeyCursor baseline_keys(request.baseline.capture.tables[table]->keys);
    KeyCursor previous_keys(previous_table.keys);
    for (std::size_t index = 0; index < keys.size(); ++index) {
      Change change;
      change.row = capture.first_row[table] + index;
      change.table = static_cast<std::uint32_t>(table);
      change.subject = subject_of_[change.row];
      change.current = current.row(table, index);
      if (change.current == nullptr) {
        continue;
      }
      if (const auto at = baseline_keys.find(keys[index])) {
        change.baseline = baseline.row(table, *at);
      }
      if (const auto at = previous_keys.find(keys[index])) {
        change.previous = previous.row(table, *at);
        // A pawn that has changed hands takes its private fields with it at once.
        subjects_[change.subject].chosen |= includes(request.seats, previous_table.owner(*at));
      }
      note(change);
    }
  }
}

void Interest::note(Change change) {
  const std::size_t size = layout_->tables[change.table].row_size;
  const bool repeats = !same_row(change.baseline, change.previous, size);
  change.behind = !same_row(change.previous, change.current, size);
  if (!repeats && !change.behind) {
    return;
  }
  Subject& subject = subjects_[change.subject];
  subject.behind |= change.behind;
  subject.repeat += repeats ? cost(change.table, change.baseline, change.previous) : 0;
  if (change.table == entities_) {
    subject.held = change.previous != nullptr;
    subject.acknowledged = change.baseline != nullptr;
  }
  change.next = std::exchange(subject.first_change, static_cast<std::uint32_t>(changes_.size()));
  changes_.push_back(change);
}

/// Puts each subject that is behind in its queue, and gives the cost of those that cannot wait.
std::ptrdiff_t Interest::line_up(const Request& request, Backlog& backlog) {
  ranking_.follow(request.seats, backlog.viewpoints);
  arrivals_.clear();
  updates_.clear();
  std::ptrdiff_t unavoidable = cost(subjects_.back());
  subjects_.back().chosen = true;

  const std::vector<std::uint32_t>& keys = request.capture.tables[entities_]->keys;
  auto claim = backlog.claims.begin();
  for (std::uint32_t at = 0; at < keys.size(); ++at) {
    Subject& subject = subjects_[at];
    if (subject.chosen || includes(request.seats, ranking_.owner(at))) {
      subject.chosen = true;
      unavoidable += cost(subject);
      continue;
    }
    (subject.acknowledged ? updates_ : arrivals_).spent += subject.repeat;
    if (!subject.behind) {
      continue;
    }
    while (claim != backlog.claims.end() && claim->key < keys[at]) {
      ++claim;
    }
    const bool waited = claim != backlog.claims.end() && claim->key == keys[at];
    subject.claim =
        (waited ? claim->size : 0) + ranking_.priority(at, request.seats, backlog.viewpoints);
    // One that gave up its place frees its bytes only if it is left alone until acknowledged.
    const bool deferred = waited && subject.repeat != 0;
    (subject.held ? updates_ : arrivals_).turns.push_back({deferred, subject.claim, at});
  }
  std::make_heap(arrivals_.turns.begin(), arrivals_.turns.end());
  std::make_heap(updates_.turns.begin(), updates_.turns.end());
  return unavoidable;
}

void Interest::admit(std::ptrdiff_t limit) {
  for (; !arrivals_.turns.empty(); arrivals_.pop()) {
    Subject& subject = subjects_[arrivals_.turns.front().subject];
    const std::ptrdiff_t bytes = cost(subject);
    if (!arrivals_.affords(bytes, limit)) {
      return;
    }
    subject.chosen = true;
    arrivals_.spent += bytes;
  }
}

/// Goes as far down the queue as would fit if nothing had to be repeated. To refresh one that is
/// being repeated costs next to nothing, but further down it would keep its bytes for ever.
void Interest::refresh(std::ptrdiff_t limit) {
  for (std::ptrdiff_t deserved = 0; !updates_.turns.empty(); updates_.pop()) {
    Subject& subject = subjects_[updates_.turns.front().subject];
    const std::ptrdiff_t bytes = cost(subject);
    const std::ptrdiff_t extra = bytes - subject.repeat;
    deserved += subject.acknowledged ? bytes : extra;
    if (deserved > limit && updates_.served) {
      return;
    }
    if (subject.repeat != 0 || updates_.affords(extra, limit)) {
      subject.chosen = true;
      updates_.spent += extra;
    }
  }
}

std::size_t Interest::hold_back(const Capture& capture, Backlog& backlog, RowChoice& rows) const {
  std::size_t count = 0;
  for (const Change& change : changes_) {
    if (!change.behind || subjects_[change.subject].chosen) {
      continue;
    }
    ++count;
    // Not the baseline's copy: the client may have shown a newer one, and must not go back.
    if (change.previous != nullptr) {
      rows.keep_stale(change.row, {change.previous, layout_->tables[change.table].row_size});
    } else {
      rows.omit(change.row);
    }
  }
  const std::vector<std::uint32_t>& keys = capture.tables[entities_]->keys;
  backlog.claims.clear();
  for (std::size_t at = 0; at < keys.size(); ++at) {
    if (subjects_[at].behind && !subjects_[at].chosen) {
      backlog.claims.push_back({keys[at], subjects_[at].claim});
    }
  }
  return count;
}

/// About how many bytes it takes to bring a subject from the baseline up to date.
std::ptrdiff_t Interest::cost(const Subject& subject) {
  std::ptrdiff_t bytes = 0;
  for (std::uint32_t at = subject.first_change; at != no_change; at = changes_[at].next) {
    bytes += cost(changes_[at].table, changes_[at].baseline, changes_[at].current);
  }
  return bytes;
}

std::ptrdiff_t Interest::cost(std::size_t table, const std::byte* from, const std::byte* to) {
  scratch_.clear();
  const RowAction action = encoder_.encode(layout_->tables[table], from, to, scratch_);
  return action == RowAction::none ? 0 : row_head_bytes + std::ssize(scratch_);
}

}  // namespace reprise
