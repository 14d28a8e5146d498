#include <cmath>
#include <csignal>

#include "helpers.hpp"

namespace reprise::test {
namespace {

Arguments bot_at(const Serve& server, const Arguments& more) {
  return Arguments{"bot", "--connect", server.listen(), "--json"} + more;
}

JsonValue python_client_at(const Serve& server, const Arguments& more) {
  // Debian's flatbuffers package is not seen by a Python from elsewhere.
  const bool on_path = run_program({{"python3", "-c", "import flatbuffers"}}).exit_code == 0;
  const Arguments client{on_path ? "python3" : "/usr/bin/python3", "-B",
                         source_path("scripts/bots/client.py"), "--connect", server.listen()};
  return run_program({client + more}).expect(0).json();
}

TEST_CASE("the demo hosts a fight over TCP, records it and verifies it") {
  const TempFolder folder;
  ProcessOptions demo = reprise_with({"demo", "--seconds", "4", "--set", "boxes=0"});
  demo.environment = {"TMPDIR=" + folder.path()};
  const std::string output = run_program(demo).expect(0).output;

  const std::string replay = folder.files(".rpl").at(0);
  CHECK_THAT(output, contains("chase-1") && contains("wander-3") && contains("Score") &&
                         contains("every tick's hash is equal") && contains("view " + replay));
  CHECK(verified(replay)["ticks"].integer() == 240);
  CHECK(occurrences(inputs_of(replay), " join ") == 6);
  CHECK_THAT(run_reprise({"export", replay, "--what", "events"}).output, contains(R"("shot")"));
}

TEST_CASE("the demo works for a user's own game", "[threads]") {
  const TempFolder folder;
  const JsonValue demo =
      run_auction({"demo", "--seconds", "1", "--record", folder.path(), "--json"}).expect(0).json();
  CHECK(demo["game"].text() == "auction");
  CHECK(demo["joined"].integer() == 2);
  CHECK(demo["status"].text() == "ok");
  CHECK(demo["ticks"].integer() == 30);
}

TEST_CASE("what one process serves to eight bots in another verifies in a third") {
  const TempFolder folder;
  Serve server(
      {"--record", folder.path(), "--matches", "1", "--ticks", "180", "--set", "warmup=0"});
  const JsonValue report = run_reprise(bot_at(server, {"--count", "8"})).expect(0).json();
  server.finish().expect(0);

  CHECK(report["joined"].integer() == 8);
  CHECK(report["matches"].integer() == 1);
  CHECK(report["reconnects"].integer() == 0);
  CHECK(report["frames_sent"].integer() > report["snapshots"].integer());
  CHECK(report["bytes_up"].integer() > report["frames_sent"].integer());
  CHECK(report["bytes_down"].integer() > report["snapshots"].integer());
  CHECK(report["input_delay_ms"]["p50"].number() > 0);
  CHECK(report["result"]["standings"].size() == 8);

  const std::string replay = folder.files(".rpl").at(0);
  CHECK_THAT(inputs_of(replay), contains(" 7 look "));
  CHECK(verified(replay)["ticks"].integer() == 180);
}

TEST_CASE("a step-mode match over the network has the hashes of the same run") {
  const Arguments transport = GENERATE(Arguments{}, Arguments{"--udp"}, Arguments{"--delay", "6"});
  const std::string interval = GENERATE("1", "4");
  CAPTURE(transport, interval);
  const TempFolder folder;
  const Arguments match{"--seed", "5",        "--ticks",        "80",
                        "--set",  "warmup=0", "--decide-every", interval};
  Serve server(match + Arguments{"--step", "--players", "3", "--deadline", "60", "--matches", "1",
                                 "--record", folder.path()});
  // They arrive out of seat order.
  const Arguments each = transport + Arguments{"--seed", "5", "--deadline", "60", "--seat"};
  Background third(reprise_with(bot_at(server, each + Arguments{"2", "--brain", python_brain()})));
  Background second(reprise_with(bot_at(server, each + Arguments{"1", "--brain", "wander"})));
  run_reprise(bot_at(server, each + Arguments{"0", "--brain", "chase"})).expect(0);
  second.finish().expect(0);
  third.finish().expect(0);
  server.finish().expect(0);

  const JsonValue local =
      run_reprise(Arguments{"run", "--brain", "chase", "--brain", "wander", "--brain",
                            python_brain(), "--deadline", "60", "--json"} +
                  match)
          .expect(0)
          .json();
  CHECK(verified(folder.files(".rpl").at(0))["hash"] == local["hash"]);
}

TEST_CASE("a network bot that exits or hangs forfeits, and the other gets the result") {
  struct Case {
    std::string misdeed;
    Arguments server;
    std::string own_deadline;
  };
  const Case tried =
      GENERATE(Case{"exit 3", {}, "60"}, Case{"sleep 600", {}, "1"},
               Case{"exit 3", {"--step", "--players", "2", "--deadline", "60"}, "60"},
               Case{"sleep 600", {"--step", "--players", "2", "--deadline", "2"}, "60"});
  CAPTURE(tried.misdeed, tried.server);
  const TempFolder folder;
  Serve server(tried.server + Arguments{"--record", folder.path(), "--set", "time_limit=0", "--set",
                                        "score_limit=0"});
  Background other(reprise_with(bot_at(server, {"--seat", "1"})));
  if (tried.server.empty()) {
    server.await_event("joined");
  }
  const std::string culprit = brain_that(tried.misdeed);
  const Outcome outcome = run_reprise(
      bot_at(server, {"--seat", "0", "--brain", culprit, "--deadline", tried.own_deadline}));
  CHECK(outcome.exit_code == 4);
  CHECK_THAT(outcome.errors, contains("forfeits") && contains("| last words"));

  server.await_event("forfeited");
  if (tried.server.empty()) {  // lets the forfeit's tick be played
    run_reprise(bot_at(server, {"--brain", "script:" + folder.write("visit.txt", "30 0 leave")}));
  }
  server.stop().expect(0);
  CHECK(standing_at(other.finish().json()["result"], 0)["forfeited"].boolean());
  const std::string replay = folder.files(".rpl").at(0);
  verified(replay);
  CHECK_THAT(inputs_of(replay), contains(" 0 forfeit "));
}

TEST_CASE("a script brain on a server keeps the gaps between its lines") {
  const TempFolder folder;
  const std::string script =
      folder.write("moves.txt", "5 0 down KeyW\n15 0 up KeyW\n15 0 command hi\n20 0 leave\n");
  Serve server({"--step", "--players", "1", "--matches", "1", "--record", folder.path()});
  run_reprise(bot_at(server, {"--brain", "script:" + script})).expect(0);
  server.finish().expect(0);
  CHECK_THAT(inputs_of(folder.files(".rpl").at(0)),
             contains("5 0 down KeyW\n15 0 command hi\n15 0 up KeyW\n20 0 leave\n"));
}

TEST_CASE("a bot that cannot join says why in one line") {
  const TempFolder folder;
  const auto refusal = [](const Arguments& arguments) {
    const Outcome outcome = run_reprise(arguments).expect(4);
    CHECK(occurrences(outcome.errors, "\n") == 1);
    return outcome.errors;
  };
  SECTION("nobody listens") {
    Serve server;
    const Arguments bots = bot_at(server, {"--count", "50"});
    server.stop();
    CHECK_THAT(refusal(bots), contains(server.listen()));
  }
  SECTION("the match is full") {
    const Serve server({"--set", "seats=2"});
    CHECK_THAT(refusal(bot_at(server, {"--count", "5", "--match", "duel", "--seconds", "3"})),
               contains("full"));
  }
  SECTION("the token is wrong") {
    const Serve server({"--secret-file", folder.write("secret", std::string(64, 'a'))});
    CHECK_THAT(refusal(bot_at(server, {"--count", "50", "--token", "guess"})), contains("token"));
  }
}

TEST_CASE("one process loads a server with many matches, and reports at Ctrl-C", "[slow]") {
  constexpr int count = 96;
  Serve server;
  Background bots(reprise_with({"bot", "--connect", server.listen(), "--count", "96"}));
  for (int joined = 0; joined < count; ++joined) {
    server.await_event("joined");
  }
  run_reprise(bot_at(server, {"--seconds", "1.5"})).expect(0);  // lets them play a while
  bots.signal(SIGINT);
  CHECK_THAT(bots.finish().expect(0).output,
             contains("96 bots in 12 matches") && contains("late") && contains("/s for each bot") &&
                 contains("round trip   p50") && contains("input delay  p50"));
}

TEST_CASE("a simulated bad link shows in the report") {
  const Serve server;
  const JsonValue report =
      run_reprise(bot_at(server, {"--udp", "--delay", "80", "--jitter", "10", "--loss", "5",
                                  "--count", "2", "--seconds", "3"}))
          .expect(0)
          .json();
  CHECK(report["round_trip_ms"]["p50"].number() >= 79);
  CHECK(report["input_delay_ms"]["p50"].number() >= 79);
}

TEST_CASE("the Python client plays a match, and decodes what the replay holds") {
  const Arguments mode = GENERATE(Arguments{}, Arguments{"--step", "--players", "1"});
  CAPTURE(mode);
  const TempFolder folder;
  Serve server(mode + Arguments{"--record", folder.path(), "--matches", "1", "--ticks", "120",
                                "--bots", "3", "--set", "warmup=0", "--set", "damage=100", "--seed",
                                "3"});
  const JsonValue seen =
      python_client_at(server, {"--command", "one", "--command", "two", "--say", "olá"});
  server.finish().expect(0);

  const std::string replay = folder.files(".rpl").at(0);
  verified(replay);
  CHECK_THAT(inputs_of(replay), contains(" 0 down KeyW") && contains(" 0 aim "));
  const JsonValue truth =
      run_reprise({"state", replay, "--tick", seen["tick"].dump(), "--json"}).json()["players"];
  REQUIRE(seen["players"].size() == 4);
  for (std::size_t index = 0; index < 4; ++index) {
    const JsonValue player = seen["players"][index];
    CHECK(player["name"] == truth[index]["name"]);
    CHECK(player["score"] == truth[index]["score"]);
    REQUIRE(player["position"].is_null() == truth[index]["position"].is_null());
    for (std::size_t axis = 0; axis < 3 && !player["position"].is_null(); ++axis) {
      CHECK(std::abs(player["position"][axis].number() - truth[index]["position"][axis].number()) <
            1.0 / 256);
    }
  }

  CHECK_THAT(inputs_of(replay), contains(" 0 command one\n") && contains(" 0 command two\n"));
  CHECK(seen["receipted"].integer() == 2);
  CHECK(seen["chat"] == JsonValue::parse(R"([{"name": "python", "text": "olá"}])"));

  const auto named = [](std::string_view name, std::vector<JsonValue> events) {
    std::erase_if(events, [&](const JsonValue& event) { return event["event"].text() != name; });
    return events;
  };
  const auto emitted = run_reprise({"export", replay, "--what", "events"}).json_lines();
  const auto kills = named("kill", seen["events"].items());
  CHECK(kills == named("kill", emitted));
  CHECK((mode.empty() || !kills.empty()));  // only in step mode is the fight the same each time
  const auto shots = named("shot", seen["events"].items());
  REQUIRE_FALSE(shots.empty());
  for (const JsonValue& shot : shots) {
    CHECK(std::ranges::any_of(named("shot", emitted), [&](const JsonValue& fired) {
      const JsonValue got = shot["fields"];
      return fired["tick"] == shot["tick"] && fired["fields"]["shooter"] == got["shooter"] &&
             std::abs(fired["fields"]["to"][2].number() - got["to.z"].number()) < 0.001;
    }));
  }
}

TEST_CASE("the Python client sends a typed command, and gets its receipt") {
  const TempFolder folder;
  Serve server(
      {"--step", "--players", "1", "--matches", "1", "--ticks", "30", "--record", folder.path()},
      {}, AUCTION_BINARY);
  CHECK(python_client_at(server, {"--send", "Offer lots=[1,2]"})["receipted"].integer() == 1);
  server.finish().expect(0);
  CHECK_THAT(run_auction({"export", folder.files(".rpl").at(0), "--what", "inputs"}).output,
             contains(" 0 send Offer lots=[1,2]"));
}

}  // namespace
}  // namespace reprise::test
