// What one request, address or match may cost the others.

#include "reprise/games.hpp"
#include "reprise/reprise.hpp"
#include "rig.hpp"
#include "service/resources.hpp"

namespace reprise::test {
namespace {

Probe start_from(Rig& rig, const std::string& address, const std::string& match) {
  Probe probe = rig.connect(address);
  probe.send(wire::Hello{.match = match, .seats = {{"Ada"}}});
  rig.settle();
  return probe;
}

/// Each tick of a match with two seats takes so long.
Game costly_game(Rig& rig, Instant wall, Instant cpu, int sleeps = 0) {
  Game game = tally_games()[0];
  game.system([&rig, wall, cpu, sleeps](World& world) {
    if (world.seats().size() == 2) {
      rig.now += wall;
      rig.usage.cpu_time += cpu;
      rig.usage.sleeps += sleeps;
    }
  });
  return game;
}

}  // namespace

TEST_CASE("one address starts only its share of matches, and some are kept for the operator") {
  Rig rig({.limits = {.matches = 8, .operator_matches = 2, .matches_per_address = 4}});
  for (const std::string name : {"a", "b", "c", "d"}) {
    start_from(rig, "2001:db8::" + name, name).hang_up();
  }
  CHECK_THAT(start_from(rig, "2001:db8::f", "e").goodbye().reason, contains("matches_per_address"));
  CHECK(start_from(rig, "2001:db8::f", "a").connected());
  CHECK(start_from(rig, "192.0.2.1", "e").connected());
  CHECK(start_from(rig, "192.0.2.2", "f").connected());
  CHECK_THAT(start_from(rig, "192.0.2.3", "g").goodbye().reason,
             contains("6 matches that players"));
  rig.host->create("g", rig.config.plan);
  rig.host->create("h", rig.config.plan);
  CHECK_THROWS_WITH(rig.host->create("i", rig.config.plan), contains("limit of 8 matches"));
}

TEST_CASE("a request past a limit is refused by its name, before anything is built") {
  const std::array games{games::arena()};
  Rig rig({}, games);
  CHECK_THROWS_WITH(rig.host->create("", {.setup = {.bots = 1001}}),
                    contains("limit 'bots' is 1000"));
  CHECK_THROWS_WITH(
      rig.host->create("", {.setup = {.settings = {{"size", "4000"}, {"boxes", "100"}}}}),
      contains("limit 'entities' is 100000"));
  CHECK(rig.host->listings().empty());

  Rig large({.plan = {.setup = {.bots = 3}}, .limits = {.bots = 1, .entities = 1}}, games);
  large.host->create("as its own", large.config.plan);
  CHECK_THROWS_WITH(large.host->create("", {.setup = {.bots = 4}}), contains("'bots'"));
}

TEST_CASE("a match that takes its thread's time is ended, and its neighbour keeps its pace") {
  Rig rig;
  const bool sleeps = GENERATE(false, true);
  const Game game = sleeps ? costly_game(rig, 40ms, 0ms, 1) : costly_game(rig, 40ms, 40ms);
  rig.crash();
  rig.games = {&game, 1};
  rig.start();
  Probe good = rig.join("Ada", "good");
  Probe slow = rig.greet({.match = "slow", .seats = {{"Bob"}, {"Cy"}}});
  const Instant start = rig.now;
  rig.run_for(2s);
  CHECK(slow.goodbye().code == Farewell::game_error);
  CHECK_THAT(slow.goodbye().reason, contains("match_load_percent"));
  CHECK(slow.got<wire::Result>().size() == 1);
  CHECK(good.connected());
  CHECK(rig.tick() + 1 >= (rig.now - start) * 60 / 1s);
}

TEST_CASE("a slow match is left to play if it is alone, or if it is the machine that is slow") {
  const bool alone = GENERATE(false, true);
  Rig rig;
  const Game game = costly_game(rig, 40ms, alone ? 40ms : 1ms);
  rig.crash();
  rig.games = {&game, 1};
  rig.start();
  if (!alone) {
    rig.join("Ada", "good");
  }
  Probe slow = rig.greet({.match = "slow", .seats = {{"Bob"}, {"Cy"}}});
  rig.run_for(5s);
  CHECK(slow.connected());
  CHECK(slow.got<wire::Snapshot>().size() > 3);

  // Nor can a stranger end it by starting another beside it.
  Probe stranger = rig.join("Di", "hello");
  rig.run_for(2s);
  CHECK(stranger.connected() != alone);
  CHECK(slow.connected());
}

TEST_CASE("a forfeited seat is given again once no other is free, or when the operator clears it") {
  Rig rig({.plan = {.setup = {.settings = {{"seats", "4"}}}}});
  rig.join("Ada", "m");
  for (const SeatId seat : std::array<SeatId, 2>{1, 2}) {
    rig.join("Quitter", "m", seat).send(wire::Leave{seat, "bored"});
  }
  rig.run_ticks(2);
  CHECK(rig.host->listings().at(0)->attendance().free_seats == 3);
  CHECK(rig.join("Bob", "m").welcome().seats.at(0).seat == 3);
  Probe cy = rig.join("Cy", "m");
  CHECK(cy.welcome().seats.at(0).seat == 1);
  rig.order("m", [](hosting::Match& match) {
    CHECK(match.kick(2, ""));
    CHECK_FALSE(match.kick(2, ""));
  });
  rig.run_ticks(2);
  rig.finish();
  std::vector<std::string> names;
  const MatchResult result = cy.got<wire::Result>().at(0).result;
  std::ranges::transform(result.standings, std::back_inserter(names), &Standing::name);
  std::ranges::sort(names);
  CHECK(names == std::vector<std::string>{"Ada", "Bob", "Cy"});
}

TEST_CASE("descriptors are kept for recordings and for HTTP, with a warning if they are few") {
  const ServerConfig config{.http = Address(), .record = "replays"};
  const DescriptorBudget few(config, 1024, 30);
  CHECK(few.matches == 256);
  CHECK(few.http_ceiling <= 1024 - 256);
  CHECK(few.game_ceiling <= few.http_ceiling - 64);
  CHECK_THAT(few.warning, contains("ulimit -n"));
  CHECK(DescriptorBudget(config, 120, 30).matches == 30);
  CHECK(DescriptorBudget(config, 65536, 30).warning.empty());
}

}  // namespace reprise::test
