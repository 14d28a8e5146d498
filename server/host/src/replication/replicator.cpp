#include "replication/replicator.hpp"

#include <array>
#include <utility>

#include "replication/difference.hpp"
#include "replication/shared_layout.hpp"
#include "reprise/simulation.hpp"
#include "world/inspection.hpp"

namespace reprise {

Feed::Feed(std::vector<SeatId> seats, bool lossy, ByteBudget budget)
    : seats_(std::move(seats)), lossy_(lossy), budget_(budget), credit_(budget.burst) {}

void Feed::acknowledge(Tick tick) {
  if (tick == acknowledged_tick_ && acknowledged_ != 0) {
    return;
  }
  for (std::uint64_t capture = previous_;
       capture > acknowledged_ && previous_ - capture < snapshot_history; --capture) {
    if (const Sent& sent = sent_[capture % snapshot_history];
        sent.capture == capture && sent.tick == tick && capture >= first_baseline_) {
      acknowledged_ = capture;
      acknowledged_tick_ = tick;
    }
  }
}

const VisibleRows& Feed::rows_of(const Sent& sent) const {
  static const VisibleRows all;
  return sent.choice ? choices_[*sent.choice].rows : all;
}

VisibleRows& Feed::choose_rows(Sent& sent) {
  // Only what may yet be a baseline is kept, so a reliable link needs two.
  const auto is_free = [&](const Choice& choice) {
    return choice.capture < acknowledged_ || sent.capture - choice.capture >= snapshot_history;
  };
  const auto at =
      static_cast<std::size_t>(std::ranges::find_if(choices_, is_free) - choices_.begin());
  choices_.resize(std::max(choices_.size(), at + 1));
  choices_[at].capture = sent.capture;
  sent.choice = static_cast<std::uint8_t>(at);
  return choices_[at].rows;
}

/// The bytes that the next payload may take.
std::size_t Feed::allowance() const {
  const std::size_t steady = budget_.per_snapshot;
  // A debt is paid off a little at a time, so that nothing stands still for it.
  const auto saved =
      static_cast<std::size_t>(std::max(credit_, static_cast<std::int64_t>(steady - (steady / 8))));
  // What is new is sent again until it is acknowledged, so savings are spent a little at a time.
  return lossy_ ? std::min(saved, steady + (budget_.burst / 8)) : saved;
}

/// What a payload may take to give back all the state to a client whose baseline is lost, since
/// what it leaves out would vanish. It is bounded, or never to acknowledge would lift the budget.
std::size_t Feed::recovery_allowance() const {
  constexpr std::size_t bursts = 4;
  constexpr std::uint64_t patience = 4 * snapshot_history;
  return acknowledged_ != 0 && previous_ - acknowledged_ < patience ? bursts * budget_.burst : 0;
}

struct Replicator::Parts {
  explicit Parts(const Simulation& match)
      : simulation(match),
        shared_layout(shared_state_layout(match.description())),
        history(match, layout, snapshot_history),
        interest(match, layout) {}

  const Capture& current() {
    const Capture& newest = history.newest();
    return newest.number != 0 && newest.tick == simulation.ticks() - 1 ? newest : history.capture();
  }

  const Capture& captured(std::uint64_t number) const {
    return number == 0 ? history.empty() : *history.find(number);
  }

  const Difference& difference(const Capture& from, const Capture& to) {
    // By age, so that links with a steady delay keep using the same memory.
    Difference& found = differences[from.number == 0 ? 0 : to.number - from.number];
    if (!found.is_between(from, to)) {
      found.compute(layout, from, to);
    }
    return found;
  }

  void choose_visible(const Capture& capture, Seats seats, VisibleRows& rows) const {
    rows.clear();
    for (std::size_t table = 0; table < capture.tables.size(); ++table) {
      for (const std::uint32_t key : capture.tables[table]->keys) {
        rows.push_back(visible_to(simulation, seats, key, table));
      }
    }
  }

  const Simulation& simulation;
  std::shared_ptr<const StateLayout> shared_layout;
  const StateLayout& layout = *shared_layout;
  CaptureHistory history;
  Interest interest;
  PayloadWriter writer;
  std::array<Difference, snapshot_history> differences;
};

Replicator::Replicator(const Simulation& simulation)
    : parts_(std::make_unique<Parts>(simulation)) {}
Replicator::Replicator(Replicator&&) noexcept = default;
Replicator& Replicator::operator=(Replicator&&) noexcept = default;
Replicator::~Replicator() = default;

Delta Replicator::encode(Feed& feed) {
  const Capture& capture = parts_->current();
  if (feed.previous_ == capture.number) {
    return {capture.tick, std::nullopt, write_again(feed)};
  }

  const bool known = feed.acknowledged_ != 0 && parts_->history.find(feed.acknowledged_) != nullptr;
  // With no baseline, what was sent before can be repeated only if it fitted the budget then.
  const bool continues = known || (feed.sent_[feed.previous_ % snapshot_history].joining &&
                                   parts_->history.find(feed.previous_) != nullptr);
  const std::uint64_t baseline = known ? feed.acknowledged_ : 0;
  const std::optional<Tick> baseline_tick =
      known ? std::optional(feed.sent_[baseline % snapshot_history].tick) : std::nullopt;
  Feed::Sent& sent = feed.sent_[capture.number % snapshot_history];
  sent = {.tick = capture.tick, .capture = capture.number};
  if (inspection::filters_visibility(parts_->simulation.game())) {
    parts_->choose_visible(capture, feed.seats_, feed.choose_rows(sent));
  }

  const std::int64_t steady = feed.budget_.per_snapshot;
  const std::int64_t most = std::max<std::int64_t>(feed.budget_.burst, steady);
  feed.credit_ = std::clamp(feed.credit_ + steady, -most, most);
  const std::span<const std::byte> payload = write(feed, baseline, continues);
  feed.credit_ -= std::ssize(payload);
  feed.previous_ = capture.number;
  if (!feed.lossy_) {
    feed.acknowledged_ = capture.number;
  }
  return {capture.tick, baseline_tick, payload};
}

void Replicator::forget_before(std::uint64_t capture) { parts_->history.forget_before(capture); }

Holding Replicator::holding(const Feed& feed, std::uint64_t capture) const {
  return {parts_->captured(capture),
          feed.rows_of(capture == 0 ? Feed::Sent() : feed.sent_[capture % snapshot_history])};
}

/// Takes the cheapest way that fits the budget.
std::span<const std::byte> Replicator::write(Feed& feed, std::uint64_t baseline, bool continues) {
  Parts& parts = *parts_;
  const Holding current = holding(feed, parts.history.newest().number);
  Feed::Sent& sent = feed.sent_[current.capture.number % snapshot_history];
  const std::size_t allowance = feed.allowance();
  if (feed.backlog_ && (!continues || baseline > feed.backlog_->last_trimmed)) {
    feed.first_baseline_ = std::max(feed.first_baseline_, feed.backlog_->last_trimmed + 1);
    feed.backlog_.reset();
  }

  if (!feed.backlog_) {
    const Holding from = holding(feed, baseline);
    const std::span<const std::byte> payload =
        sent.choice ? parts.writer.write(parts.layout, from, current, feed.seats_)
                    : parts.difference(from.capture, current.capture)
                          .write(parts.layout, feed.seats_, parts.writer);
    const bool fits = feed.budget_.per_snapshot == 0 || payload.size() <= allowance;
    if (fits || (baseline == 0 && payload.size() <= feed.recovery_allowance())) {
      sent.joining = fits && baseline == 0;
      feed.stale_rows_ = 0;
      return payload;
    }
    start_backlog(feed, baseline, continues);
  }

  sent.joining = baseline == 0;
  parts.writer.begin();
  feed.stale_rows_ = parts.interest.write({.baseline = baseline,
                                           .previous = holding(feed, feed.backlog_->followed),
                                           .current = current,
                                           .seats = feed.seats_,
                                           .fill_to = allowance,
                                           .at_least = feed.budget_.per_snapshot / 4},
                                          *feed.backlog_, parts.writer);
  return parts.writer.finish();
}

/// The client may have shown any snapshot since the baseline, and must not go back.
void Replicator::start_backlog(Feed& feed, std::uint64_t baseline, bool continues) {
  Backlog& backlog = feed.backlog_.emplace(Backlog{.lossy = feed.lossy_, .followed = baseline});
  const std::uint64_t newest = parts_->history.newest().number;
  if (!continues) {
    feed.first_baseline_ = newest;
    return;
  }
  const std::uint64_t first = newest - std::min<std::uint64_t>(newest, snapshot_history - 1);
  for (std::uint64_t capture = std::max({first, baseline + 1, feed.first_baseline_});
       capture < newest; ++capture) {
    if (feed.sent_[capture % snapshot_history].capture == capture &&
        parts_->history.find(capture) != nullptr) {
      parts_->interest.note_whole(holding(feed, backlog.followed), holding(feed, capture),
                                  feed.seats_, backlog);
    }
  }
}

/// Either copy of a snapshot may be the one that is acknowledged, so both must hold the same rows.
std::span<const std::byte> Replicator::write_again(const Feed& feed) {
  const Holding last = holding(feed, feed.previous_);
  if (!feed.backlog_) {
    return parts_->writer.write(parts_->layout, holding(feed, 0), last, feed.seats_);
  }
  parts_->writer.begin();
  parts_->interest.write_again(last, feed.seats_, *feed.backlog_, parts_->writer);
  return parts_->writer.finish();
}

}  // namespace reprise
