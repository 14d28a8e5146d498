#include "brains/exec_protocol.hpp"
#include "checks/random_input.hpp"
#include "checks/verify.hpp"
#include "matches/local_feed.hpp"
#include "reprise/games.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"
#include "training/exec_player.hpp"
#include "training/match_batch.hpp"

namespace reprise::training {
namespace {

/// Every observation and reward of some steps of random actions.
std::vector<float> all_numbers(const Training& training, BatchOptions options) {
  constexpr std::size_t matches = 5;
  options.matches = matches;
  MatchBatch batch(training, std::move(options));
  std::vector<float> observations(matches * batch.spaces().observation_size());
  std::vector<float> actions(matches * batch.spaces().actions.size());
  std::array<float, matches> rewards{};
  std::array<bool, matches> terminated{};
  std::array<bool, matches> truncated{};
  std::array<MatchBatch::Outcome, matches> outcomes{};
  batch.reset(std::vector(matches, MatchBatch::Reset::given_seed),
              std::array<std::uint64_t, matches>{1, 2, 3, 4, 5}, observations.data());
  std::vector<float> all;
  Random random(1);
  for (int step = 0; step < 60; ++step) {
    std::ranges::generate(actions, [&] { return static_cast<float>(random.below(2)); });
    batch.step(actions, {observations.data(), rewards.data(), terminated.data(), truncated.data(),
                         outcomes.data()});
    all.insert(all.end(), observations.begin(), observations.end());
    all.insert(all.end(), rewards.begin(), rewards.end());
  }
  batch.close();
  return all;
}

}  // namespace

TEST_CASE("training sees in a match just what a brain is sent, as a replica or as JSON") {
  const Training training{GENERATE(false, true) ? games::arena() : games::paddles()};
  Simulation match(training.game, {.seed = 3, .bots = 1});
  ExecPlayer player(training, {});
  const DefaultObservation& observation = player.spaces().observation;
  constexpr SeatId seat = 1;
  LocalFeed feed(match, {seat});
  RandomInput input(3, 3);
  DefaultObservation::Memory memory;
  std::set<std::vector<float>> distinct;
  for (TickRecord record; match.ticks() < 600 && !match.over(); record.clear()) {
    input.next(match, record);
    match.step(record);
    if (match.ticks() % 5 != 0) {
      continue;
    }
    std::vector<float> direct(observation.names().size());
    std::vector<float> sent = direct;
    observation.observe(MatchSight(match, observation.tables(), seat), memory, direct);
    player.observe(observe_line({feed.update()}, seat), sent);
    REQUIRE(direct == sent);
    distinct.insert(direct);
  }
  CHECK(distinct.size() > 40);
}

TEST_CASE("a batch gives the same on any number of threads, and replays that verify", "[threads]") {
  const Training training{games::paddles()};
  const test::TempFolder folder;
  BatchOptions options{
      .episodes = {.opponents = {choose_brain("wander", {})}, .decide_every = 8, .max_ticks = 200}};
  const std::vector<float> alone = all_numbers(training, options);
  options.threads = 3;
  options.episodes.records = true;
  options.folder = folder.path();
  CHECK(all_numbers(training, options) == alone);
  CHECK(folder.files().size() == 15);
  const Verdict verdict =
      verify_replay(Source::file(folder / "match-4-episode-2.rpl"), {&training.game, 1});
  CHECK(verdict.coverage.compared == 200);
}

}  // namespace reprise::training
