#include <csignal>
#include <set>

#include "helpers.hpp"

namespace reprise::test {
namespace {

TEST_CASE("a run repeats for one seed, and its replay verifies without the brains") {
  const TempFolder folder;
  const Arguments match{"run",    "--brain", "wander",  "--brain", "chase",
                        "--bots", "2",       "--ticks", "900",     "--json"};
  const JsonValue first =
      run_reprise(match + Arguments{"--out", folder / "a.rpl"}).expect(0).json();

  CHECK(first["ticks"].integer() == 900);
  CHECK(verified(folder / "a.rpl")["hash"] == first["hash"]);
  CHECK(run_reprise(match).json()["hash"] == first["hash"]);
  CHECK_FALSE(run_reprise(match + Arguments{"--seed", "1"}).json()["hash"] == first["hash"]);

  const std::string script = folder.write("a.txt", inputs_of(folder / "a.rpl"));
  CHECK(run_reprise({"run", "--script", script, "--bots", "2", "--json"}).json()["hash"] ==
        first["hash"]);
}

TEST_CASE("--profile gives the phases and systems of a run and of its rerun, and the same hash") {
  const TempFolder folder;
  const Arguments match{"run", "--bots", "4", "--ticks", "600", "--out", folder / "a.rpl"};
  const JsonValue plain = run_reprise(match + Arguments{"--json"}).json();
  const JsonValue ran = run_reprise(match + Arguments{"--json", "--profile"}).json();
  CHECK_FALSE(plain.has("profile"));
  CHECK(ran["hash"] == plain["hash"]);
  const JsonValue reran = run_reprise({"verify", folder / "a.rpl", "--json", "--profile"}).json();
  for (const JsonValue* report : {&ran, &reran}) {
    std::set<std::string> names;
    for (const JsonValue& entry : (*report)["profile"].items()) {
      CHECK(entry["seconds"].number() > 0);
      names.emplace(entry[entry.has("phase") ? "phase" : "system"].text());
    }
    CHECK(names.contains("movement"));
    CHECK(names.contains("weapons"));
    CHECK(names.contains(report == &ran ? "recording" : "reading"));
  }
  CHECK_THAT(run_reprise(match + Arguments{"--profile"}).output, contains("arena system weapons"));
}

TEST_CASE("a match ends with its script, unless --ticks says otherwise") {
  const TempFolder folder;
  const std::string script = folder.write("walk.txt", "0 0 join Ada\n40 0 down KeyW\n");
  const auto ticks = [](const Arguments& more) {
    return run_reprise(Arguments{"run", "--json"} + more).expect(0).json()["ticks"].integer();
  };
  CHECK(ticks({"--script", script}) == 41);
  CHECK(ticks({"--script", script, "--brain", "wander"}) == 41);
  CHECK(ticks({"--brain", "script:" + script}) == 41);
  CHECK(ticks({"--script", script, "--ticks", "10"}) == 10);
  CHECK(ticks({"--script", script, "--ticks", "100"}) == 100);
  CHECK(ticks({"--brain", "idle", "--set", "warmup=0", "--set", "time_limit=1"}) < 63);
}

TEST_CASE("brains take the seats that the script leaves free") {
  const TempFolder folder;
  const std::string script = folder.write("late.txt", "5 1 join Ada\n");
  const JsonValue result =
      run_reprise({"run", "--script", script, "--brain", "idle", "--brain", "idle", "--json"})
          .expect(0)
          .json()["result"];
  CHECK(standing_at(result, 0)["name"].text() == "idle-1");
  CHECK(standing_at(result, 1)["name"].text() == "Ada");
  CHECK(standing_at(result, 2)["name"].text() == "idle-2");
}

TEST_CASE("a script brain plays seat 0's lines at its own seat") {
  const TempFolder folder;
  const std::string script = folder.write(
      "moves.txt", "0 1 join Other\n10 0 down KeyW\n11 1 down KeyS\n20 0 up KeyW\n25 0 leave\n");
  run_reprise({"run", "--brain", "idle", "--brain", "script:" + script, "--ticks", "30", "--out",
               folder / "a.rpl"})
      .expect(0);
  CHECK_THAT(inputs_of(folder / "a.rpl"),
             contains("0 1 join moves\n10 1 down KeyW\n20 1 up KeyW\n25 1 leave\n"));
}

TEST_CASE("run does not overwrite what it reads") {
  const TempFolder folder;
  const std::string script = folder.write("moves.txt", "0 0 join Ada\n");
  run_reprise({"run", "--script", script, "--out", script}).expect(2);
  run_reprise({"run", "--brain", "script:" + script, "--out", script}).expect(2);
  CHECK(contents_of(script) == "0 0 join Ada\n");
}

TEST_CASE("a full disk costs the recording and not the result") {
  const Outcome outcome =
      run_reprise({"run", "--bots", "2", "--ticks", "60", "--out", "/dev/full", "--json"});
  CHECK(outcome.exit_code == 4);
  CHECK(outcome.json()["ticks"].integer() == 60);
  CHECK_THAT(outcome.errors, contains("No space"));
}

TEST_CASE("Ctrl-C leaves a complete replay") {
  const TempFolder folder;
  Background run(
      reprise_with({"run", "--show-stderr", "--out", folder / "a.rpl", "--deadline", "600",
                    "--brain", shell_brain("[ $n = 5 ] && echo thinking >&2 || " + answering())}));
  run.await_error("thinking");
  run.signal(SIGINT);
  run.finish().expect(130);
  CHECK(verified(folder / "a.rpl")["ticks"].integer() == 5);
}

TEST_CASE("a game's own brain plays by its argument, as often as it is asked") {
  const Arguments match{"run", "--brain", "eager:3", "--brain", "eager:2", "--json"};
  const JsonValue every_tick = run_auction(match).expect(0).json();
  CHECK(every_tick["ticks"].integer() == 41);
  CHECK(standing_at(every_tick["result"], 0)["score"].integer() == 13);
  CHECK(standing_at(every_tick["result"], 1)["won"].boolean());

  // Asked for ticks 1, 3, 5 and so on.
  const JsonValue odd_ticks = run_auction(match + Arguments{"--decide-every", "2"}).json();
  CHECK(standing_at(odd_ticks["result"], 0)["won"].boolean());
  CHECK(standing_at(odd_ticks["result"], 1)["score"].integer() == 0);
}

TEST_CASE("a brain sees only what its seat is sent, and forfeits if it throws") {
  const JsonValue match =
      run_auction({"run", "--brain", "eager", "--brain", "snoop", "--json"}).expect(4).json();
  CHECK(match["forfeits"][0]["reason"].text() == "saw 0/0 70/0");
  CHECK(standing_at(match["result"], 0)["won"].boolean());
  CHECK(standing_at(match["result"], 1)["forfeited"].boolean());
}

TEST_CASE("a brain that makes up an event forfeits") {
  CHECK_THAT(run_auction({"run", "--brain", "forger"}).expect(4).errors, contains("out of range"));
}

TEST_CASE("wander plays any game, and chase says when it cannot") {
  const JsonValue match = run_auction({"run", "--brain", "wander", "--json"}).expect(0).json();
  CHECK(standing_at(match["result"], 0)["won"].boolean());
  CHECK_THAT(run_auction({"run", "--brain", "chase"}).expect(2).errors,
             contains("cannot play 'auction'"));
}

TEST_CASE("wander works keys and mouse about as fast as a person") {
  const TempFolder folder;
  run_reprise({"run", "--brain", "wander", "--ticks", "3600", "--out", folder / "a.rpl"}).expect(0);
  const std::string minute = inputs_of(folder / "a.rpl");
  const std::size_t key_changes = occurrences(minute, " down ") + occurrences(minute, " up ");
  CHECK((key_changes > 120 && key_changes < 300));
  const std::size_t looks = occurrences(minute, " look ");
  CHECK((looks > 1800 && looks < 2500));
}

}  // namespace
}  // namespace reprise::test
