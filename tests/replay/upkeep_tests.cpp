// A game is edited as a studio edits it, and its old replays go on telling the truth.

#include <reprise/level_file.hpp>
#include <reprise/world.hpp>

#include "embedded/page.hpp"
#include "orchard/orchard.hpp"
#include "workbench.hpp"

namespace reprise::test {
namespace {

/// Bob walks, and Ada picks five times. Her fourth pick is on tick 900.
constexpr std::string_view picking_script = R"(
0 0 join Ada
0 1 join Bob
5 1 down KeyW
100 0 down KeyE
101 0 up KeyE
300 0 down KeyE
301 0 up KeyE
700 0 down KeyE
701 0 up KeyE
900 0 down KeyE
901 0 up KeyE
1000 0 down KeyE
1300 - end
)";
constexpr std::string_view strolling_script = "0 0 join Ada\n5 0 down KeyW\n700 - end";

/// Has both scripts as the first build recorded them.
struct Orchard : Workbench {
  Orchard() {
    save("all/picking.rpl", record(orchard_game(), picking_script));
    save("all/strolling.rpl", record(orchard_game(), strolling_script));
  }
};

std::string build_after(int edits, bool regressed = false) {
  return "orchard " + std::to_string(edits) + (regressed ? "!" : "");
}

/// With what the author knows to have changed.
Arguments knowing(int edits, Arguments arguments) {
  if (edits >= 6) {
    arguments.insert(arguments.end(), {"--ignore", "Appearance.colour"});
  }
  if (edits >= 10) {
    arguments.insert(arguments.end(), {"--ignore", "Transform.position"});
  }
  return arguments;
}

}  // namespace

TEST_CASE("of ten ordinary edits and one regression, only the regression is reported") {
  const int edits = GENERATE(range(1, 11));
  CAPTURE(edits);
  const Orchard bench;
  const Arguments verify = knowing(edits, {"verify", "all", "--json"});
  CHECK(bench.purse(build_after(edits), verify).expect(0).json()["totals"]["ok"].integer() == 2);

  const JsonValue report = bench.purse(build_after(edits, true), verify).expect(1).json();
  CHECK(entry_for(report, "all/strolling.rpl")["status"].text() == "ok");
  const JsonValue picking = entry_for(report, "all/picking.rpl");
  REQUIRE(picking["fields"].size() == 1);
  CHECK(picking["fields"][0]["field"].text() == (edits < 2 ? "apples" : "fruit"));
  if (edits < 5) {
    CHECK(picking["tick"].integer() == 900);
  } else {
    CHECK(picking["between"][0].integer() <= 900);
    CHECK(picking["between"][1].integer() >= 900);
    CHECK(picking["compared"]["ticks"].integer() <= 900);
  }
}

TEST_CASE("the build that recorded a replay settles the ticks that a lost field left unchecked") {
  const Orchard bench;
  const Arguments verify = knowing(
      10, {"verify", "all/picking.rpl", "--json", "--against", bench.build_of("orchard 0")});
  const JsonValue sound = bench.purse(build_after(10), verify).expect(0).json()["files"][0];
  CHECK(sound["compared"]["ticks"].integer() == 1301);
  const JsonValue file = bench.purse(build_after(10, true), verify).expect(1).json()["files"][0];
  CHECK(file["tick"].integer() == 900);
  CHECK(file["fields_tick"].integer() == 900);
}

TEST_CASE("a report says what it left out, and calls no unchecked tick good") {
  const Orchard bench;
  const JsonValue compared =
      bench.purse(build_after(9), knowing(9, {"verify", "all/picking.rpl", "--json"}))
          .json()["files"][0]["compared"];
  CHECK(compared["ignored"].dump() == R"(["Appearance.colour"])");
  CHECK(compared["missing"].dump() == R"(["Age","Basket.last_pick"])");
  CHECK(compared["added"].dump() == R"(["Basket.lined"])");
  CHECK(compared["unchecked_ticks"].integer() > 0);
  CHECK(compared["ticks"].integer() + compared["unchecked_ticks"].integer() == 1301);

  const std::string blessing =
      bench.purse(build_after(5, true), {"bless", "all/picking.rpl", "--dry-run"}).output;
  CHECK_THAT(blessing, contains("between ticks 700 and 1199") && contains("Basket.fruit") &&
                           !contains("good tick"));
}

TEST_CASE("a wall that is moved leaves the ticks of those who walk compared") {
  const Orchard bench;
  const JsonValue compared =
      bench.purse(build_after(10), knowing(10, {"verify", "all/strolling.rpl", "--json"}))
          .json()["files"][0]["compared"];
  CHECK(compared["ticks"].integer() > 690);
}

TEST_CASE("a new colour is reported with the option that sees past it") {
  const Orchard bench;
  const int edits = GENERATE(6, 9);
  CHECK_THAT(bench.purse(build_after(edits), {"verify", "all/picking.rpl"}).expect(1).output,
             contains("--ignore Appearance.colour"));
}

TEST_CASE("a setting that nobody's play depends on can be seen past, on every tick") {
  const Workbench bench;
  bench.write("idle.txt", "0 0 join Ada\n700 - end");
  bench.reprise({"run", "--script", "idle.txt", "--out", "a.rpl"}).expect(0);
  Arguments verify{"verify", "a.rpl", "--set", "walk_speed=5", "--json"};
  const JsonValue file = bench.reprise(verify).expect(1).json()["files"][0];
  CHECK(file["suggested_ignores"].dump() == R"(["CharacterTuning.walk_speed"])");
  verify.insert(verify.end(), {"--ignore", "CharacterTuning.walk_speed"});
  CHECK(bench.reprise(verify).expect(0).json()["files"][0]["compared"]["ticks"].integer() == 701);
}

TEST_CASE("a widened field diverges where the narrow one wrapped round") {
  const Bytes replay =
      record(orchard_game(), picking_script, {}, {.settings = {{"yield", "9000"}}});
  const Verdict verdict = verify(replay, orchard_game(3));
  CHECK(verdict.tick == 900);
  CHECK(verdict.difference.fields.at(0).expected == "-20536");
  CHECK(verdict.difference.fields.at(0).actual == "45000");
}

TEST_CASE("a recorded level outlives a renamed class and a removed component") {
  const Level level = parse_level("[[actor]]\nclass = 'Tree'\nAge.years = 3\n", "grove.toml");
  const Bytes replay = record(orchard_game(), strolling_script, {}, {.levels = {level}});
  const Verdict verdict = verify(replay, orchard_game(9));
  CHECK(verdict.status == ReplayStatus::ok);
  CHECK(verdict.coverage.compared == 701);
}

TEST_CASE("a regression that heals before the next keyframe does not hide behind a new colour") {
  const auto built = [](std::uint32_t colour, bool glitches) {
    Game game = orchard_game();
    game.system([=](World& world) {
      world.each<Appearance, Age>([&](ActorId /*tree*/, Appearance& look, Age& age) {
        look.colour = colour;
        age.years = glitches && world.tick() / 60 == 12 ? 1 : 0;
      });
    });
    return game;
  };
  const Bytes replay = record(built(1, false), picking_script);
  const VerifyOptions options{{.ignored = {"Appearance.colour"}}};
  CHECK(verify(replay, built(2, false), options).coverage.compared == 1301);
  const Verdict verdict = verify(replay, built(2, true), options);
  CHECK(verdict.status == ReplayStatus::diverged);
  CHECK(verdict.tick == 720);
}

TEST_CASE("a check can be made to fail on ticks that were not compared") {
  const Orchard bench;
  CHECK_THAT(bench.purse(build_after(5), {"verify", "all"}).expect(0).output,
             contains("--against"));
  const JsonValue report =
      bench.purse(build_after(5), {"verify", "all", "--every-tick", "--json"}).expect(3).json();
  CHECK(entry_for(report, "all/picking.rpl")["status"].text() == "incomplete");
  CHECK(entry_for(report, "all/strolling.rpl")["status"].text() == "ok");
}

TEST_CASE("diff finds the tick on which its build plays only one of two replays") {
  const Orchard bench;
  bench.save("new.rpl", record(orchard_game(5, true), picking_script));
  bench.save("old.rpl", record(orchard_game(4), picking_script));
  const Outcome diff = bench.purse(build_after(4), {"diff", "old.rpl", "new.rpl", "--json"});
  CHECK(diff.expect(1).json()["state"]["tick"].integer() == 900);
}

TEST_CASE("export sees past a known change, and says which ticks a late divergence puts in doubt") {
  const Orchard bench;
  const Arguments state{"export", "all/picking.rpl", "--what", "state", "--every", "100"};
  CHECK(bench.purse(build_after(6), knowing(6, state)).expect(0).json_lines().size() > 14);
  CHECK_THAT(bench.purse(build_after(5, true), state).expect(1).errors,
             contains("between ticks 700 and 1199"));
}

TEST_CASE("diff sees past what is ignored, to the first thing that plays differently") {
  const Orchard bench;
  bench.save("new.rpl", record(orchard_game(6, true), picking_script));
  const auto first_difference = [&](Arguments more) {
    more.insert(more.begin(), {"diff", "all/picking.rpl", "new.rpl"});
    return bench.purse(build_after(6, true), more).expect(1).output;
  };
  CHECK_THAT(first_difference({}), contains("Appearance.colour"));
  CHECK_THAT(first_difference({"--ignore", "Appearance"}),
             contains("Basket.fruit") && !contains("Appearance.colour"));
}

TEST_CASE("after blessing, every tick is compared on everything again") {
  const Orchard bench;
  bench.purse(build_after(10), knowing(10, {"bless", "all"})).expect(0);
  CHECK_THAT(bench.purse(build_after(10), {"verify", "all"}).expect(0).output,
             !contains("ot compared"));
  const JsonValue report = bench.purse(build_after(10, true), {"verify", "all", "--json"}).json();
  CHECK(entry_for(report, "all/picking.rpl")["tick"].integer() == 900);
}

TEST_CASE("events and state are still read from a replay that has a lost field") {
  const Orchard bench;
  const std::string path = "all/picking.rpl";
  const Arguments arguments = GENERATE_COPY(Arguments{"export", path, "--what", "events"},
                                            Arguments{"export", path, "--what", "state"},
                                            Arguments{"state", path, "--tick", "950"});
  const Outcome outcome = bench.purse(build_after(5), arguments).expect(0);
  CHECK_FALSE(outcome.output.empty());
  CHECK_THAT(outcome.errors, contains("Basket.last_pick"));
}

TEST_CASE("a misspelt field to ignore names the nearest") {
  const Orchard bench;
  const std::string path = "all/picking.rpl";
  std::vector<Arguments> commands = {{"verify", path}, {"bless", path}, {"diff", path, path}};
  if (has_page()) {
    commands.push_back({"view", path});
  }
  for (Arguments& arguments : commands) {
    CAPTURE(arguments);
    arguments.insert(arguments.end(), {"--ignore", "Basket.aples"});
    CHECK_THAT(bench.purse(build_after(0), arguments).expect(2).errors, contains("apples"));
  }
}

}  // namespace reprise::test
