#include <set>

#include "workbench.hpp"

namespace reprise::test {
namespace {

constexpr std::string_view calm_script = "0 0 join Ada\n5 0 down KeyC\n30 - end";

/// Under "richer": one replay that is in order, two that diverge, one cut and one damaged.
void fill_with_replays(const Workbench& bench) {
  const Bytes leap = record(purse_game(), leap_script);
  bench.save("all/calm.rpl", record(purse_game(), calm_script));
  bench.save("all/leap.rpl", leap);
  bench.save("all/deep/<a & \"b\">.RPL", record(purse_game(), leap_script, {.trace = true}));
  Bytes calm = record(purse_game(), calm_script);
  calm.pop_back();
  bench.save("all/cut.rpl", calm);
  bench.write("all/notes.rpl", "not a replay at all");
  bench.write("all/notes.txt", "ignored");
}

}  // namespace

TEST_CASE("verify reports every file of a folder, groups failures and lists changed results") {
  const Workbench bench;
  fill_with_replays(bench);
  const JsonValue report =
      bench.purse("richer", {"verify", "all", "all/calm.rpl", "--json", "--jobs", "3"})
          .expect(1)
          .json();
  REQUIRE(report["files"].size() == 5);
  CHECK(entry_for(report, "all/calm.rpl")["status"].text() == "ok");
  CHECK(entry_for(report, "all/cut.rpl")["status"].text() == "incomplete");
  CHECK(entry_for(report, "all/cut.rpl")["ticks"].integer() == 31);
  CHECK(entry_for(report, "all/notes.rpl")["status"].text() == "damaged");

  const JsonValue leap = entry_for(report, "all/leap.rpl");
  CHECK(leap["tick"].integer() == 50);
  CHECK(leap["fields_from"].text() == "keyframe");
  CHECK(leap["fields"][1]["component"].text() == "Purse");
  CHECK(leap["fields"][1]["expected"].integer() == 4);
  CHECK_FALSE(leap["winner_changed"].boolean());
  CHECK(report["groups"][0]["field"].text() == "PlayerState.score");
  CHECK(report["groups"][0]["paths"].size() == 2);
  CHECK(report["changed_results"].size() == 2);
  CHECK(report["totals"].dump() == R"({"ok":1,"diverged":2,"crashed":0,"incomplete":1,)"
                                   R"("damaged":1,"incompatible":0,"failed":0})");

  CHECK(bench.purse("richer", {"verify", "all", "--json", "--jobs", "1"}).json() == report);
  CHECK(bench.purse("richer", {"verify", "all", "--json", "--in-process"}).json() == report);
  CHECK_THAT(bench.purse("richer", {"verify", "all"}).output,
             contains("Fields at tick 599, the next keyframe") &&
                 contains("Fields at tick 50, from the trace") && contains("50 0 down KeyC") &&
                 contains("Ada scored 4, now 5") && contains("2 diverged"));
}

TEST_CASE("verify exits by the worst that it finds") {
  const Workbench bench;
  fill_with_replays(bench);
  bench.purse("original", {"verify", "all/leap.rpl"}).expect(0);
  bench.purse("original", {"verify", "all"}).expect(3);
  bench.purse("original", {"verify", "all/cut.rpl"}).expect(3);
  bench.purse("original", {"verify", "all/cut.rpl", "--allow-incomplete"}).expect(0);
  bench.purse("original", {"verify", bench.write("empty.rpl", ""), "--allow-incomplete"}).expect(3);
  bench.purse("original", {"verify", "nowhere.rpl"}).expect(2);
  bench.write("none/readme.txt", "");
  bench.purse("original", {"verify", "none"}).expect(2);
  CHECK_THAT(bench.reprise({"verify", "all/leap.rpl"}).expect(3).output, contains("'purse'"));
}

TEST_CASE("verify says when the winner is another") {
  const Workbench bench;
  bench.save("won.rpl", record(purse_game(), leap_script, {}, {.settings = {{"goal", "2"}}}));
  CHECK_THAT(bench.purse("second-wins", {"verify", "won.rpl"}).expect(1).output,
             contains("the winner was Ada, now Bob"));
}

TEST_CASE("a timer that differs is named for its event") {
  const Workbench bench;
  bench.reprise({"run", "--bots", "1", "--ticks", "200", "--trace", "--out", "a.rpl"}).expect(0);
  CHECK_THAT(bench.reprise({"verify", "a.rpl", "--set", "time_limit=60"}).expect(1).output,
             contains("(time:up)"));
}

TEST_CASE("verify --against gets the fields of the very tick from the old build") {
  const Workbench bench;
  bench.save("leap.rpl", record(purse_game(), leap_script));
  const auto against = [&](const std::string& old) {
    return bench.purse("richer", {"verify", "leap.rpl", "--against", old, "--json"});
  };
  const JsonValue file = against(bench.build_of("reordered")).expect(1).json()["files"][0];
  CHECK(file["fields_from"].text() == "against");
  CHECK(file["fields_tick"].integer() == 50);
  CHECK(file["fields"][1]["field"].text() == "coins");

  const JsonValue wrong = against(bench.build_of("rebound")).expect(1).json()["files"][0];
  CHECK(wrong["fields_from"].text() == "keyframe");
  CHECK_THAT(wrong["message"].text(), contains("the other build was of no help"));
  against("./no-such-build").expect(2);
}

TEST_CASE("verify --set shows what a setting would change, in the games that have it") {
  const Workbench bench;
  const std::string script = bench.write("walk.txt", "0 0 join Ada\n200 0 down KeyW\n260 - end");
  bench.reprise({"run", "--script", script, "--out", "arena.rpl"}).expect(0);
  bench.reprise({"run", "--game", "paddles", "--ticks", "20", "--out", "paddles.rpl"}).expect(0);
  const JsonValue report =
      bench.reprise({"verify", ".", "--set", "walk_speed=5", "--json"}).expect(1).json();
  CHECK(entry_for(report, "./arena.rpl")["status"].text() == "diverged");
  CHECK(entry_for(report, "./paddles.rpl")["status"].text() == "ok");
  CHECK_THAT(bench.reprise({"verify", ".", "--set", "walk_sped=5"}).expect(2).errors,
             contains("did you mean 'walk_speed'"));
  bench.reprise({"verify", ".", "--set", "walk_speed=fast"}).expect(2);
}

TEST_CASE("a change of setting that leaves no mark on a keyframe is still explained") {
  const std::string duel = source_path("tests/golden/replays/arena-duel.rpl");
  const JsonValue file =
      run_reprise({"verify", duel, "--set", "damage=26", "--json"}).expect(1).json()["files"][0];
  CHECK(file["fields_from"].text() == "rerun");
  CHECK(file["fields_tick"] == file["tick"]);
  CHECK(file["fields"][0]["actual"].integer() == 74);
}

TEST_CASE("shards cover every file once, counted from 0 or from 1") {
  const Workbench bench;
  fill_with_replays(bench);
  const int first = GENERATE(0, 1);
  std::multiset<std::string> seen;
  for (int shard = first; shard < first + 3; ++shard) {
    const Outcome outcome = bench.purse(
        "original", {"verify", "all", "--json", "--shard", std::to_string(shard) + "/3"});
    for (const JsonValue& file : outcome.json()["files"].items()) {
      seen.insert(file["path"].text());
    }
  }
  CHECK(seen.size() == 5);
  CHECK(std::set(seen.begin(), seen.end()).size() == 5);
  for (const char* wrong : {"4/3", "0/0", "1", "1/", "a/b", "1/2/3"}) {
    bench.purse("original", {"verify", "all", "--shard", wrong}).expect(2);
  }
}

TEST_CASE("the JUnit report has a case for each file, and keeps names as text") {
  const Workbench bench;
  fill_with_replays(bench);
  bench.purse("richer", {"verify", "all", "--junit", "report.xml"}).expect(1);
  CHECK_THAT(bench.read("report.xml"), contains(R"(tests="5" failures="2" errors="2")") &&
                                           contains("&lt;a &amp; &quot;b&quot;&gt;.RPL") &&
                                           contains("Purse.coins"));
  bench.purse("richer", {"verify", "all", "--junit", "all/calm.rpl"}).expect(2);
  bench.purse("original", {"verify", "all/calm.rpl"}).expect(0);
}

TEST_CASE("a game that throws, crashes or hangs is reported with its tick, and the rest go on") {
  const auto [variant, message] = GENERATE(table<std::string, std::string>(
      {{"throws", "the purse is cursed"}, {"aborts", "crashed: Killed"}, {"hangs", "hung for"}}));
  const std::string command = GENERATE("verify", "check");
  const Workbench bench;
  bench.save("a.rpl", record(purse_game(), leap_script));
  bench.save("b.rpl", record(purse_game(), calm_script));
  const JsonValue report = bench
                               .purse(variant, {command, ".", "--json", "--jobs", "1", "--timeout",
                                                variant == "hangs" ? "2" : "100"})
                               .expect(1)
                               .json();
  const JsonValue failed = entry_for(report, "./a.rpl");
  CHECK(failed["status"].text() == "crashed");
  CHECK(failed["tick"].integer() == 70);
  CHECK(failed["inputs"].items().back().text() == "70 1 down KeyX");
  CHECK_THAT(failed["message"].text(), contains(message));
  CHECK(entry_for(report, "./b.rpl")["status"].text() == "ok");
}

TEST_CASE("check finds hidden state with random input, in one process or across two") {
  const Workbench bench;
  const auto check = [&](const std::string& variant, int exit_code) {
    return bench.purse(variant, {"check", "--ticks", "600", "--json"})
        .expect(exit_code)
        .json()["files"][0];
  };
  CHECK(check("original", 0)["ticks"].integer() == 600);

  const JsonValue counter = check("static-counter", 1);
  CHECK_THAT(counter["message"].text(), contains("playing the tick again"));
  CHECK(counter["fields"][1]["field"].text() == "coins");

  const JsonValue process = check("process-id", 1);
  CHECK_THAT(process["message"].text(), contains("a fresh process"));
  CHECK(process["tick"].integer() == 0);
  CHECK(process["fields"][0]["field"].text() == "coins");
}

TEST_CASE("check finds a static that is filled once, which would break a seek") {
  const Workbench bench;
  bench.write("moves.txt",
              "0 0 join Ada\n5 0 down KeyC\n6 0 up KeyC\n700 0 down KeyC\n799 - end\n");
  bench.purse("static-once", {"run", "--script", "moves.txt", "--out", "a.rpl"}).expect(0);
  bench.purse("static-once", {"verify", "a.rpl"}).expect(0);
  const JsonValue file =
      bench.purse("static-once", {"check", "a.rpl", "--json"}).expect(1).json()["files"][0];
  CHECK_THAT(file["message"].text(), contains("starts at the keyframe before tick 600"));
  CHECK(file["tick"].integer() == 700);
  CHECK(file["fields"][1]["field"].text() == "coins");
  bench.purse("original", {"check", "a.rpl"}).expect(0);
}

TEST_CASE("verify from a keyframe says what it left out, and does not pass with nothing") {
  const Workbench bench;
  bench.reprise({"run", "--bots", "2", "--ticks", "700", "--out", "a.rpl"}).expect(0);
  CHECK_THAT(bench.reprise({"verify", "a.rpl", "--from", "650"}).expect(0).output,
             contains("Ticks not compared: 600 (0 to 599)"));
  CHECK_THAT(bench.reprise({"verify", "a.rpl", "--from", "9000"}).expect(3).output,
             contains("no ticks to compare"));
}

TEST_CASE("under another setting, the fields are those of the very tick") {
  const Workbench bench;
  bench.reprise({"run", "--bots", "4", "--ticks", "1300", "--out", "a.rpl"}).expect(0);
  const JsonValue file = bench.reprise({"verify", "a.rpl", "--set", "damage=30", "--json"})
                             .expect(1)
                             .json()["files"][0];
  CHECK(file["fields_from"].text() == "rerun");
  CHECK(file["fields_tick"] == file["tick"]);
}

TEST_CASE("the bundled games keep no hidden state") {
  run_reprise({"check", "--bots", "4", "--ticks", "900", "--set", "warmup=0", "--set", "rounds=2",
               "--set", "time_limit=8"})
      .expect(0);
  run_reprise({"check", "--game", "paddles", "--ticks", "900"}).expect(0);
}

}  // namespace reprise::test
