#include "replication/replicator.hpp"

#include <utility>

#include "replication/interest.hpp"
#include "reprise/simulation.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

Interest::Allowance allowance_of(ByteBudget budget, std::int64_t credit, bool lossy) {
  const std::size_t steady = budget.per_snapshot;
  // A debt is paid off by letting little in, not by dropping what the client holds.
  const auto now =
      static_cast<std::size_t>(std::max(credit, static_cast<std::int64_t>(steady - (steady / 8))));
  if (!lossy) {
    return {steady, now, now};
  }
  // What is new is sent again until it is acknowledged, so savings are spent a little at a time,
  // and a debt may be run up rather than withdraw it.
  const std::size_t helping = steady + (budget.burst / 8);
  const bool solvent = credit > -std::int64_t{budget.burst / 2};
  return {steady, std::min(now, helping), solvent ? helping + steady : now};
}

}  // namespace

Feed::Feed(std::vector<SeatId> seats, bool lossy, ByteBudget budget)
    : seats_(std::move(seats)), lossy_(lossy), budget_(budget), credit_(budget.burst) {}

void Feed::acknowledge(Tick tick) {
  if (sent_[acknowledged_ % snapshot_history].tick == tick && acknowledged_ != 0) {
    return;
  }
  for (const Sent& sent : sent_) {
    if (sent.tick == tick) {
      acknowledged_ = std::max(acknowledged_, sent.capture);
    }
  }
}

struct Replicator::Parts {
  explicit Parts(const Simulation& match)
      : simulation(match),
        layout(match.description()),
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
  StateLayout layout;
  CaptureHistory history;
  Interest interest;
  std::array<Difference, snapshot_history> differences;
  PayloadWriter writer;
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
                                 {capture, sent.rows}, feed.seats_)};
  }

  const Feed::Sent nothing;
  const bool known = feed.acknowledged_ != 0 && parts_->history.find(feed.acknowledged_) != nullptr;
  const Feed::Sent& baseline = known ? feed.sent_[feed.acknowledged_ % snapshot_history] : nothing;
  sent.tick = capture.tick;
  sent.capture = capture.number;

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

/// Takes the cheapest way that fits the budget, and notes in `sent` what the payload holds.
std::span<const std::byte> Replicator::write(Feed& feed, const Feed::Sent& baseline,
                                             Feed::Sent& sent) {
  Parts& parts = *parts_;
  const Holding from{parts.captured(baseline.capture), baseline.rows};
  const Holding to{parts.captured(sent.capture), sent.rows};
  const Seats seats = feed.seats_;
  const Interest::Allowance allowance = allowance_of(feed.budget_, feed.credit_, feed.lossy_);

  sent.rows.clear();
  sent.trimmed = false;
  if (!baseline.trimmed) {
    std::span<const std::byte> payload;
    if (inspection::filters_visibility(parts.simulation)) {
      parts.choose_visible(to.capture, seats, sent.rows);
      payload = parts.writer.write(parts.layout, from, to, seats);
    } else {
      payload = parts.difference(from.capture, to.capture).write(parts.layout, seats, parts.writer);
    }
    if (allowance.steady == 0 || payload.size() <= allowance.now) {
      return payload;
    }
  }

  parts.choose_visible(to.capture, seats, sent.rows);
  const Feed::Sent& last = feed.sent_[feed.previous_ % snapshot_history];
  const bool remembered =
      last.capture != sent.capture && parts.history.find(last.capture) != nullptr;
  const Holding previous = remembered ? Holding{parts.captured(last.capture), last.rows} : from;
  sent.trimmed = parts.interest.trim(from, previous, to.capture, seats, allowance, feed.viewpoints_,
                                     sent.rows);
  return parts.writer.write(parts.layout, from, to, seats);
}

}  // namespace reprise
