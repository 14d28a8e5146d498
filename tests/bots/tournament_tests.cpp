#include <cmath>
#include <map>

#include "helpers.hpp"
#include "matches/delay_histogram.hpp"
#include "matches/tournament.hpp"

namespace reprise::test {
namespace {

bool near(double value, double expected, double margin) {
  return std::abs(value - expected) <= margin;
}

TEST_CASE("chase beats wander in at least 90 of 100 arena games", "[slow]") {
  const JsonValue best = run_reprise({"tournament", "--brain", "wander", "--brain", "chase",
                                      "--games", "100", "--json"})
                             .expect(0)
                             .json()["brains"][0];
  CHECK(best["brain"].text() == "chase");
  CHECK(best["wins"].integer() >= 90);
}

TEST_CASE("chase beats wander at paddles") {
  const JsonValue best = run_reprise({"tournament", "--game", "paddles", "--brain", "wander",
                                      "--brain", "chase", "--games", "10", "--json"})
                             .expect(0)
                             .json()["brains"][0];
  CHECK(best["brain"].text() == "chase");
  CHECK(best["wins"].integer() >= 9);
}

TEST_CASE("a tournament gives the same table and replays with one job and two", "[threads]") {
  const TempFolder folder;
  const Arguments tournament{"tournament", "--brain", "chase",   "--brain", "chase",
                             "--brain",    "wander",  "--games", "6",       "--seed",
                             "40",         "--ticks", "500",     "--json"};
  const auto play = [&](const std::string& jobs) {
    return run_reprise(tournament + Arguments{"--jobs", jobs, "--record", folder / jobs})
        .expect(0)
        .output;
  };
  CHECK(play("1") == play("2"));
  CHECK(folder.files(".rpl").size() == 12);

  // Game 2 has the brains two seats on, and the third seed.
  const JsonValue alone = run_reprise({"run", "--brain", "wander", "--brain", "chase", "--brain",
                                       "chase", "--seed", "42", "--ticks", "500", "--json"})
                              .json();
  CHECK(verified(folder / "1/game-2.rpl")["hash"] == alone["hash"]);
  CHECK(verified(folder / "2/game-2.rpl")["hash"] == alone["hash"]);
}

TEST_CASE("with more brains than seats, every pair meets and the table ranks them") {
  const Arguments tournament{"tournament", "--brain", "eager:3", "--brain", "eager:1",
                             "--brain",    "eager:2", "--games", "12"};
  const JsonValue brains = run_auction(tournament + Arguments{"--json"}).expect(0).json()["brains"];
  for (std::size_t place = 0; place < 3; ++place) {
    CHECK(brains[place]["brain"].text() == "eager:" + std::to_string(place + 1));
    CHECK(brains[place]["games"].integer() == 8);
    CHECK(brains[place]["wins"].integer() == static_cast<std::int64_t>(8 - (4 * place)));
  }
  CHECK(brains[1]["rating"].number() == 1500);
  CHECK(brains[1]["head_to_head"][0]["losses"].integer() == 4);
  CHECK(brains[1]["head_to_head"][1]["wins"].integer() == 4);
  CHECK_THAT(run_auction(tournament).expect(0).output,
             contains("100.0%") && contains("67.6% to 100.0%") && contains("4-0-0"));
}

TEST_CASE("a shared first place is a draw") {
  const JsonValue brains =
      run_auction({"tournament", "--brain", "idle", "--brain", "idle", "--ticks", "5", "--json"})
          .expect(0)
          .json()["brains"];
  CHECK(brains[0]["draws"].integer() == 100);
  CHECK(brains[0]["rating"] == brains[1]["rating"]);
}

TEST_CASE("each of a winning team has a win, unless nobody lost") {
  const TempFolder folder;
  const std::string caller = "script:" + folder.write("cartel.txt", "1 0 command cartel");
  const Arguments pair{"tournament", "--set",   "seats=3", "--games", "3",
                       "--json",     "--brain", caller,    "--brain", "idle"};
  const JsonValue three =
      run_auction(pair + Arguments{"--brain", "idle"}).expect(0).json()["brains"];
  for (const JsonValue& brain : three.items()) {
    CHECK(brain["wins"].integer() == 2);
    CHECK(brain["losses"].integer() == 1);
    CHECK(brain["head_to_head"][0]["draws"].integer() == 1);
  }
  CHECK(run_auction(pair).expect(0).json()["brains"][0]["draws"].integer() == 3);
}

TEST_CASE("a brain that forfeits loses, and is explained once") {
  const Outcome outcome = run_auction({"tournament", "--brain", "exec:echo broken >&2", "--brain",
                                       "idle", "--games", "4", "--ticks", "5", "--json"})
                              .expect(4);
  CHECK(occurrences(outcome.errors, "| broken") == 1);
  CHECK_THAT(outcome.errors, contains("game 0, the first of 4"));
  CHECK(outcome.json()["brains"][0]["wins"].integer() == 4);
  CHECK(outcome.json()["brains"][1]["forfeits"].integer() == 4);
}

TEST_CASE("a schedule gives every brain every seat equally often") {
  const Schedule schedule(4, 3, 24);
  std::map<std::pair<std::size_t, std::size_t>, int> sittings;
  for (std::uint32_t game = 0; game < 24; ++game) {
    for (std::size_t seat = 0; const std::size_t brain : schedule.seating(game)) {
      ++sittings[{brain, seat++}];
    }
  }
  CHECK(sittings.size() == 12);
  for (const auto& [place, count] : sittings) {
    CHECK(count == 6);
  }
  CHECK_THROWS_WITH(Schedule(40, 20, 1000), contains("too few"));
}

TEST_CASE("in two teams that are filled in turn, each brain has each partner about as often") {
  const std::size_t brains = GENERATE(4, 6, 16);
  constexpr std::uint32_t games = 960;
  const Schedule schedule(brains, brains, games);
  std::vector<double> beside_first(brains);
  for (std::uint32_t game = 0; game < games; ++game) {
    const std::vector<std::size_t> seats = schedule.seating(game);
    const auto first = static_cast<std::size_t>(std::ranges::find(seats, 0U) - seats.begin());
    for (std::size_t seat = first % 2; seat < brains; seat += 2) {
      beside_first[seats[seat]] += 1.0 / games;
    }
  }
  const auto others = static_cast<double>(brains - 1);
  for (const double share : std::span(beside_first).subspan(1)) {
    CHECK(near(share, (others - 1) / 2 / others, 0.1));
  }
}

TEST_CASE("a second tournament in one folder moves the first one's replays aside") {
  const TempFolder folder;
  const auto play = [&](const std::string& games, const std::string& seed) {
    return run_reprise({"tournament", "--brain", "chase", "--brain", "wander", "--ticks", "20",
                        "--games", games, "--seed", seed, "--record", folder.path()})
        .expect(0);
  };
  CHECK(play("4", "1").errors.empty());
  const std::string first = contents_of(folder / "game-0.rpl");
  CHECK_THAT(play("2", "9").errors, contains("4 replays") && contains("earlier-1"));
  CHECK(contents_of(folder / "earlier-1/game-0.rpl") == first);
  CHECK(contents_of(folder / "game-0.rpl") != first);
  CHECK(!std::filesystem::exists(folder / "game-3.rpl"));
  play("2", "9");
  CHECK(folder.files(".rpl").size() == 8);
}

TEST_CASE("a win rate has Wilson's interval") {
  const WinRate usual = win_rate({.wins = 90, .draws = 4, .losses = 6});
  CHECK(usual.rate == 0.9);
  CHECK(near(usual.low, 0.8256, 1e-4));
  CHECK(near(usual.high, 0.9448, 1e-4));
  CHECK(near(win_rate({.losses = 10}).high, 0.2775, 1e-4));
}

TEST_CASE("odds of ten to one are 400 points of rating") {
  const Tally better{.wins = 100'000, .losses = 10'000};
  const Tally worse{.wins = 10'000, .losses = 100'000};
  const std::vector<double> chain =
      ratings({{{}, better, {}}, {worse, {}, better}, {{}, worse, {}}});
  CHECK(near(chain[0], 1900, 1));
  CHECK(near(chain[1], 1500, 1));
  CHECK(near(chain[2], 1100, 1));
}

TEST_CASE("delay percentiles are within one percent") {
  DelayHistogram delays;
  CHECK(delays.percentile(0.5) == 0);
  for (int milliseconds = 1; milliseconds <= 1000; ++milliseconds) {
    delays.add(std::chrono::milliseconds(milliseconds));
  }
  CHECK(near(delays.percentile(0.5), 500, 5));
  CHECK(near(delays.percentile(0.99), 990, 10));
  CHECK(near(delays.percentile(1), 1000, 10));
}

}  // namespace
}  // namespace reprise::test
