#include "hosting/pacing.hpp"

#include <algorithm>
#include <utility>

#include "hosting/context.hpp"
#include "hosting/tick_clock.hpp"
#include "hosting/tick_loop.hpp"

namespace reprise::hosting {
namespace {

ClientTerms real_time_terms(const HostConfig& config, int tick_rate) {
  const int interval = (tick_rate + (config.snapshot_rate / 2)) / config.snapshot_rate;
  return {.snapshot_interval = static_cast<Tick>(std::max(interval, 1)),
          .max_lead = static_cast<Tick>(tick_rate + 1) / 2,
          .silence = config.limits.silence,
          .timeout = config.limits.timeout};
}

/// When in the interval a match sends its snapshots. A few share one wake-up, which costs the
/// least. Many take turns, so that none waits long for the others.
class SnapshotTurn {
 public:
  explicit SnapshotTurn(Context& context) : counts_(context.matches_by_turn) {
    constexpr std::size_t few_on_a_thread = 32;
    const std::size_t few = few_on_a_thread * context.environment.threads.size();
    auto chosen = std::ranges::find_if(counts_, [few](const auto& count) { return count < few; });
    if (chosen == counts_.end()) {
      chosen =
          std::ranges::min_element(counts_, {}, [](const auto& count) { return count.load(); });
    }
    ++*chosen;
    index_ = static_cast<std::size_t>(chosen - counts_.begin());
  }
  SnapshotTurn(const SnapshotTurn&) = delete;
  SnapshotTurn& operator=(const SnapshotTurn&) = delete;
  ~SnapshotTurn() { --counts_[index_]; }

  std::int64_t phase(std::int64_t period) const {
    return static_cast<std::int64_t>(index_) * period / std::ssize(counts_);
  }

 private:
  std::span<std::atomic<std::size_t>> counts_;
  std::size_t index_ = 0;
};

class RealTime final : public Pacing {
 public:
  RealTime(Context& context, int tick_rate, Tick first)
      : Pacing(real_time_terms(context.config, tick_rate)),
        context_(context),
        clock_(tick_rate, context.now()),
        most_held_(static_cast<Tick>(tick_rate - 1) / holds_per_second),
        next_tick_(first) {
    align();
  }

  bool begin_tick(Tick /*tick*/, const Players& /*players*/) override {
    const Instant now = context_.now();
    if (now < clock_.due()) {
      return false;
    }
    if (const std::int64_t skipped = clock_.skip_backlog(now); skipped != 0) {
      context_.metrics.skipped_ticks.add(static_cast<std::uint64_t>(skipped));
    }
    context_.metrics.tick_lateness.add(std::max(now - due(), Instant::zero()));
    clock_.advance();
    return true;
  }

  bool takes_input(Tick /*tick*/) const override { return true; }

  bool end_tick(Tick tick) override {
    const bool behind = context_.now() > due();
    next_tick_ = tick + 1;
    if (behind) {
      context_.metrics.overruns.add();
    }
    // Catching up sends one snapshot at its end, but a match that stays behind is still shown.
    const Tick interval = terms.snapshot_interval;
    owed_ += (tick + 1) % interval == 0 ? 1 : 0;
    return owed_ > (behind ? most_withheld : 0) && std::exchange(owed_, 0) != 0;
  }

  void set_gathering(bool gathers) override { gathers_ = gathers; }
  Instant due() const override {
    const Tick until_shown = terms.snapshot_interval - 1 - (next_tick_ % terms.snapshot_interval);
    return clock_.due(gathers_ ? std::min(until_shown, most_held_) : 0);
  }
  void restart() override {
    clock_.restart(context_.now());
    align();
  }

 private:
  static constexpr int most_withheld = 5;
  static constexpr Tick holds_per_second = 20;  ///< so a tick is held for less than 50 ms

  void align() {
    const std::int64_t period = std::min(terms.snapshot_interval, most_held_ + 1);
    clock_.align(turn_.phase(period) + next_tick_ + 1, period);
  }

  Context& context_;
  SnapshotTurn turn_{context_};
  TickClock clock_;
  Tick most_held_;
  Tick next_tick_;
  bool gathers_ = false;
  int owed_ = 0;  ///< snapshots
};

class FlatOut : public Pacing {
 public:
  FlatOut(Tick first, const ClientTerms& given) : Pacing(given), first_(first) {}

  bool begin_tick(Tick /*tick*/, const Players& /*players*/) override { return true; }
  bool takes_input(Tick tick) const override {
    return tick == first_ || (tick - first_ - 1) % terms.snapshot_interval == 0;
  }
  bool end_tick(Tick tick) override { return takes_input(tick + 1); }

 private:
  Tick first_;
};

class InSteps final : public FlatOut {
 public:
  explicit InSteps(const StepMode& step)
      : FlatOut(0, {.snapshot_interval = static_cast<Tick>(step.decide_every),
                    .snapshot_delivery = Connection::Delivery::reliable,
                    .has_byte_budget = false,
                    .pause_drops_input = false,
                    .answer_within = step.deadline,
                    .fixed_line_up = true}) {}

  bool begin_tick(Tick tick, const Players& players) override {
    return !takes_input(tick) || players.ready();
  }
};

}  // namespace

std::unique_ptr<Pacing> Pacing::real_time(Context& context, int tick_rate, Tick first) {
  return std::make_unique<RealTime>(context, tick_rate, first);
}

std::unique_ptr<Pacing> Pacing::in_steps(const StepMode& step) {
  return std::make_unique<InSteps>(step);
}

std::unique_ptr<Pacing> Pacing::flat_out(Tick first, Tick decide_every) {
  return std::make_unique<FlatOut>(first, ClientTerms{.snapshot_interval = decide_every});
}

}  // namespace reprise::hosting
