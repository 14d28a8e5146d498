#include <algorithm>
#include <cmath>
#include <csignal>

#include "workbench.hpp"

namespace reprise::test {
namespace {

constexpr std::string_view depot_level = R"(
[[actor]]
class = "Box"
Transform.position = [0, -0.5, 0]
Collider.shape.core = [20, 0.5, 20]
)";

}  // namespace

TEST_CASE("info, state and export agree with the run that made the replay") {
  const Workbench bench;
  const JsonValue run = bench
                            .reprise({"run", "--brain", "wander", "--brain", "chase", "--bots", "2",
                                      "--seed", "9", "--ticks", "700", "--out", "a.rpl", "--json"})
                            .expect(0)
                            .json();
  const JsonValue info = bench.reprise({"info", "a.rpl", "--json"}).expect(0).json();
  CHECK(info["game"].text() == "arena");
  CHECK(info["seed"].integer() == 9);
  CHECK(info["settings"]["damage"].integer() == 25);
  CHECK_FALSE(info["settings"]["stand_ins"].boolean());
  CHECK(info["complete"].boolean());
  CHECK(info["players"].size() == 2);
  CHECK(info["hash"] == run["hash"]);
  CHECK(bench.reprise({"export", "a.rpl", "--what", "result"}).expect(0).json() == run["result"]);

  const JsonValue state = bench.reprise({"state", "a.rpl", "--json"}).expect(0).json();
  CHECK(state["tick"].integer() == 699);
  CHECK(state["hash"] == run["hash"]);
  CHECK(state["phase"].text() == "playing");
  CHECK(state["players"].size() == 4);
  CHECK_THAT(bench.reprise({"state", "a.rpl"}).expect(0).output, contains("Health {\"points\""));
  CHECK_THAT(bench.reprise({"state", "a.rpl", "--tick", "700"}).expect(2).errors,
             contains("the last is 699"));

  // The brains drew random numbers of their own, and are not there for any of this.
  bench.reprise({"verify", "a.rpl"}).expect(0);
  bench.write("a.txt", bench.reprise({"export", "a.rpl", "--what", "inputs"}).expect(0).output);
  CHECK_THAT(bench.read("a.txt"),
             contains("run --game arena --seed 9 --engine-rules 2 --bots 2 --script"));
  const Arguments again{"run", "--script", "a.txt", "--seed", "9", "--bots", "2", "--json"};
  CHECK(bench.reprise(again).json()["hash"] == run["hash"]);
  Arguments shorter = again;
  shorter.insert(shorter.end(), {"--ticks", "651"});
  CHECK(bench.reprise(shorter).json()["hash"] ==
        bench.reprise({"state", "a.rpl", "--tick", "650", "--json"}).json()["hash"]);
}

TEST_CASE("a match of network bots that draw random numbers verifies without them") {
  const Workbench bench;
  Serve server({"--record", bench.path(), "--matches", "1", "--ticks", "120", "--step", "--players",
                "2", "--set", "warmup=0"});
  run_reprise({"bot", "--connect", server.listen(), "--count", "2", "--brain", "wander"}).expect(0);
  server.finish().expect(0);
  const std::string replay = bench.files(".rpl").at(0);
  CHECK(run_reprise({"info", replay, "--json"}).json()["input_lines"].integer() > 10);
  CHECK(run_reprise({"verify", replay, "--json"}).expect(0).json()["files"][0]["ticks"].integer() ==
        120);
}

TEST_CASE("state shows each player's place, aim and view") {
  const Workbench bench;
  bench.save("a.rpl", record(purse_game(), "0 3 join Ada\n5 3 aim 90 -10\n30 - end"));
  const JsonValue player =
      bench.purse("original", {"state", "a.rpl", "--json"}).json()["players"][0];
  CHECK(player["seat"].integer() == 3);
  CHECK_FALSE(player["bot"].boolean());
  CHECK(player["yaw"].number() == 90);
  CHECK(player["view"]["pitch"] == player["pitch"]);
  CHECK(std::abs(player["view"]["position"][1].number() - player["position"][1].number() - 1.65) <
        0.001);
}

TEST_CASE("exported actions have a line for each change or edge") {
  const Workbench bench;
  bench.save("a.rpl", record(purse_game(),
                             "0 0 join Ada\n2 0 down KeyW\n3 0 down ArrowUp\n4 0 up KeyW\n"
                             "5 0 down KeyC\n5 0 up KeyC\n6 0 release\n7 0 down KeyQ\n9 - end"));
  CHECK(bench.purse("original", {"export", "a.rpl", "--what", "actions"}).expect(0).output ==
        R"({"tick": 2, "seat": 0, "action": "move-up", "value": 1, "presses": 1, "releases": 0}
{"tick": 5, "seat": 0, "action": "collect", "value": 0, "presses": 1, "releases": 1}
{"tick": 6, "seat": 0, "action": "move-up", "value": 0, "presses": 0, "releases": 1}
)");
}

TEST_CASE("an axis or an action that is repeated after a release is held, with no press") {
  const Workbench bench;
  bench.save("a.rpl", record(purse_game(),
                             "0 0 join Ada\n2 0 repeat-axis LeftStickY -0.5\n"
                             "3 0 repeat-set collect 1\n4 0 set collect 0\n9 - end"));
  CHECK(bench.purse("original", {"export", "a.rpl", "--what", "actions"}).expect(0).output ==
        R"({"tick": 2, "seat": 0, "action": "move-up", "value": 0.5, "presses": 0, "releases": 0}
{"tick": 3, "seat": 0, "action": "collect", "value": 1, "presses": 0, "releases": 0}
{"tick": 4, "seat": 0, "action": "collect", "value": 0, "presses": 0, "releases": 1}
)");
}

TEST_CASE("a player who leaves, rejoins and leaves again has the same events on replay") {
  const Game game = purse_game();
  const std::vector<SeatChange> changes{{SeatChange::Verb::join, 0, "Ada"},
                                        {SeatChange::Verb::leave, 0, ""},
                                        {SeatChange::Verb::join, 1, "Bob"},
                                        {SeatChange::Verb::join, 0, "Ada"},
                                        {SeatChange::Verb::leave, 0, ""}};
  Bytes replay;
  Simulation live(game, {});
  ReplayWriter writer(live, append_to(replay));
  std::vector<std::string> happened;
  for (const SeatChange& change : changes) {
    writer.step(live, {{change}, {}});
    for (const EventView& event : live.events()) {
      const Field& type = live.description().events[event.type];
      JsonWriter json(happened.emplace_back(std::to_string(live.ticks() - 1) + type.name));
      write_packed(json, live.description(), type, event.packed.data());
      std::erase(happened.back(), ' ');
    }
  }
  writer.finish(live);

  const Workbench bench;
  bench.save("a.rpl", replay);
  std::vector<std::string> replayed;
  for (const JsonValue& line :
       bench.purse("original", {"export", "a.rpl", "--what", "events"}).expect(0).json_lines()) {
    replayed.push_back(line["tick"].dump() + line["event"].text() + line["fields"].dump());
  }
  CHECK(happened.size() >= 10);
  CHECK(replayed == happened);
  const JsonValue info = bench.reprise({"info", "a.rpl", "--json"}).json();
  CHECK(info["players"][2]["left"].integer() == 4);
  CHECK(info["result"]["standings"].size() == 1);
  bench.purse("original", {"verify", "a.rpl"}).expect(0);
}

TEST_CASE("a replay of a game that this build lacks still gives its info, inputs and keyframes") {
  const Workbench bench;
  bench.save("leap.rpl", record(purse_game(), leap_script));
  CHECK_THAT(bench.reprise({"info", "leap.rpl"}).expect(0).output, contains("Ada"));
  CHECK_THAT(bench.reprise({"export", "leap.rpl"}).expect(0).output, contains("70 1 down KeyX"));
  const Arguments keyframe{"state", "leap.rpl", "--tick", "599", "--json"};
  CHECK(bench.reprise(keyframe).expect(0).json()["entities"] ==
        bench.purse("original", keyframe).json()["entities"]);
  CHECK_THAT(bench.reprise({"state", "leap.rpl", "--tick", "650"}).expect(3).errors,
             contains("--tick 599"));
  bench.reprise({"export", "leap.rpl", "--what", "events"}).expect(3);
}

TEST_CASE("state and export fail where a changed build plays a replay differently") {
  const Workbench bench;
  bench.save("leap.rpl", record(purse_game(), leap_script));
  bench.purse("richer", {"state", "leap.rpl", "--tick", "49"}).expect(0);
  const Outcome changed = bench.purse("richer", {"state", "leap.rpl", "--tick", "50", "--json"});
  CHECK(changed.expect(1).json()["players"][0]["score"].integer() == 5);
  bench.purse("richer", {"export", "leap.rpl", "--what", "actions"}).expect(1);
}

TEST_CASE("a replay keeps its own copy of a level that is edited afterwards") {
  const Workbench bench;
  bench.write("depot.toml", depot_level);
  const Arguments run{"run", "--level", "depot.toml", "--bots", "2", "--ticks", "300", "--json"};
  Arguments recorded = run;
  recorded.insert(recorded.end(), {"--out", "a.rpl"});
  const JsonValue hash = bench.reprise(recorded).expect(0).json()["hash"];

  bench.write("depot.toml", std::string(depot_level) + "Transform.yaw = 90\n");
  CHECK_FALSE(bench.reprise(run).expect(0).json()["hash"] == hash);
  CHECK(bench.reprise({"verify", "a.rpl", "--json"}).expect(0).json()["files"][0]["hash"] == hash);
}

TEST_CASE("a recorder that is killed leaves a replay whose whole chunks all read") {
  const Workbench bench;
  Background recorder(reprise_with({"run", "--bots", "2", "--set", "time_limit=0", "--set",
                                    "score_limit=0", "--ticks", "900000000", "--out", "a.rpl"},
                                   bench.path()));
  REQUIRE(eventually([&] {
    std::error_code absent;
    return std::filesystem::file_size(bench / "a.rpl", absent) > 12'000 && !absent;
  }));
  recorder.signal(SIGKILL);
  recorder.finish();

  const JsonValue file = bench.reprise({"verify", "a.rpl", "--json"}).expect(3).json()["files"][0];
  CHECK(file["status"].text() == "incomplete");
  CHECK(file["ticks"].integer() >= 600);
  const JsonValue info = bench.reprise({"info", "a.rpl", "--json"}).expect(3).json();
  CHECK_FALSE(info["complete"].boolean());
  CHECK(info["ticks"] == file["ticks"]);
  CHECK(bench.reprise({"state", "a.rpl", "--json"}).expect(0).json()["hash"] == file["hash"]);
  bench.reprise({"state", "a.rpl", "--tick", file["ticks"].dump()}).expect(3);
  CHECK_THAT(bench.reprise({"export", "a.rpl"}).expect(3).output, contains("- end"));
  CHECK(bench.reprise({"export", "a.rpl", "--what", "result"}).expect(3).json().has("standings"));
}

TEST_CASE("a disk that fills costs one error and the recording's end, but not the match") {
  const Workbench bench;
  const std::string run = shell_quoted(REPRISE_BINARY) + " run --bots 2 --ticks 3000 --json";
  const Outcome full =
      run_program({shell_command("ulimit -f 24; " + run + " --out a.rpl"), {}, bench.path()})
          .expect(4);
  CHECK(std::count(full.errors.begin(), full.errors.end(), '\n') == 1);
  CHECK(full.json()["hash"] == run_program({shell_command(run)}).json()["hash"]);
  const JsonValue file = bench.reprise({"verify", "a.rpl", "--allow-incomplete", "--json"})
                             .expect(0)
                             .json()["files"][0];
  CHECK(file["status"].text() == "incomplete");
}

}  // namespace reprise::test
