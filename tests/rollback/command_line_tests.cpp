#include "chunks/desync_report.hpp"
#include "playback/player.hpp"
#include "reprise/games.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

Arguments rollback_bot(const Serve& server, Arguments more) {
  more.insert(more.begin(), {"bot", "--connect", server.listen(), "--rollback", "--json"});
  return more;
}

TEST_CASE("bots play by rollback over real sockets, beside AI players and across a level change") {
  const TempFolder folder;
  Serve server({"--allow-rollback", "--record", folder.path(), "--bots", "2", "--set", "warmup=0",
                "--set", "rounds=9", "--set", "time_limit=1", "--ticks", "300"});
  Arguments options{"--count", "2", "--brain", "chase", "--no-fall-back", "--delay", "50"};
  if (GENERATE(false, true)) {
    options.insert(options.end(), {"--udp", "--loss", "15"});
  }
  const JsonValue report = run_reprise(rollback_bot(server, options)).expect(0).json();
  CHECK(report["rollbacks"].integer() > 0);
  CHECK(report["desyncs"].integer() == 0);
  CHECK(report["ticks"].integer() == 300);
  server.stop();
  run_reprise({"verify", folder.path()}).expect(0);
}

TEST_CASE("a bot says why it cannot roll back") {
  const Serve server({"--set", "warmup=0"});
  const auto easy = run_reprise(rollback_bot(server, {"--seconds", "1"})).expect(0);
  CHECK_THAT(easy.errors, contains("--allow-rollback") && contains("playing by snapshots"));
  CHECK(easy.json()["rollbacks"].integer() == 0);
  CHECK_THAT(run_reprise(rollback_bot(server, {"--no-fall-back"})).expect(4).errors,
             contains("--allow-rollback"));
}

TEST_CASE("a game that hides state cannot allow rollback") {
  const Arguments serve{REPRISE_FLAGS, "serve", "--listen", "127.0.0.1:0", "--allow-rollback"};
  CHECK_THAT(run_program({serve}).expect(2).errors, contains("overrides `visible`"));
}

TEST_CASE("diff names the tick and the field of a desync report") {
  const TempFolder folder;
  const std::string replay = folder / "match.rpl";
  run_reprise({"run", "--bots", "2", "--ticks", "60", "--out", replay}).expect(0);
  const std::array games{games::arena()};
  ReplayPlayer player(Source::file(replay), games);
  DesyncReport report{player.header(), 40};
  for (const Tick tick : {40U, 41U}) {
    player.reach(tick);
    report.states.push_back(player.simulation().image());
  }
  const Description& description = report.header.description;
  const auto health =
      static_cast<std::size_t>(find_table(description, "Health") - description.tables.data());
  report.states[1].tables[health].rows.at(0) = std::byte{7};
  const std::string path = folder.write("client.desync", text_of(encode_desync_report(report)));

  CHECK_THAT(run_reprise({"diff", replay, path}).expect(1).output,
             contains("tick 41") && contains("Health.points"));
  CHECK_THAT(run_reprise({"diff", path, replay}).expect(2).errors, contains("replay first"));
  report.header.metadata["match_id"] = "another";
  folder.write("client.desync", text_of(encode_desync_report(report)));
  CHECK_THAT(run_reprise({"diff", replay, path}).expect(2).errors, contains("'another'"));
}

}  // namespace
}  // namespace reprise::test
