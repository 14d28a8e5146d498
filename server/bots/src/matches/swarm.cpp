#include "matches/swarm.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <thread>
#include <utility>

#include "matches/network_bot.hpp"
#include "process/interrupt.hpp"

namespace reprise {
namespace {

using namespace std::chrono_literals;

class Swarm {
 public:
  Swarm(const SwarmPlan& plan, const SwarmObserver& observer)
      : plan_(&plan), observer_(&observer) {}

  SwarmReport play() {
    try {
      admit();
      while (!active_.empty() && !interrupted() && !out_of_time()) {
        wait();
        poll();
        admit();
        if (observer_->progress && Clock::now() >= next_progress_) {
          next_progress_ = Clock::now() + 100ms;
          observer_->progress(totals());
        }
      }
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): as if the time were up
    }
    for (Member* member : active_) {
      retire(*member);
    }
    active_.clear();
    if (members_.front().bot.joined()) {
      report_.result = members_.front().bot.result();
    }
    return totals();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  struct Member {
    Member(const SwarmPlan& plan, std::size_t index)
        : bot(client_options(plan, index), plan.brains[index], plan.bots, plan.seed, index) {}

    NetworkBot bot;
    std::optional<Clock::time_point> joined_at;
    std::optional<Clock::time_point> left_at;
    std::uint64_t round_trips = 0;
    std::uint64_t input_delays = 0;
    std::uint64_t desyncs = 0;
  };

  static ClientOptions client_options(const SwarmPlan& plan, std::size_t index) {
    ClientOptions options = plan.client;
    options.players.assign(1, {.name = plan.brains[index].player_name});
    if (plan.first_seat) {
      options.players[0].seat = static_cast<SeatId>(*plan.first_seat + index);
    }
    options.link.seed = plan.seed + index + 1;
    return options;
  }

  bool step_mode() { return members_.front().bot.client().match().step_mode; }

  bool out_of_time() const {
    return plan_->seconds && Seconds(Clock::now() - began_).count() >= *plan_->seconds;
  }

  /// The first bot goes alone, so that a wrong address is one failure. In step mode they all do,
  /// so that they are seated in order.
  void admit() {
    constexpr std::size_t max_joining = 64;
    if (report_.joined == 0 && !members_.empty()) {
      return;
    }
    const std::size_t room = members_.empty() || step_mode() ? 1 : max_joining;
    for (; members_.size() < plan_->brains.size() && joining_ < room; ++joining_) {
      active_.push_back(&members_.emplace_back(*plan_, members_.size()));
    }
  }

  void wait() {
    const auto awaited = std::ranges::find_if(
        active_, [](const Member* member) { return member->bot.holds_up_match(); });
    if (awaited != active_.end()) {
      (*awaited)->bot.collect(Clock::now() + 1ms);
      return;
    }
    // Each wake-up costs time for every bot, so a crowd does not wake for each packet.
    constexpr std::size_t crowd = 32;
    if (active_.size() > crowd && !step_mode()) {
      std::this_thread::sleep_until(woke_ + (active_.size() > 8 * crowd ? 4ms : 2ms));
    }
    clients_.clear();
    for (Member* member : active_) {
      clients_.push_back(&member->bot.client());
    }
    Client::wait(clients_, 50ms);
    woke_ = Clock::now();
  }

  void poll() {
    for (Member* member : active_) {
      member->bot.poll();
      const Client& client = member->bot.client();
      if (!member->joined_at && member->bot.joined()) {
        member->joined_at = Clock::now();
        --joining_;
        ++report_.joined;
        matches_.insert(client.match().name);
      }
      sample(client.stats().round_trip, member->round_trips, report_.round_trip);
      sample(client.stats().input_delay, member->input_delays, report_.input_delay);
      tell_of_prediction(*member);
      if (!client.active()) {
        retire(*member);
      }
    }
    std::erase_if(active_, [](const Member* member) { return member->left_at.has_value(); });
  }

  void tell_of_prediction(Member& member) {
    const Client& client = member.bot.client();
    if (std::exchange(member.desyncs, client.stats().desyncs) != client.stats().desyncs &&
        observer_->desynced) {
      observer_->desynced(client.desync_report());
    }
    if (const std::string& problem = client.match().prediction_problem;
        !problem.empty() && client.active() && reasons_.insert(problem).second &&
        observer_->fell_back) {
      observer_->fell_back(problem);
    }
  }

  static void sample(const ClientStats::Timing& timing, std::uint64_t& seen,
                     DelayHistogram& histogram) {
    if (std::exchange(seen, timing.samples) != timing.samples) {
      histogram.add(timing.latest);
    }
  }

  void retire(Member& member) {
    if (member.left_at) {
      return;
    }
    member.left_at = Clock::now();
    joining_ -= member.joined_at ? 0 : 1;
    const Client& client = member.bot.client();
    const bool failed = client.status() == ClientStatus::failed || !member.joined_at;
    const std::string reason =
        client.active() ? "not let in by " + plan_->client.address + " in time" : client.problem();
    member.bot.finish();

    if (const Forfeit* forfeit = member.bot.forfeit()) {
      report_.forfeits.push_back(*forfeit);
      if (observer_->forfeited) {
        observer_->forfeited(*forfeit);
      }
    } else if (failed) {
      ++report_.failed;
      if (reasons_.insert(reason).second && observer_->failed) {
        observer_->failed(reason);
      }
    }
  }

  const SwarmReport& totals() {
    const Clock::time_point now = Clock::now();
    report_.seconds = Seconds(now - began_).count();
    report_.playing = active_.size() - joining_;
    report_.matches = matches_.size();
    report_.bot_seconds = 0;
    report_.total = {};
    for (Member& member : members_) {
      const Client& client = member.bot.client();
      add(report_.total, client.stats());
      if (member.joined_at) {
        report_.bot_seconds += Seconds(member.left_at.value_or(now) - *member.joined_at).count();
      }
      if (client.stats().snapshots > 0) {
        report_.ticks = std::max(report_.ticks, client.replica().tick() + 1);
      }
    }
    return report_;
  }

  static void add(ClientStats& total, const ClientStats& more) {
    for (const auto count :
         {&ClientStats::frames_sent, &ClientStats::late_frames, &ClientStats::snapshots,
          &ClientStats::bytes_up, &ClientStats::bytes_down, &ClientStats::reconnects,
          &ClientStats::dropped_datagrams, &ClientStats::rollbacks, &ClientStats::rolled_back_ticks,
          &ClientStats::desyncs}) {
      total.*count += more.*count;
    }
  }

  const SwarmPlan* plan_;
  const SwarmObserver* observer_;
  std::deque<Member> members_;
  std::vector<Member*> active_;
  std::vector<Client*> clients_;
  std::size_t joining_ = 0;
  std::set<std::string> matches_;
  std::set<std::string> reasons_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point woke_;
  Clock::time_point next_progress_;
  SwarmReport report_;
};

}  // namespace

SwarmReport play_swarm(const SwarmPlan& plan, const SwarmObserver& observer) {
  return Swarm(plan, observer).play();
}

}  // namespace reprise
