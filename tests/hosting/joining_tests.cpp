#include <set>

#include "access/tokens.hpp"
#include "rig.hpp"

namespace reprise::test {
namespace {

HostConfig with_seats(int seats) {
  HostConfig config;
  config.plan.setup.settings = {{"seats", std::to_string(seats)}};
  return config;
}

}  // namespace

TEST_CASE("players who name no match fill one before another starts") {
  Rig rig(with_seats(2), tally_games(), 2);
  Probe hidden = rig.join("Host", "private");
  Probe ada = rig.join("Ada");
  Probe bob = rig.join("Bob");
  Probe cy = rig.join("Cy");
  CHECK(hidden.welcome().match == "private");
  CHECK(ada.welcome().match == "match-1");
  CHECK(bob.welcome().match == "match-1");
  CHECK(bob.welcome().seats.at(0).seat == 1);
  CHECK(cy.welcome().match == "match-2");
  CHECK(rig.host->listings().at(0)->label.thread != rig.host->listings().at(1)->label.thread);
}

TEST_CASE("nobody is sent to a paused match unasked") {
  Rig rig;
  rig.join("Ada");
  rig.order("match-1", [](hosting::Match& match) { match.set_paused(true); });
  CHECK(rig.join("Bob").welcome().match == "match-2");
}

TEST_CASE("clients that arrive together are never promised one seat") {
  Rig rig(with_seats(3), tally_games(), 2);
  std::vector<Probe> probes;
  for (int i = 0; i < 9; ++i) {
    probes.emplace_back(rig.connect()).send(wire::Hello{.seats = {{"Bot"}}});
  }
  rig.settle();
  std::set<std::pair<std::string, SeatId>> places;
  for (Probe& probe : probes) {
    places.emplace(probe.welcome().match, probe.welcome().seats.at(0).seat);
  }
  CHECK(places.size() == 9);
  CHECK(rig.host->listings().size() == 3);
}

TEST_CASE("a full match, a taken seat and a missing seat are each refused with the reason") {
  Rig rig(with_seats(2));
  rig.join("Ada", "m", 1);
  CHECK_THAT(rig.join("Bob", "m", 1).goodbye().reason, contains("seat 1 of match 'm' is taken"));
  CHECK_THAT(rig.join("Bob", "m", 2).goodbye().reason, contains("its seats are 0 to 1"));
  CHECK_THAT(rig.join("Bob", "new", 2).goodbye().reason, contains("has no seat 2"));
  CHECK_THAT(rig.greet({.match = "m", .seats = {{"A"}, {"B"}}}).goodbye().reason,
             contains("room for only 1"));
  rig.join("Bob", "m");
  CHECK(rig.join("Cy", "m").goodbye().code == Farewell::match_full);
  CHECK(rig.host->listings().size() == 1);
}

TEST_CASE("one connection drives several seats, and only its own") {
  Rig rig;
  Probe pair = rig.greet({.seats = {{"Left"}, {"Right", 0}}});
  Probe other = rig.join("Other");
  REQUIRE(pair.welcome().seats.at(0).seat == 1);
  const std::uint32_t epoch = pair.welcome().epoch;
  pair.send(wire::Actions{epoch, {}, {{1, 0, 0, 1}, {1, 0, 1, 1}}, {key_down(), key_down("KeyW")}});
  other.send(wire::Actions{epoch, {}, {{1, 0, 0, 1}}, {key_down("KeyS")}});
  rig.run_ticks(3);
  CHECK_THAT(other.goodbye().reason, contains("seat 0 does not belong to this connection"));

  pair.send(wire::Leave{1});
  rig.run_ticks(3);
  CHECK(pair.connected());
  CHECK(pair.got<wire::Snapshot>().back().seats.size() == 2);
  pair.send(wire::Leave{0});
  rig.run_ticks(1);
  CHECK(pair.goodbye().code == Farewell::left);
  CHECK(rig.finish().at(0).events ==
        std::vector<SeatEvent>{{0, key_down()}, {1, key_down("KeyW")}});
}

TEST_CASE("a seat that was left is free for a late joiner, who gets the whole state") {
  Rig rig(with_seats(1));
  Probe ada = rig.join("Ada", "m");
  rig.run_ticks(10);
  ada.frame({key_down()});
  ada.send(wire::Leave{0});
  rig.run_ticks(2);
  Probe bob = rig.join("Bob", "m");
  rig.run_ticks(3);
  CHECK_FALSE(bob.got<wire::Snapshot>().at(0).baseline);
  const std::vector<TickRecord> records = rig.finish();
  CHECK(ticks_of(records, key_down()) == std::vector<Tick>{10});
  CHECK(ticks_of(records, SeatChange::Verb::leave) == std::vector<Tick>{11});
  CHECK(ticks_of(records, SeatChange::Verb::join) == std::vector<Tick>{0, bob.welcome().tick});
}

TEST_CASE("a spectator sees a match, takes no seat and starts none") {
  HostConfig config;
  config.limits.spectators = 1;
  Rig rig(config);
  CHECK(rig.greet({}).goodbye().code == Farewell::no_such_match);
  rig.join();
  Probe watcher = rig.greet({});
  CHECK(rig.greet({}).goodbye().code == Farewell::match_full);
  rig.run_ticks(6);
  CHECK(watcher.got<wire::Snapshot>().size() == 2);
  watcher.send(wire::Command{0, "finish"});
  rig.run_ticks(1);
  CHECK(watcher.goodbye().code == Farewell::bad_message);
  CHECK(rig.greet({}).connected());
  CHECK(ticks_of(rig.finish(), SeatChange::Verb::join).size() == 1);
}

TEST_CASE("a name that is invalid UTF-8, too long or holds control characters is refused") {
  const auto [name, reason] =
      GENERATE(table<std::string, std::string>({{"Ad\xC3", "UTF-8"},
                                                {std::string(65, 'a'), "64"},
                                                {"Ada\nERROR", "control"},
                                                {"\x1B[2J", "control"}}));
  Rig rig;
  for (Probe probe : {rig.join(name), rig.join("Ada", name)}) {
    CHECK(probe.goodbye().code == Farewell::bad_name);
    CHECK_THAT(probe.goodbye().reason, contains(reason));
  }
  CHECK(rig.host->listings().empty());
}

TEST_CASE("a match's name never becomes a path") {
  Rig rig;
  CHECK(rig.join("Ada", "../../etc/x").welcome().match == "../../etc/x");
  rig.run_ticks(1);
  CHECK(rig.disk.ids().at(0).find_first_not_of("0123456789abcdef-") == std::string::npos);
}

TEST_CASE("a client of a newer protocol is told both versions") {
  const wire::Goodbye goodbye = Rig().greet({.protocol = 2}).goodbye();
  CHECK(goodbye.code == Farewell::wrong_protocol);
  CHECK(goodbye.reason ==
        "the client speaks protocol 2 and this server speaks 1; update the server");
}

TEST_CASE("a handshake must be a Hello, in time") {
  Rig rig;
  Probe mute = rig.connect();
  Probe hasty = rig.connect();
  hasty.send(wire::Ping{});
  rig.run_for(4900ms);
  CHECK_THAT(hasty.goodbye().reason, contains("must be a Hello"));
  CHECK(mute.connected());
  rig.run_for(200ms);
  CHECK(mute.goodbye().code == Farewell::timed_out);
  CHECK(rig.greet({.seats = {{"A", 1}, {"B", 1}}}).goodbye().code == Farewell::bad_message);
  CHECK(rig.greet({.seats = {{"A"}, {"B", 1, {7}}}}).goodbye().code == Farewell::bad_message);
  CHECK(rig.host->connections() == 0);
}

TEST_CASE("connections are limited in all and from one address, and a closed one makes room") {
  HostConfig config;
  config.limits.connections = 5;
  config.limits.connections_per_address = 2;
  Rig rig(config);
  const Probe first = rig.connect("2001:db8::1");
  rig.connect("2001:db8::2");
  CHECK_THAT(rig.connect("2001:db8::3").goodbye().reason,
             contains("2 connections from one address"));
  for (int i = 0; i < 3; ++i) {
    CHECK(rig.connect("127.0.0.1").connected());
  }
  CHECK_THAT(rig.connect("192.0.2.1").goodbye().reason, contains("limit of 5 connections"));
  first.hang_up();
  rig.run_for(20ms);
  CHECK(rig.connect("2001:db8::3").connected());
}

TEST_CASE("matches are limited, and may be the operator's alone to start") {
  HostConfig config;
  SECTION("by number") {
    config.limits.matches = 1;
    Rig rig(config);
    rig.join("Ada", "a");
    CHECK_THAT(rig.join("Bob", "b").goodbye().reason, contains("limit of 1 matches"));
  }
  SECTION("by --no-create") {
    config.create_on_join = false;
    config.start = {"main"};
    Rig rig(config);
    rig.run_for(60s);
    CHECK(rig.join("Ada", "other").goodbye().code == Farewell::no_such_match);
    CHECK(rig.join("Ada").welcome().match == "main");
  }
}

TEST_CASE("a server with a secret lets in only the bearer of a good token") {
  HostConfig config;
  config.secret = "sixteen bytes or more";
  Rig rig(config);
  const auto hello = [&](const Claims& claims, const std::string& match) {
    return wire::Hello{
        .match = match, .token = mint_token(config.secret, claims), .seats = {{"Impostor"}}};
  };
  CHECK_THAT(rig.join().goodbye().reason, contains("needs a token"));
  CHECK(rig.greet({}).goodbye().code == Farewell::bad_token);
  CHECK_THAT(rig.greet(hello({rig_unix_time}, "")).goodbye().reason, contains("expired"));

  const Claims bound{rig_unix_time + 1, "final", "Ada"};
  CHECK_THAT(rig.greet(hello(bound, "other")).goodbye().reason, contains("another match"));
  Probe ada = rig.greet(hello(bound, ""));
  CHECK(ada.welcome().match == "final");
  CHECK(ada.welcome().seats.at(0).name == "Ada");
  CHECK(rig.greet(ada.reclaim()).connected());
}

}  // namespace reprise::test
