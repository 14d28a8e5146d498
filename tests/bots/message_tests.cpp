// Typed commands and events in scripts, brains and the commands that edit replays.

#include "helpers.hpp"

namespace reprise::test {
namespace {

constexpr std::string_view offers = R"(0 0 join Ada
1 0 send Offer lots=[1,2] tip=0.5
3 0 SEND offer  Lots = [10, 20, 30]  # as people type
5 0 send Offer lots=[400]
9 - end
)";

std::int64_t first_score(const Outcome& run) {
  return standing_at(run.expect(0).json()["result"], 0)["score"].integer();
}

/// The "events" of each observation in a brain's transcript.
std::vector<std::string> observed_events(const std::string& transcript) {
  std::vector<std::string> observed;
  for (const JsonValue& line : Outcome{.output = contents_of(transcript)}.json_lines()) {
    if (line["type"].text() == "observe") {
      observed.push_back(line["events"].dump());
    }
  }
  return observed;
}

}  // namespace

TEST_CASE("a script's typed commands are recorded, exported, forked and shrunk") {
  const TempFolder folder;
  const std::string replay = folder / "offers.rpl";
  const auto play = [&](const std::string& script, const std::string& out) {
    return run_auction({"run", "--script", folder.write("in.txt", script), "--out", out, "--json"});
  };
  const Outcome first = play(std::string(offers), replay);
  CHECK(first_score(first) == 463);
  run_auction({"verify", replay}).expect(0);

  // A binary with none of the game's code reads them too.
  const std::string exported = inputs_of(replay);
  CHECK_THAT(exported, contains("3 0 send Offer lots=[10,20,30]\n"));
  CHECK(play(exported, folder / "again.rpl").json()["hash"].dump() == first.json()["hash"].dump());

  const std::string more = folder.write("more.txt", "4 0 send Offer lots=[7]\n6 - end");
  CHECK(first_score(run_auction({"fork", replay, "--tick", "3", "--script", more, "--out",
                                 folder / "fork.rpl", "--json"})) == 70);

  const std::string small = folder / "small.rpl";
  run_auction({"shrink", replay, "--out", small, "--while",
               "! " + shell_quoted(AUCTION_BINARY) + " export {} | grep -q 400"})
      .expect(0);
  CHECK(occurrences(inputs_of(small), " send ") == 1);
}

TEST_CASE("a script's bad command is refused with its line, before any tick") {
  const TempFolder folder;
  const std::string script =
      folder.write("bad.txt", "0 0 join Ada\n5 0 send Offer lots=[1,2,3,4,5]");
  CHECK_THAT(run_auction({"run", "--script", script, "--out", folder / "no.rpl"}).expect(2).errors,
             contains("bad.txt:2: Offer.lots: holds at most 4 items"));
  CHECK_THAT(run_reprise({"run", "--script", script}).expect(2).errors,
             contains("this game has no typed commands"));
  CHECK(folder.files().size() == 1);
}

TEST_CASE("a program gets all its events and no other seat's, however seldom it decides") {
  const TempFolder folder;
  const std::string answer = answering(
      R"({"command": "Offer", "fields": {"lots": [1, 2], "tip": 2.5e-1}}, "send Offer lots=[4]")");
  const Outcome run = run_auction({"run", "--brain", shell_brain(answer, folder / "own"), "--brain",
                                   shell_brain(answering(), folder / "other"), "--decide-every",
                                   "10", "--ticks", "15", "--json"});
  CHECK(first_score(run) == 14);
  CHECK_THAT(contents_of(folder / "own"), contains(R"("commands": ["Offer"])"));
  CHECK(observed_events(folder / "own") ==
        std::vector<std::string>{
            "[]",
            JsonValue::parse(R"([{"tick":1,"event":"Offered","fields":{"lots":[1,2],"tip":0.25}},)"
                             R"({"tick":1,"event":"Offered","fields":{"lots":[4],"tip":1}}])")
                .dump()});
  CHECK(Outcome{.output = contents_of(folder / "own")}.json_lines().back()["events"].size() == 2);
  CHECK(observed_events(folder / "other") == std::vector<std::string>{"[]", "[]"});
}

TEST_CASE("a program that sends a bad command forfeits, and is told which") {
  const auto [event, reason] = GENERATE(table<std::string, std::string>({
      {R"({"command": "Ofer"})", "did you mean 'Offer'"},
      {R"({"command": "Offer", "lots": [1]})", "with no 'lots'"},
      {R"({"command": "Offer", "fields": {"tip": "much"}})", "Offer.tip"},
  }));
  CHECK_THAT(run_auction({"run", "--brain", shell_brain(answering(event)), "--ticks", "9"})
                 .expect(4)
                 .errors,
             contains(reason));
}

TEST_CASE("a brain that answers its events plays the same match with and without a server") {
  const JsonValue local =
      run_auction({"run", "--brain", "climber", "--seed", "1", "--ticks", "11", "--json"})
          .expect(0)
          .json();
  CHECK(standing_at(local["result"], 0)["score"].integer() == 55);

  Serve server({"--step", "--players", "1", "--matches", "1", "--seed", "1", "--ticks", "11"}, {},
               AUCTION_BINARY);
  Arguments bot{"bot", "--connect", server.listen(), "--brain", "climber"};
  if (GENERATE(false, true)) {
    bot = bot + Arguments{"--udp", "--loss", "20"};
  }
  run_auction(bot).expect(0);
  CHECK(server.await_event("match_ended")["hash"].dump() == local["hash"].dump());
}

TEST_CASE("a script brain sends its typed commands") {
  const TempFolder folder;
  const std::string script = folder.write("offers.txt", offers);
  CHECK(first_score(
            run_auction({"run", "--brain", "script:" + script, "--ticks", "9", "--json"})) == 463);
}

}  // namespace reprise::test
