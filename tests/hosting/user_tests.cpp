// Users, rosters and results, on a fake clock.

#include "game/user_text.hpp"
#include "rig.hpp"
#include "service/match_request.hpp"
#include "support/programs.hpp"

namespace reprise::test {
namespace {

HostConfig for_users() {
  HostConfig config;
  config.secret = "sixteen bytes or more";
  config.keeps_results = true;
  return config;
}

struct UserRig : Rig {
  explicit UserRig(HostConfig given = for_users()) : Rig(std::move(given)) {}

  /// `user` is as a script spells it.
  Probe enter(const std::string& user, const std::string& match = "m", std::size_t seats = 1) {
    const Claims claims{.expires = rig_unix_time + 1, .user = read_user(user)};
    return greet({.match = match,
                  .token = mint_token(config.secret, claims),
                  .seats = std::vector<wire::SeatRequest>(seats, {"Player"})});
  }
  std::optional<hosting::ServedRequest> book(const std::string& body) {
    const MatchRequest request = MatchRequest::read(body, "", host->context());
    const auto earlier = host->create(request.name, request.plan);
    settle();
    return earlier;
  }
  void restart() {
    crash();
    start();
    settle();
  }
  JsonValue result() const {
    const auto& kept = disk.match_files.at(hosting::MatchFile::result);
    REQUIRE(kept.size() == 1);
    return JsonValue::parse(kept.begin()->second);
  }
};

SeatId seat_of(Probe& probe) { return probe.welcome().seats.at(0).seat; }

Arguments users_in(const std::vector<TickRecord>& records) {
  Arguments lines;
  for (Tick tick = 0; tick < records.size(); ++tick) {
    for (const SeatChange& change : records[tick].changes) {
      if (change.verb == SeatChange::Verb::user) {
        lines.push_back(std::to_string(tick) + ' ' + std::to_string(change.seat) + ' ' +
                        change.text);
      }
    }
  }
  return lines;
}

}  // namespace

TEST_CASE("a user takes its seat to another device, and the first cannot take it back") {
  UserRig rig;
  Probe other = rig.enter("id=bob");
  Probe laptop = rig.enter("id=ada team=1");
  rig.run_ticks(GENERATE(0U, 5U));
  Probe phone = rig.enter("id=ada", "");
  CHECK(seat_of(phone) == seat_of(laptop));
  CHECK(laptop.goodbye().code == Farewell::replaced);
  CHECK(rig.reported(HostEvent::Kind::reconnected).at(0).user == "ada");
  if (GENERATE(false, true)) {
    rig.restart();
  }
  CHECK(rig.greet(laptop.reclaim()).goodbye().code == Farewell::seat_lost);
  Probe again = rig.greet(phone.reclaim());
  Probe tablet = rig.enter("id=ada");
  CHECK(seat_of(again) == 1);
  CHECK(seat_of(tablet) == 1);
  rig.run_ticks(2);
  const Arguments users = users_in(rig.finish());
  REQUIRE(users.size() == 2);
  CHECK_THAT(users[1], contains("1 id=ada team=1"));
}

TEST_CASE("the other seats of a user's connection are guests") {
  UserRig rig;
  Probe sofa = rig.enter("id=ada", "m", 2);
  rig.run_ticks(1);
  CHECK(sofa.welcome().seats.size() == 2);
  CHECK(users_in(rig.finish()).size() == 1);
}

TEST_CASE("a user who is still leaving is told to come again, and then holds one place") {
  UserRig rig;
  Probe first = rig.enter("id=ada");
  rig.run_ticks(1);
  rig.order("m", [](hosting::Match& match) { match.kick(0, "out"); });
  CHECK(rig.enter("id=ada").goodbye().code == Farewell::timed_out);
  rig.run_ticks(1);
  Probe second = rig.enter("id=ada");
  rig.run_ticks(1);
  rig.finish();
  REQUIRE(rig.result()["players"].size() == 1);
  CHECK(rig.result()["players"].items()[0]["left"].is_null());
}

TEST_CASE("a user who quits a paused match can come back to it") {
  UserRig rig;
  Probe other = rig.enter("id=bob");
  Probe first = rig.enter("id=ada");
  rig.run_ticks(1);
  rig.order("m", [](hosting::Match& match) {
    match.set_paused(true);
    match.kick(1, "out");
  });
  Probe second = rig.enter("id=ada");
  CHECK(seat_of(second) == 1);
  if (GENERATE(false, true)) {
    rig.restart();
    second = rig.greet(second.reclaim());
    CHECK(seat_of(second) == 1);
  }
  rig.order("m", [](hosting::Match& match) { match.set_paused(false); });
  rig.run_ticks(2);
  CHECK(users_in(rig.finish()).size() == 2);
  CHECK(rig.result()["players"].items()[1]["left"].is_null());
}

TEST_CASE("a result tells who had dropped when the match ended") {
  UserRig rig;
  Probe bob = rig.enter("id=bob");
  Probe ada = rig.enter("id=ada");
  rig.run_ticks(1);
  rig.restart();
  bob = rig.greet(bob.reclaim());
  rig.run_ticks(2);
  rig.finish();
  CHECK(rig.result()["players"].items()[0]["away"].dump() == "false");
  CHECK(rig.result()["players"].items()[1]["away"].dump() == "true");
}

TEST_CASE("a ban keeps a user out of that match, across a crash too") {
  UserRig rig;
  Probe bob = rig.enter("id=bob", "");
  Probe ada = rig.enter("id=ada", "");
  const std::string match = ada.welcome().match;
  rig.run_ticks(1);
  rig.order(match, [](hosting::Match& found) {
    found.ban("ada");
    found.when_written([] {});
  });
  rig.restart();
  CHECK(rig.greet(ada.reclaim()).goodbye().code == Farewell::seat_lost);
  CHECK(rig.enter("id=ada", match).goodbye().code == Farewell::kicked);
  CHECK(rig.enter("id=ada", match, 0).goodbye().code == Farewell::kicked);
  CHECK(rig.enter("id=ada", "").welcome().match != match);
}

TEST_CASE("a match waits for its roster, holds their seats, and has them all join on tick 0") {
  UserRig rig;
  rig.book(R"({"name": "m", "wait": 60, "settings": {"seats": 3}, "users": [
    {"user": "ada", "name": "Ada", "team": 2}, {"user": "bob", "loadout": {"hat": true}}]})");
  CHECK(rig.enter("id=eve", "m", 2).goodbye().code == Farewell::match_full);
  Probe bob = rig.enter("id=bob team=7 loadout=[{name=hat value=no}]", "");
  CHECK(seat_of(bob) == 1);
  CHECK(bob.welcome().paused);
  rig.run_for(40s);
  if (GENERATE(false, true)) {
    rig.restart();
    bob = rig.greet(bob.reclaim());
  }
  if (GENERATE(false, true)) {
    rig.host->drain();
  }
  CHECK(rig.tick() == 0);
  Probe ada = rig.enter("id=ada team=9");
  CHECK(ada.welcome().seats.at(0).name == "Ada");
  rig.run_for(200ms);
  CHECK(rig.tick() > 0);
  CHECK(rig.tick() < 20);
  CHECK_FALSE(bob.got<wire::Pause>().back().paused);
  CHECK(users_in(rig.finish()) ==
        Arguments{"0 0 id=ada team=2", "0 1 id=bob team=7 loadout=[{name=hat value=true}]"});
}

TEST_CASE("when the wait is over a match starts with those who came, or ends if none did") {
  HostConfig config = for_users();
  config.step.enabled = GENERATE(false, true);
  UserRig rig(config);
  rig.book(R"({"name": "m", "wait": 8, "users": ["ada", "bob"]})");
  Probe ada = rig.enter("id=ada");
  const bool stays = GENERATE(false, true);
  if (!stays) {
    ada.send(wire::Leave{0});
  }
  rig.run_for(7900ms);
  CHECK(rig.tick() == 0);
  rig.run_for(200ms);
  if (stays) {
    CHECK(rig.tick() > 0);
    CHECK(rig.enter("id=bob").got<wire::Welcome>().empty() == config.step.enabled);
    rig.finish();
    CHECK(rig.result()["absent"].dump() == R"(["bob"])");
  } else {
    CHECK(rig.result()["reason"].text() == "no player came");
    CHECK(rig.result()["absent"].size() == 2);
    CHECK(rig.disk.files.empty());
  }
}

TEST_CASE("with no wait a match plays at once, and outlasts an early leaver for the rest") {
  UserRig rig;
  rig.book(R"({"name": "m", "users": ["ada", "bob"]})");
  Probe ada = rig.enter("id=ada");
  rig.run_ticks(2);
  ada.send(wire::Leave{0});
  rig.run_for(50s);
  CHECK(rig.reported(HostEvent::Kind::match_ended).empty());
  rig.run_for(20s);
  CHECK(rig.result()["absent"].dump() == R"(["bob"])");
}

TEST_CASE("a leaver is in the result with its score, however the match goes on") {
  UserRig rig;
  Probe ada = rig.enter("id=ada");
  Probe bob = rig.enter("id=bob");
  rig.run_ticks(1);
  ada.frame({key_down(), key_up()});
  rig.run_ticks(2);
  ada.send(wire::Leave{0});
  rig.run_ticks(4);
  const std::string fate = GENERATE("stopped", "resumed", "threw", "crashed");
  if (fate == "resumed") {
    rig.restart();
  } else if (fate == "threw") {
    bob.send(wire::Command{1, "throw"});
    rig.run_for(100ms);
  } else if (fate == "crashed") {
    const auto label = rig.host->listings().at(0)->label;
    rig.crash();
    const Tick ticks = read_unfinished(rig.disk.read(label.id))->point.ticks;
    rig.take_over(crash_report_of(hosting::CrashReport::Stage::playing, label.id, "m", ticks));
  }
  rig.host->stop();
  rig.settle();
  const std::vector<JsonValue> players = rig.result()["players"].items();
  REQUIRE(players.size() == 2);
  CHECK(players[0]["user"].text() == "ada");
  CHECK(players[0]["score"].integer() == 1);
  CHECK(players[0]["left"].integer() > 2);
  CHECK(players[1]["left"].is_null());
  CHECK(rig.result()["result"].is_null() == (fate == "threw" || fate == "crashed"));
  CHECK(JsonValue::parse(rig.reported(HostEvent::Kind::match_ended).at(0).report) == rig.result());
}

TEST_CASE("wherever a crash falls, a finished replay has its result beside it") {
  const std::string ending = GENERATE("finish", "throw");
  bool finished = false;
  for (Instant wait = 0ms; !finished; wait += 1ms) {
    UserRig rig;
    Probe ada = rig.enter("id=ada");
    rig.run_ticks(1);
    rig.disk.latency = 2ms;
    rig.disk.spacing = 2ms;
    ada.send(wire::Command{0, ending});
    rig.run_for(wait);
    rig.crash();
    finished = !read_unfinished(Source::memory(rig.disk.only_file()));
    REQUIRE((!finished || rig.disk.match_files.contains(hosting::MatchFile::result)));
  }
}

TEST_CASE("a request makes one match, before and after a crash, and after that match has ended") {
  UserRig rig;
  const std::string body = R"({"name": "m", "ticks": 30, "metadata": {"ticket": "1"}})";
  REQUIRE_FALSE(rig.book(body));
  const std::string id = rig.host->listings().at(0)->label.id;
  for (const Instant time : {0s, 1s}) {
    rig.run_for(time);
    CHECK(rig.book(body).value().id == id);
    rig.restart();
    CHECK(rig.book(body).value().id == id);
  }
  CHECK(rig.result()["metadata"].dump() == R"({"ticket":"1"})");
  CHECK_FALSE(rig.book(R"({"name": "m", "metadata": {"ticket": "2"}})"));

  hosting::ServedRequests served(10s);
  served.add({{"key", "content"}, "m", id, 100});
  CHECK(served.find("key", 110) != nullptr);
  CHECK(served.find("key", 111) == nullptr);
}

}  // namespace reprise::test
