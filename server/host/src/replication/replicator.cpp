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
        sent.capture == capture && sent.tick == tick) {
      acknowledged_ = capture;
      acknowledged_tick_ = tick;
    }
  }
}

const RowChoice& Feed::rows_of(const Sent& sent) const {
  static const RowChoice all;
  return sent.choice ? choices_[*sent.choice].rows : all;
}

RowChoice& Feed::choose_rows(Sent& sent) {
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

  void choose_visible(const Capture& capture, Seats seats, RowChoice& rows) const {
    rows.reset(capture.first_row.back());
    if (!inspection::filters_visibility(simulation.game())) {
      return;
    }
    for (std::size_t table = 0; table < capture.tables.size(); ++table) {
      std::size_t row = capture.first_row[table];
      for (const std::uint32_t key : capture.tables[table]->keys) {
        if (!visible_to(simulation, seats, key, table)) {
          rows.omit(row);
        }
        ++row;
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
  // With no baseline, what was sent before can be repeated only if it fitted the budget then.
  const Feed::Sent& previous = feed.sent_[feed.previous_ % snapshot_history];
  const bool continues =
      known || (previous.joining && parts_->history.find(previous.capture) != nullptr);
  const Feed::Sent& last = continues ? previous : nothing;
  sent = {.tick = capture.tick, .capture = capture.number};

  const std::int64_t steady = feed.budget_.per_snapshot;
  const std::int64_t most = std::max<std::int64_t>(feed.budget_.burst, steady);
  feed.credit_ = std::clamp(feed.credit_ + steady, -most, most);
  const std::span<const std::byte> payload = write(feed, baseline, last, sent);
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
                                             const Feed::Sent& last, Feed::Sent& sent) {
  Parts& parts = *parts_;
  const Capture& capture = parts.captured(sent.capture);
  const Seats seats = feed.seats_;
  const std::size_t allowance = feed.allowance();
  const auto holding = [&](const Feed::Sent& snapshot) {
    return Holding{parts.captured(snapshot.capture), feed.rows_of(snapshot)};
  };
  const auto choose_visible = [&] {
    RowChoice& chosen = feed.choose_rows(sent);
    parts.choose_visible(capture, seats, chosen);
    return &chosen;
  };
  RowChoice* rows =
      inspection::filters_visibility(parts.simulation.game()) ? choose_visible() : nullptr;

  if (!baseline.trimmed) {
    const std::span<const std::byte> payload =
        rows != nullptr ? parts.writer.write(parts.layout, holding(baseline), holding(sent), seats)
                        : parts.difference(parts.captured(baseline.capture), capture)
                              .write(parts.layout, seats, parts.writer);
    const bool fits = feed.budget_.per_snapshot == 0 || payload.size() <= allowance;
    if (fits || (baseline.capture == 0 && payload.size() <= feed.recovery_allowance())) {
      sent.joining = fits && baseline.capture == 0;
      feed.backlog_.claims.clear();
      feed.stale_rows_ = 0;
      return payload;
    }
  }

  rows = rows != nullptr ? rows : choose_visible();
  feed.stale_rows_ = parts.interest.trim({.baseline = holding(baseline),
                                          .previous = holding(last),
                                          .capture = capture,
                                          .seats = seats,
                                          .fill_to = allowance,
                                          .at_least = feed.budget_.per_snapshot / 4},
                                         feed.backlog_, *rows);
  sent.trimmed = feed.stale_rows_ != 0;
  sent.joining = baseline.capture == 0;
  return parts.writer.write(parts.layout, holding(baseline), holding(sent), seats);
}

}  // namespace reprise
