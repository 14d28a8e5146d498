#include "exploring/search.hpp"

#include <algorithm>

namespace reprise::exploring {
namespace {

constexpr std::size_t largest_round = 512;

}  // namespace

Search::Search(const Origins& origins, std::uint64_t seed)
    : origins_(&origins), random_(seed, Name("explore").hash) {
  trust_.fill(1);
  if (origins.replays.empty()) {
    starts_.push_back(0);
  }
}

std::vector<Outing> Search::plan() {
  if (!to_follow_again_.empty()) {
    const Outing outing = to_follow_again_.back();
    to_follow_again_.pop_back();
    return {outing};
  }
  if (followed_ < origins_->replays.size() && (starts_.empty() || ++rounds_ % 2 == 0)) {
    return {{.origin = followed_++, .leg = {.recorded = true, .until = UINT32_MAX}}};
  }
  // Small rounds build on each other sooner, but a fork costs more as the archive grows.
  std::vector<Outing> outings(
      starts_.empty() ? 0 : std::min(most_outings_, 32 + (archive_.cells() / 128)));
  std::ranges::generate(outings, [this] { return next_outing(); });
  std::ranges::sort(outings, {},
                    [](const Outing& outing) { return std::pair(outing.origin, outing.leg.seed); });
  return outings;
}

Outing Search::next_outing() {
  Outing outing;
  if (archive_.cells() == 0 || random_.below(32) == 0) {
    outing.origin = starts_[random_.below(starts_.size())];
  } else {
    const Archive::Choice choice = archive_.choose(random_);
    outing = {
        archive_.stop(choice.stop).origin, choice.stop, {.lead = choice.lead}, 0, choice.fact};
    // Another player would find every place anew, so one has its turn only where the first is
    // stuck.
    if (choice.earlier_choices >= 3 && random_.below(8) == 0) {
      outing.leg.lead = no_seat;
    }
  }
  // Late states come within reach as the search goes on. A clock would otherwise lure it there at
  // once, and what it then found would take long to replay and to shrink.
  constexpr std::uint64_t first_horizon = 3600;
  constexpr std::uint64_t ticks_to_earn_one = 1000;
  const Tick recorded = outing.from ? archive_.stop(*outing.from).recorded_ticks : 0;
  outing.horizon = static_cast<Tick>(
      std::min<std::uint64_t>(recorded + first_horizon + (ticks_ / ticks_to_earn_one), UINT32_MAX));
  outing.leg.seed = random_.bits();
  outing.leg.moves = next_moves();
  // Some are long, for what only time brings about.
  const std::uint32_t longest = random_.below(32) == 0 ? 400 : 40;
  outing.tenths = 5 + random_.below(longest);
  return outing;
}

MoveSet Search::next_moves() {
  const Fixed share = random_.between(0.2_fx, 1);
  MoveSet chosen;
  for (std::size_t move = 0; move < moves::count; ++move) {
    const bool seldom = move == moves::text || move == moves::coming_and_going;
    chosen[move] = random_.chance(trust_[move] * (seldom ? share / 4 : share));
  }
  return chosen;
}

void Search::absorb(std::span<const Outing> outings, Report report) {
  ticks_ += report.ticks;
  for (Report::Discovery& discovery : report.discoveries) {
    archive_.add(std::move(discovery.stop), discovery.sightings);
  }
  for (const auto& [fact, legs] : report.visits) {
    archive_.count_visits(fact, legs);
  }
  merge(reached_, report.reached);
  merge(seen_, report.seen);
  if (outings.front().leg.recorded && report.ticks > 0) {
    starts_.push_back(outings.front().origin);
  }
  credit(outings);
  most_outings_ = std::min(most_outings_ + 1 + (most_outings_ / 4), largest_round);
}

void Search::credit(std::span<const Outing> survivors) {
  for (const Outing& outing : survivors) {
    for (std::size_t move = 0; move < moves::count; ++move) {
      trust_[move] = outing.leg.moves[move] ? min(trust_[move] * 1.02_fx, 1) : trust_[move];
    }
  }
}

void Search::blame(std::span<const Outing> outings, std::size_t fatal, Tick tick) {
  if (const Outing& outing = outings[fatal]; outing.leg.recorded) {
    // What comes before the failure is still worth going on from.
    if (outing.leg.until == UINT32_MAX && tick > 0) {
      to_follow_again_.push_back(
          {.origin = outing.origin, .leg = {.recorded = true, .until = tick}});
    }
    return;
  }
  credit(outings.first(fatal));
  for (std::size_t move = 0; move < moves::count; ++move) {
    const Fixed factor = outings[fatal].leg.moves[move] ? 0.5_fx : 1.25_fx;
    trust_[move] = clamp(trust_[move] * factor, 0.001_fx, 1);
  }
  most_outings_ = (most_outings_ + 1) / 2;
}

Trail Search::trail_of(const Outing& outing, Tick last_tick) const {
  Trail trail{outing.origin, {outing.leg}};
  trail.legs.front().until = last_tick + 1;
  for (std::optional<StopId> at = outing.from; at; at = archive_.stop(*at).previous) {
    trail.legs.push_back(archive_.stop(*at).leg);
  }
  std::ranges::reverse(trail.legs);
  return trail;
}

}  // namespace reprise::exploring
