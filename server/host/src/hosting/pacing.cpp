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

class RealTime final : public Pacing {
 public:
  RealTime(Context& context, int tick_rate)
      : Pacing(real_time_terms(context.config, tick_rate)),
        context_(context),
        clock_(tick_rate, context.now()) {}

  bool begin_tick(Tick /*tick*/, const Players& /*players*/) override {
    const Instant now = context_.now();
    if (now < clock_.due()) {
      return false;
    }
    if (const std::int64_t skipped = clock_.skip_backlog(now); skipped != 0) {
      context_.metrics.skipped_ticks.add(static_cast<std::uint64_t>(skipped));
    }
    context_.metrics.tick_lateness.add(now - clock_.due());
    clock_.advance();
    return true;
  }

  bool takes_input(Tick /*tick*/) const override { return true; }

  bool end_tick(Tick tick) override {
    const bool behind = context_.now() > clock_.due();
    if (behind) {
      context_.metrics.overruns.add();
    }
    // Catching up sends one snapshot at its end, but a match that stays behind is still shown.
    const Tick interval = terms.snapshot_interval;
    owed_ += (tick + 1) % interval == 0 ? 1 : 0;
    return owed_ > (behind ? most_withheld : 0) && std::exchange(owed_, 0) != 0;
  }

  Instant due() const override { return clock_.due(); }
  void restart() override { clock_.restart(context_.now()); }

 private:
  static constexpr int most_withheld = 5;

  Context& context_;
  TickClock clock_;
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

std::unique_ptr<Pacing> Pacing::real_time(Context& context, int tick_rate) {
  return std::make_unique<RealTime>(context, tick_rate);
}

std::unique_ptr<Pacing> Pacing::in_steps(const StepMode& step) {
  return std::make_unique<InSteps>(step);
}

std::unique_ptr<Pacing> Pacing::flat_out(Tick first, Tick decide_every) {
  return std::make_unique<FlatOut>(first, ClientTerms{.snapshot_interval = decide_every});
}

}  // namespace reprise::hosting
