#include <csignal>
#include <fstream>

#include "helpers.hpp"

namespace reprise::test {
namespace {

/// A zombie has ended, even if nobody reaps it.
bool is_running(const std::string& process_id) {
  std::string status;
  std::getline(std::ifstream("/proc/" + process_id + "/stat"), status);
  return !status.empty() && status.find(") Z") == std::string::npos;
}

TEST_CASE("a program reads a welcome, an observation for each tick, and the result") {
  const TempFolder folder;
  const std::string log = folder / "heard";
  const std::string brain = shell_brain(answering(), log);
  run_reprise({"run", "--brain", "idle", "--brain", brain, "--ticks", "4"}).expect(0);

  const std::vector<JsonValue> heard = Outcome{.output = contents_of(log)}.json_lines();
  REQUIRE(heard.size() == 5);
  CHECK(heard[0]["type"].text() == "welcome");
  CHECK(heard[0]["game"].text() == "arena");
  CHECK_THAT(heard[0]["actions"].dump(), contains("Mouse0"));
  for (std::size_t tick = 0; tick < 3; ++tick) {
    const JsonValue& observation = heard[tick + 1];
    CHECK(observation["type"].text() == "observe");
    CHECK(observation["tick"].integer() == static_cast<std::int64_t>(tick));
    CHECK(observation["seat"].integer() == 1);
    CHECK(observation["players"][0]["position"].size() == 3);
    // Everyone's health, but only its own ammunition.
    CHECK(occurrences(observation["entities"].dump(), R"("points":100)") == 2);
    CHECK(occurrences(observation["entities"].dump(), R"("ammo")") == 1);
  }
  CHECK(heard[4]["type"].text() == "result");
  CHECK(heard[4]["result"]["standings"].size() == 2);
}

TEST_CASE("an answer may hold events, commands and a leave") {
  const std::string brain =
      shell_brain("case $n in 1|2|3) " + answering(R"("DOWN keyb", "up KeyB")") + ";; 4) " +
                  answering(R"("command double")") + ";; 7) " + answering(R"("leave")") +
                  R"(;; *) printf '\n{"events": [], "note": 1}\r\n';; esac)");
  const Arguments match{"run", "--brain", brain, "--json"};
  const JsonValue before = run_auction(match + Arguments{"--ticks", "7"}).expect(0).json();
  CHECK(standing_at(before["result"], 0)["score"].integer() == 6);
  const JsonValue after = run_auction(match).expect(0).json();
  CHECK(after["ticks"].integer() == 8);
  CHECK(after["result"]["standings"].size() == 0);
}

TEST_CASE("a program that misbehaves forfeits on the record, and the other gets the result") {
  const auto [misdeed, reason] = GENERATE(table<std::string, std::string>({
      {"exit 3", "exited with code 3"},
      {"kill -s KILL $$", "exited with code 137"},
      {"exec sleep 600 >&-", "closed its output"},
      {"sleep 600", "did not answer within"},
      {"printf '{'; sleep 600", "'{' but no newline"},
      {"tr '\\0' x < /dev/zero", "flooded its output"},
      {R"(yes '{"events": []}')", "unasked"},
      {"echo hello there", "printed 'hello there', which is not an answer"},
      {R"(echo '{"events": "down KeyW"}')", "not an answer"},
      {answering("7"), "expected a string"},
      {answering(R"("down KeyWW")"), "did you mean 'KeyW'"},
      {answering(R"("set fier 1")"), "did you mean 'fire'"},
      {R"(printf '{"events": [%s"release"]}\n' $(yes '"release",' | head -n 128 | tr -d '\n'))",
       "128 events"},
      {R"(printf '\377\033[2J\n')", "not an answer"},
  }));
  CAPTURE(misdeed);
  const TempFolder folder;
  const std::string culprit = brain_that(misdeed);
  const std::string witness = shell_brain(answering(), folder / "heard");
  const std::string deadline = misdeed.ends_with("sleep 600") ? "2" : "60";
  const Outcome outcome =
      run_reprise({"run", "--brain", culprit, "--brain", witness, "--ticks", "10", "--deadline",
                   deadline, "--set", "boxes=0", "--out", folder / "a.rpl", "--json"})
          .expect(4);

  CHECK_THAT(outcome.errors, contains(reason));
  CHECK_THAT(outcome.errors, contains("| last words") && !contains("\033"));
  CHECK(outcome.json()["forfeits"].size() == 1);
  CHECK(standing_at(outcome.json()["result"], 0)["forfeited"].boolean());
  CHECK(verified(folder / "a.rpl")["ticks"].integer() == 10);
  CHECK_THAT(inputs_of(folder / "a.rpl"), contains(" 0 forfeit "));
  CHECK_THAT(contents_of(folder / "heard"), contains(R"({"type": "result")"));
}

TEST_CASE("a program is not blamed for the time that another has taken") {
  // An observation of so many boxes does not fit in a pipe.
  const JsonValue match =
      run_reprise({"run", "--brain", "exec:sleep 600", "--brain", python_brain(), "--set",
                   "size=160", "--ticks", "2", "--deadline", "1", "--json"})
          .expect(4)
          .json();
  REQUIRE(match["forfeits"].size() == 1);
  CHECK(match["forfeits"][0]["seat"].integer() == 0);
}

TEST_CASE("a command that does not exist forfeits with the shell's words") {
  CHECK_THAT(run_reprise({"run", "--brain", "exec:no-such-bot"}).expect(4).errors,
             contains("exited with code 127") && contains("not found"));
}

TEST_CASE("how fast a program answers changes no hash") {
  const auto hash_with = [](const std::string& pause) {
    const std::string brain = shell_brain(pause + R"(echo "{\"events\": [\"look $n 0\"]}")");
    return run_reprise({"run", "--brain", brain, "--brain", "wander", "--ticks", "12", "--set",
                        "warmup=0", "--deadline", "60", "--json"})
        .expect(0)
        .json()["hash"];
  };
  CHECK(hash_with("") == hash_with("sleep 0.05; "));
}

TEST_CASE("neither a program nor what it starts outlives the command") {
  const int signal = GENERATE(0, SIGINT, SIGTERM, SIGKILL);
  const std::string command = GENERATE("run", "tournament");
  CAPTURE(signal, command);
  const TempFolder folder;
  const std::string brain = "exec:trap '' INT TERM; sleep 600 & echo $$ $! > " + folder / "ids" +
                            "; echo started >&2; " + (signal == 0 ? "echo oops; " : "") + "wait";
  Background process(reprise_with(Arguments{command, "--brain", brain, "--brain", "idle", "--ticks",
                                            "5", "--deadline", "600", "--show-stderr"} +
                                  (command == "run" ? Arguments{} : Arguments{"--games", "1"})));
  process.await_error("started");
  process.signal(signal);
  process.finish().expect(signal == 0 ? 4 : signal == SIGKILL ? 137 : 130);

  std::string shell;
  std::string sleeper;
  std::ifstream(folder / "ids") >> shell >> sleeper;
  REQUIRE_FALSE(sleeper.empty());
  CHECK(eventually([&] { return !is_running(shell) && !is_running(sleeper); }));
}

TEST_CASE("the Python bot scores against an idle player, and the replay verifies") {
  const TempFolder folder;
  const JsonValue match =
      run_reprise({"run", "--brain", python_brain(), "--brain", "idle", "--set", "score_limit=2",
                   "--decide-every", "3", "--deadline", "60", "--out", folder / "a.rpl", "--json"})
          .expect(0)
          .json();
  CHECK(match["result"]["winners"].dump() == R"(["hunter"])");
  CHECK(verified(folder / "a.rpl")["hash"] == match["hash"]);
}

}  // namespace
}  // namespace reprise::test
