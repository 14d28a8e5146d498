#include "replication/replicator.hpp"

#include <array>
#include <utility>

#include "replication/interest.hpp"
#include "reprise/simulation.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

Interest::Allowance allowance_of(ByteBudget budget, std::int64_t credit, bool lossy) {
  const std::size_t steady = budget.per_snapshot;
  // A debt is paid off by letting little in, not by dropping what the client holds.
  const auto fill_to =
      static_cast<std::size_t>(std::max(credit, static_cast<std::int64_t>(steady - (steady / 8))));
  if (!lossy) {
    return {steady, fill_to, fill_to};
  }
  // What is new is sent again until it is acknowledged, so savings are spent a little at a time,
  // and a debt may be run up rather than withdraw it.
  const std::size_t helping = steady + (budget.burst / 8);
  const bool may_borrow = credit > -std::int64_t{budget.burst / 2};
  return {steady, std::min(fill_to, helping), may_borrow ? helping + steady : fill_to};
}

}  // namespace

Feed::Feed(std::vector<SeatId> seats, bool lossy, ByteBudget budget)
    : seats_(std::move(seats)), lossy_(lossy), budget_(budget), credit_(budget.burst) {}

void Feed::acknowledge(Tick tick) {
  if (tick == acknowledged_tick_ && acknowledged_ != 0) {
    return;
  }
  for (std::uint64_t capture = previous_;
       capture > acknowledged_ && previous_ - capture < snapshot_history; --capture) {
    if (const Sent& sent = sent_[capture % snapshot_history];
        sent.capture == capture && sent.tick == tick) {
      acknowledged_ = capture;
      acknowledged_tick_ = tick;
    }
  }
}

const RowChoice& Feed::rows_of(const Sent& sent) const {
  static const RowChoice all;
  return sent.whole ? all : choices_[sent.capture % snapshot_history];
}

RowChoice& Feed::choose_rows(Sent& sent) {
  sent.whole = false;
  choices_.resize(snapshot_history);
  return choices_[sent.capture % snapshot_history];
}

struct Replicator::Parts {
  explicit Parts(const Simulation& match)
      : simulation(match),
        shared_layout(StateLayout::shared(match.description())),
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

  void choose_visible(const Capture& capture, Seats seats, RowChoice& rows) const {
    rows.assign(capture.first_row.back(), true);
    if (!inspection::filters_visibility(simulation)) {
      return;
    }
    for (std::size_t table = 0; table < capture.tables.size(); ++table) {
      std::size_t row = capture.first_row[table];
      for (const std::uint32_t key : capture.tables[table]->keys) {
        rows[row++] = visible_to(simulation, seats, key, table);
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
  Feed::Sent& sent = feed.sent_[capture.number % snapshot_history];
  if (sent.capture == capture.number) {
    // Either copy may be the one that is acknowledged, so both must hold the same rows.
    return {capture.tick, std::nullopt,
            parts_->writer.write(parts_->layout, {parts_->history.empty(), {}},
                                 {capture, feed.rows_of(sent)}, feed.seats_)};
  }

  const Feed::Sent nothing;
  const bool known = feed.acknowledged_ != 0 && parts_->history.find(feed.acknowledged_) != nullptr;
  const Feed::Sent& baseline = known ? feed.sent_[feed.acknowledged_ % snapshot_history] : nothing;
  sent = {.tick = capture.tick, .capture = capture.number};

  const std::int64_t steady = feed.budget_.per_snapshot;
  const std::int64_t most = std::max<std::int64_t>(feed.budget_.burst, steady);
  feed.credit_ = std::clamp(feed.credit_ + steady, -most, most);
  const std::span<const std::byte> payload = write(feed, baseline, sent);
  feed.credit_ -= std::ssize(payload);
  feed.previous_ = capture.number;
  if (!feed.lossy_) {
    feed.acknowledged_ = capture.number;
  }
  return {capture.tick, known ? std::optional(baseline.tick) : std::nullopt, payload};
}

void Replicator::forget_before(std::uint64_t capture) { parts_->history.forget_before(capture); }

/// Takes the cheapest way that fits the budget, and notes in `sent` what the payload holds.
std::span<const std::byte> Replicator::write(Feed& feed, const Feed::Sent& baseline,
                                             Feed::Sent& sent) {
  Parts& parts = *parts_;
  const Holding from{parts.captured(baseline.capture), feed.rows_of(baseline)};
  const Capture& capture = parts.captured(sent.capture);
  const Seats seats = feed.seats_;
  const Interest::Allowance allowance = allowance_of(feed.budget_, feed.credit_, feed.lossy_);

  if (!baseline.trimmed) {
    std::span<const std::byte> payload;
    if (inspection::filters_visibility(parts.simulation)) {
      parts.choose_visible(capture, seats, feed.choose_rows(sent));
      payload = parts.writer.write(parts.layout, from, {capture, feed.rows_of(sent)}, seats);
    } else {
      payload = parts.difference(from.capture, capture).write(parts.layout, seats, parts.writer);
    }
    if (allowance.steady == 0 || payload.size() <= allowance.fill_to) {
      return payload;
    }
  }

  RowChoice& rows = feed.choose_rows(sent);
  parts.choose_visible(capture, seats, rows);
  const Feed::Sent& last = feed.sent_[feed.previous_ % snapshot_history];
  const bool remembered =
      last.capture != sent.capture && parts.history.find(last.capture) != nullptr;
  const Holding previous =
      remembered ? Holding{parts.captured(last.capture), feed.rows_of(last)} : from;
  sent.trimmed =
      parts.interest.trim(from, previous, capture, seats, allowance, feed.viewpoints_, rows);
  return parts.writer.write(parts.layout, from, {capture, rows}, seats);
}

}  // namespace reprise
