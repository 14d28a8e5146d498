#include "workbench.hpp"

namespace reprise::test {

TEST_CASE("bless shows what changed, and then the replay verifies with the same input") {
  const Workbench bench;
  const Bytes original = record(purse_game(), leap_script, {.metadata = {{"match", "final"}}});
  const std::string path = bench.save("store/leap.rpl", original);
  std::filesystem::permissions(path, std::filesystem::perms::owner_read);
  std::filesystem::create_symlink(path, bench / "leap.rpl");
  const std::string inputs = bench.purse("original", {"export", "leap.rpl"}).expect(0).output;

  CHECK_THAT(bench.purse("original", {"bless", "leap.rpl"}).expect(0).output,
             contains("unchanged"));
  CHECK_FALSE(
      bench.purse("original", {"bless", "leap.rpl", "--json"}).json()["files"][0].has("blessed"));
  const Arguments dry_run{"bless", "leap.rpl", "--dry-run", "--json"};
  CHECK(bench.purse("richer", dry_run).expect(0).json()["files"][0]["blessed"].boolean());
  CHECK((bench.read("leap.rpl") == text_of(original)));

  CHECK_THAT(bench.purse("richer", {"bless", "leap.rpl"}).expect(0).output,
             contains("blessed") && contains("at tick 50") && contains("Ada scored 4, now 5"));
  bench.purse("richer", {"verify", path}).expect(0);
  bench.purse("original", {"verify", path}).expect(1);
  CHECK(bench.purse("original", {"export", "leap.rpl"}).output == inputs);
  CHECK(bench.reprise({"info", path, "--json"}).json()["metadata"]["match"].text() == "final");
  CHECK(std::filesystem::status(path).permissions() == std::filesystem::perms::owner_read);
  CHECK(bench.files().size() == 2);
}

TEST_CASE("bless carries a replay across a rules version and a removed field") {
  const auto [variant, change] = GENERATE(table<std::string, std::string>(
      {{"only-version-2", "the rules version was 1, now 2"}, {"removed-field", "declared state"}}));
  const Workbench bench;
  bench.save("leap.rpl", record(purse_game(), leap_script));
  bench.purse(variant, {"verify", "leap.rpl"}).expect(variant == "removed-field" ? 0 : 3);
  CHECK_THAT(bench.purse(variant, {"bless", "."}).expect(0).output, contains(change));
  bench.purse(variant, {"verify", "leap.rpl"}).expect(0);
}

TEST_CASE("bless leaves a file as it was when it cannot record all of it") {
  const Workbench bench;
  Bytes replay = record(purse_game(), leap_script);
  bench.save("leap.rpl", replay);
  bench.purse("throws", {"bless", "."}).expect(1);
  bench.purse("aborts", {"bless", "."}).expect(1);
  const std::string full_disk = "ulimit -f 1; " + bench.build_of("richer") + " bless . --json";
  const JsonValue report =
      run_program({shell_command(full_disk), {}, bench.path()}).expect(4).json();
  CHECK(report["files"][0]["status"].text() == "failed");
  CHECK((bench.read("leap.rpl") == text_of(replay)));
  CHECK(bench.files().size() == 2);

  replay[replay.size() - 200] ^= std::byte{1};
  bench.save("leap.rpl", replay);
  bench.purse("richer", {"bless", "."}).expect(3);
  CHECK((bench.read("leap.rpl") == text_of(replay)));
}

TEST_CASE("a fork keeps the past, plays another future, and diff finds where they part") {
  const std::string build = GENERATE("original", "added-field");
  const int tick = GENERATE(0, 599, 620);
  const Workbench bench;
  bench.save("leap.rpl", record(purse_game(), leap_script));
  const std::string past = std::to_string(tick);
  bench.write("other.txt", std::string(leap_script) + "640 0 down KeyC\n");
  const JsonValue played = bench
                               .purse(build, {"fork", "leap.rpl", "--tick", past, "--script",
                                              "other.txt", "--out", "fork.rpl", "--json"})
                               .expect(0)
                               .json();
  CHECK(played["ticks"].integer() == 700);
  CHECK(played["hash"] ==
        bench.purse(build, {"run", "--script", "other.txt", "--json"}).json()["hash"]);
  bench.purse(build, {"verify", "fork.rpl"}).expect(0);

  const JsonValue diff =
      bench.purse(build, {"diff", "leap.rpl", "fork.rpl", "--json"}).expect(1).json();
  CHECK(diff["input"]["tick"].integer() == 640);
  CHECK(diff["input"]["b"][0].text() == "640 0 down KeyC");
  CHECK(diff["state"]["fields_tick"].integer() == 640);
  CHECK(diff["result_changed"].boolean());
}

TEST_CASE("a brain takes over in a fork") {
  const Workbench bench;
  bench.reprise({"run", "--brain", "idle", "--ticks", "300", "--out", "a.rpl"}).expect(0);
  bench
      .reprise({"fork", "a.rpl", "--tick", "200", "--brain", "wander", "--ticks", "400", "--out",
                "b.rpl"})
      .expect(0);
  bench.reprise({"verify", "b.rpl"}).expect(0);
  CHECK(bench.reprise({"diff", "a.rpl", "b.rpl", "--json"}).json()["input"]["tick"].integer() >
        200);
}

TEST_CASE("a fork that cannot be made leaves its output as it was") {
  const Workbench bench;
  bench.save("leap.rpl", record(purse_game(), leap_script));
  bench.write("out.rpl", "precious");
  const auto fork = [&](const std::string& variant, const std::string& tick) {
    return bench.purse(variant,
                       {"fork", "leap.rpl", "--tick", tick, "--ticks", "800", "--out", "out.rpl"});
  };
  CHECK_THAT(fork("original", "700").expect(2).errors, contains("the last is 699"));
  CHECK_THAT(fork("richer", "60").expect(1).errors, contains("plays tick 50 differently"));
  CHECK(bench.read("out.rpl") == "precious");
  CHECK(bench.files().size() == 2);
}

TEST_CASE("no command writes over its input, by whatever name") {
  const Workbench bench;
  const Bytes replay = record(purse_game(), leap_script);
  std::filesystem::create_symlink(bench.save("leap.rpl", replay), bench / "link.rpl");
  for (const char* out : {"./leap.rpl", "link.rpl"}) {
    bench.purse("original", {"fork", "leap.rpl", "--tick", "5", "--out", out}).expect(2);
    bench.purse("original", {"shrink", "leap.rpl", "--while", "false {}", "--out", out}).expect(2);
  }
  CHECK((bench.read("leap.rpl") == text_of(replay)));
}

TEST_CASE("diff tells equal replays from those that differ in setup or length") {
  const Workbench bench;
  const Game game = purse_game();
  Bytes replay = record(game, leap_script, {.live = true});
  bench.save("live.rpl", replay);
  replay.resize(replay.size() / 2);
  bench.save("cut.rpl", replay);
  bench.save("a.rpl", record(game, leap_script));
  bench.save("goal.rpl", record(game, leap_script, {}, {.settings = {{"goal", "99"}}}));
  bench.save("short.rpl", record(game, "0 0 join Ada\n0 1 join Bob\n3 - end"));
  const auto diff = [&](const char* other) { return bench.reprise({"diff", "a.rpl", other}); };
  diff("live.rpl").expect(0);
  diff("cut.rpl").expect(3);
  CHECK_THAT(diff("goal.rpl").expect(1).output, contains("setting goal"));
  CHECK_THAT(diff("short.rpl").expect(1).output, contains("for as long as both last"));
}

TEST_CASE("shrink takes ten minutes of eight players down to ten events or fewer", "[slow]") {
  const Workbench bench;
  bench.save("long.rpl", record_random(purse_game(), 36'000, 8).replay);
  const std::string old_build = bench.build_of("original");
  const JsonValue result = bench
                               .purse("richer", {"shrink", "long.rpl", "--out", "small.rpl",
                                                 "--while", old_build + " verify {}", "--json"})
                               .expect(0)
                               .json();
  CHECK(result["input_lines_before"].integer() > 100'000);
  CHECK(result["input_lines"].integer() <= 10);

  bench.write("small.txt", bench.purse("richer", {"export", "small.rpl"}).expect(0).output);
  bench.purse("original", {"run", "--script", "small.txt", "--out", "again.rpl"}).expect(0);
  bench.purse("richer", {"verify", "again.rpl"}).expect(1);
}

TEST_CASE("shrink finds the input that makes a game throw") {
  const Workbench bench;
  bench.save("crash.rpl", record(purse_game("throws"), leap_script));
  const auto shrink_while = [&](const std::string& command) {
    return bench.purse("throws", {"shrink", "crash.rpl", "--out", "small.rpl", "--while", command});
  };
  CHECK_THAT(shrink_while("true {}").expect(2).errors, contains("does not fail"));
  CHECK_THAT(shrink_while("false").expect(2).errors, contains("needs {}"));
  CHECK_THAT(shrink_while("./no-such-build {}").expect(2).errors, contains("cannot be run"));
  CHECK(bench.files().size() == 1);

  CHECK_THAT(shrink_while(bench.build_of("throws") + " verify {}").expect(0).output,
             contains("to 2 input lines in 2 ticks") && contains("1 1 down KeyX"));
}

}  // namespace reprise::test
