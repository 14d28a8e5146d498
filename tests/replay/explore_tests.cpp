#include <csignal>

#include "checks/random_input.hpp"
#include "exploring/failure.hpp"
#include "process/workers.hpp"
#include "traps/traps.hpp"
#include "workbench.hpp"

namespace reprise::test {
namespace {

/// Until it has so many findings. One job takes the same course on any machine.
Arguments exploring_for(int findings, Arguments more) {
  more.insert(more.begin(), {"explore", "--json", "--jobs", "1", "--seconds", "60", "--findings",
                             std::to_string(findings)});
  return more;
}

/// Requires that `verify` fails as the finding says.
void reproduce(const Workbench& bench, const JsonValue& finding) {
  REQUIRE(finding["reproduces"].boolean());
  const JsonValue file =
      bench.traps({"verify", finding["replay"].text(), "--json", "--timeout", "1"})
          .expect(1)
          .json()["files"][0];
  CHECK(file["status"].text() == "crashed");
  CHECK(file["tick"] == finding["tick"]);
  const std::string message = finding["message"].text();
  CHECK_THAT(file["message"].text(), contains(message.substr(message.rfind(": ") + 1)));
}

struct PlantedBug {
  std::string game;
  std::string message;
};
const std::array<PlantedBug, 7> planted_bugs{{{"plates", "the vault opened"},
                                              {"lamps", "the vault opened"},
                                              {"safe", "the safe stays shut"},
                                              {"grind", "no ore is lost"},
                                              {"levers", "crashed"},
                                              {"relay", "hung"},
                                              {"gap", "has left the world"}}};

}  // namespace

TEST_CASE("explore finds a bug behind ten ordered steps across a room", "[slow]") {
  const Workbench bench;
  const JsonValue report =
      bench.traps(exploring_for(1, {"--game", "plates", "--shrink-seconds", "2"})).expect(1).json();
  CHECK_THAT(report["findings"][0]["message"].text(), contains("the vault opened"));
  reproduce(bench, report["findings"][0]);
}

TEST_CASE("explore finds a hang and a pawn that leaves the world", "[slow]") {
  const Workbench bench;
  const PlantedBug& bug = planted_bugs[GENERATE(5U, 6U)];
  const JsonValue report =
      bench.traps(exploring_for(1, {"--game", bug.game, "--timeout", "1", "--shrink-seconds", "2"}))
          .expect(1)
          .json();
  CHECK_THAT(report["findings"][0]["message"].text(), contains(bug.message));
  reproduce(bench, report["findings"][0]);
}

TEST_CASE("explore reports each of a crash, a throw and a broken invariant once, shrunk") {
  const Workbench bench;
  bench.write("findings/finding-1.rpl", "an earlier finding");
  const JsonValue report = bench.traps(exploring_for(3, {"--game", "shallow"})).expect(1).json();
  std::string messages;
  for (const JsonValue& finding : report["findings"].items()) {
    reproduce(bench, finding);
    CHECK(finding["input_lines"].integer() == 2);
    messages += finding["message"].text();
  }
  CHECK_THAT(messages,
             contains("crashed") && contains("nothing to reload") && contains("nobody aims"));
  CHECK(bench.read("findings/finding-1.rpl") == "an earlier finding");
  CHECK(bench.files().size() == 4);
}

TEST_CASE("explore sends commands, repeats itself by seed, and says what it never reached") {
  const Workbench bench;
  const Arguments arguments = exploring_for(1, {"--game", "safe", "--set", "steps=4"});
  const JsonValue report = bench.traps(arguments).expect(1).json();
  reproduce(bench, report["findings"][0]);
  CHECK(report["findings"][0]["input_lines"].integer() <= 7);
  CHECK(report["never_reached"].dump() == R"(["the door is welded"])");
  CHECK_THAT(report["never_seen"].dump(),
             contains("event alarm") && contains("Lock.door = welded") && !contains("shut"));
  CHECK(bench.traps(arguments).json()["ticks"] == report["ticks"]);
}

TEST_CASE("explore goes on from a replay, past one that is damaged") {
  const Workbench bench;
  std::string script = "0 0 join Ada\n";
  for (int tick = 0; const char digit : std::string_view("314150265")) {
    script += std::to_string(tick += 20) + " 0 send Dial digit=" + digit + '\n';
  }
  bench.save("all/nine.rpl", record(trap_game("safe"), script + "200 - end"));
  bench.write("all/broken.rpl", "not a replay at all");
  const Outcome outcome = bench.traps(exploring_for(1, {"all"})).expect(1);
  reproduce(bench, outcome.json()["findings"][0]);
  CHECK(outcome.json()["ticks"].integer() < 50'000);
  CHECK(outcome.json()["bad_replays"][0]["path"].text() == "all/broken.rpl");
  CHECK_THAT(outcome.errors, contains("all/broken.rpl"));
  bench.traps(exploring_for(1, {"all/broken.rpl"})).expect(3);
}

TEST_CASE("explore goes on from before a replay's crash, and warns that it plays differently") {
  const Workbench bench;
  Game harmless("shallow");
  harmless.bindings = trap_game("shallow").bindings;
  bench.save("a.rpl", record(harmless, "0 0 join Ada\n300 0 down Mouse0\n400 - end"));
  const Outcome outcome = bench.traps(exploring_for(3, {"a.rpl"})).expect(1);
  CHECK(outcome.json()["findings"].size() == 3);
  CHECK_THAT(outcome.errors, contains("differently from tick 0"));
}

TEST_CASE("a finding that cannot be written is an error, and leaves no empty file") {
  const Workbench bench;
  const std::string full_disk =
      "ulimit -f 1; " + shell_quoted(TRAPS_BINARY) + " explore --game shallow";
  run_program({shell_command(full_disk), {}, bench.path()}).expect(4);
  CHECK(bench.files().empty());
}

TEST_CASE("explore says when a failure does not happen again in a new process") {
  const Workbench bench;
  const Outcome outcome = bench.traps({"explore", "--game", "fickle", "--findings", "1"}).expect(1);
  CHECK_THAT(outcome.output, contains("time went backwards") && contains("`check` looks for"));
}

TEST_CASE("explore finds nothing in a sound game, and sees its classes") {
  const Workbench bench;
  const JsonValue report =
      bench.reprise({"explore", "--game", "paddles", "--seconds", "1", "--json"}).expect(0).json();
  CHECK(report["findings"].size() == 0);
  CHECK(report["ticks"].integer() > 0);
  CHECK_THAT(report["never_seen"].dump(), !contains("class PaddlePlayer"));
}

TEST_CASE("Ctrl-C keeps what explore has found") {
  const Workbench bench;
  Background explore({{TRAPS_BINARY, "explore", "--game", "safe", "--set", "steps=1", "--seconds",
                       "600", "--json"},
                      {},
                      bench.path()});
  REQUIRE(eventually([&] {
    std::error_code missing;
    return std::filesystem::file_size(bench / "findings/finding-1.rpl", missing) > 0 && !missing;
  }));
  explore.signal(SIGINT);
  const JsonValue finding = explore.finish().expect(1).json()["findings"][0];
  CHECK_THAT(bench.traps({"verify", finding["replay"].text()}).expect(1).output,
             contains("the safe stays shut"));
}

TEST_CASE("explore refuses what it cannot use before it begins") {
  const Workbench bench;
  bench.save("a.rpl", record(trap_game("safe"), "0 0 join Ada\n9 - end"));
  CHECK_THAT(bench.traps({"explore", "--out", "a.rpl"}).expect(4).errors, contains("a.rpl"));
  CHECK_THAT(bench.traps({"explore", "a.rpl", "--set", "steps=1"}).expect(2).errors,
             contains("brings its own match"));
  CHECK_THAT(bench.traps({"explore", "--set", "stepz=1"}).expect(2).errors, contains("steps"));
}

// scripts/sweep runs this. A random match is ten minutes of four players.
TEST_CASE("explore finds each planted bug under five seeds, beside random play", "[.planted]") {
  constexpr Tick ticks_in_a_match = 36'000;
  constexpr std::uint64_t random_matches = 500;
  const Workbench bench;
  for (const auto& [game, message] : planted_bugs) {
    std::string line = game + ": explore took";
    for (const char* seed : {"1", "2", "3", "4", "5"}) {
      const JsonValue report =
          bench
              .traps({"explore", "--json", "--game", game, "--seed", seed, "--seconds", "100",
                      "--findings", "1", "--timeout", "1", "--shrink-seconds", "1"})
              .expect(1)
              .json();
      CHECK_THAT(report["findings"][0]["message"].text(), contains(message));
      line += ' ' + report["findings"][0]["found_after"].dump().substr(0, 4);
    }
    const Game& rules = trap_game(game);
    const auto play_at_random = [&](std::size_t seed, Pulse& pulse) {
      Simulation match(rules, {.seed = seed});
      Watch watch(rules, {{std::string(Watch::margin_label), "100"}});
      RandomInput input(seed, 4);
      for (TickRecord record; match.ticks() < ticks_in_a_match; record.clear()) {
        pulse.beat(match.ticks());
        input.next(match, record);
        if (exploring::play_tick(match, record, watch)) {
          return std::string("found");
        }
      }
      return std::string();
    };
    int found = 0;
    run_workers(random_matches, {.jobs = 2, .timeout = 1}, play_at_random,
                [&](std::size_t /*seed*/, const WorkerResult& result) {
                  found += result.output.empty() && result.death.empty() ? 0 : 1;
                });
    WARN(line << " s; random play found it in " << found << " of " << random_matches << " matches");
  }
}

}  // namespace reprise::test
