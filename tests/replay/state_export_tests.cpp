// State in bulk: from the command line, and through the public reader.

#include <reprise/games.hpp>
#include <reprise/playback.hpp>
#include <sstream>

#include "workbench.hpp"

namespace reprise::test {
namespace {

std::vector<std::string> exported_lines(const Outcome& outcome) {
  std::vector<std::string> lines;
  std::istringstream text(outcome.output);
  for (std::string line; std::getline(text, line);) {
    lines.push_back(line);
  }
  return lines;
}

void record_fight(const Workbench& bench, const std::string& name) {
  bench.reprise({"run", "--bots", "3", "--ticks", "1300", "--out", name}).expect(0);
}

TEST_CASE("exported state is what `state` prints for the same ticks") {
  const Workbench bench;
  record_fight(bench, "a.rpl");
  const auto lines = exported_lines(
      bench
          .reprise({"export", "a.rpl", "--what", "state", "--every", "650", "--fields",
                    "health.points, Transform.position,MatchState.phase"})
          .expect(0));
  const JsonValue state = bench.reprise({"state", "a.rpl", "--tick", "650", "--json"}).json();
  std::size_t found = 0;
  for (const std::string& line : lines) {
    const JsonValue row = JsonValue::parse(line);
    CHECK(row["tick"].integer() % 650 == 0);
    for (const JsonValue& player : state["players"].items()) {
      if (row["tick"].integer() == 650 && row["entity"] == player["pawn"]) {
        ++found;
        CHECK(row["player"] == player["name"]);
        CHECK(row["Transform.position"] == player["position"]);
        CHECK(row["MatchState.phase"] == state["phase"]);
        CHECK(row["Health.points"].integer() > 0);
      }
    }
  }
  CHECK(found > 0);
  CHECK(JsonValue::parse(lines.front())["Health.points"].is_null());
  CHECK(exported_lines(
            bench.reprise({"export", "a.rpl", "--what", "state", "--fields", "MatchState"}))
            .size() == 1300);
}

TEST_CASE("in CSV a player's name stays text, and a vector has a column for each axis") {
  const Workbench bench;
  bench.write("moves.txt", "0 0 join =SUM(1,\"2\")\n1 - end\n");
  bench.purse("original", {"run", "--script", "moves.txt", "--out", "a.rpl"}).expect(0);
  const auto lines = exported_lines(
      bench
          .purse("original", {"export", "a.rpl", "--what", "state", "--csv", "--every", "5",
                              "--fields", "Purse.spent", "--fields", "Transform.position"})
          .expect(0));
  REQUIRE(lines.size() == 4);
  CHECK(lines[0] ==
        "replay,tick,entity,class,player,Purse.spent,Transform.position.x,"
        "Transform.position.y,Transform.position.z");
  CHECK(lines[1] == R"("a.rpl",0,1,"Box",,,0,-0.5,0)");
  CHECK(lines[2] == R"x("a.rpl",0,2,"Collector","'=SUM(1,""2"")",7,,,)x");
}

TEST_CASE("a replay that cannot be exported is reported, and the rest go on") {
  const Workbench bench;
  record_fight(bench, "c.rpl");
  bench.write("a.rpl", "not a replay");
  bench.reprise({"run", "--game", "paddles", "--ticks", "9", "--out", "b.rpl"}).expect(0);
  const std::string whole = bench.read("c.rpl");
  bench.write("d.rpl", whole.substr(0, whole.size() * 2 / 3));
  const auto export_all = [&](const std::string& fields) {
    return bench.reprise(
        {"export", ".", "--what", "state", "--every", "100", "--csv", "--fields", fields});
  };
  const Outcome outcome = export_all("Health").expect(3);
  CHECK_THAT(outcome.errors, contains("a.rpl") && contains("b.rpl' is incompatible") &&
                                 contains("d.rpl' is incomplete") && !contains("c.rpl"));
  CHECK_THAT(outcome.output, contains(R"("./c.rpl",1200,)") && contains(R"("./d.rpl",0,)"));

  const Outcome misspelt = export_all("Transform.positon").expect(2);
  CHECK_THAT(misspelt.errors, contains("did you mean 'position'"));
  CHECK(misspelt.output.empty());
  bench.reprise({"export", "c.rpl", "--csv"}).expect(2);
}

TEST_CASE("a playback steps and seeks to the same states") {
  const Workbench bench;
  record_fight(bench, "a.rpl");
  const std::vector<Game> known{games::arena()};
  Playback playback(bench / "a.rpl", known);
  std::vector<std::uint64_t> hashes;
  while (playback.step()) {
    hashes.push_back(playback.simulation().hash());
  }
  REQUIRE(hashes.size() == 1300);
  for (const Tick tick : {1250U, 3U, 600U, 599U, 1299U}) {
    playback.seek(tick);
    CHECK(playback.simulation().hash() == hashes[tick]);
  }
  CHECK_THROWS_AS(playback.seek(1300), InputError);
}

TEST_CASE("a playback stops where the build plays differently, and can go back from there") {
  const Workbench bench;
  const std::vector<Game> known{purse_game("richer")};
  Playback playback(bench.save("a.rpl", record(purse_game(), leap_script)), known);
  const auto play_on = [&] {
    while (playback.step()) {
    }
  };
  CHECK_THROWS_WITH(play_on(), contains("differently"));
  playback.seek(2);
  CHECK(playback.step());
  CHECK_THROWS_WITH(play_on(), contains("differently"));
}

}  // namespace
}  // namespace reprise::test
