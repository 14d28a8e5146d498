// Released tokens and configuration, and files of each kind from a newer version.

#include "access/tokens.hpp"
#include "golden_file.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

constexpr std::string_view golden_secret = "sixteen bytes or more";
constexpr std::int64_t golden_expiry = 4'102'444'800;

Claims golden_claims(const std::string& name) {
  return check_token(golden_secret, golden_file("tokens/" + name + ".jwt"), 0);
}

TEST_CASE("a released token still gives its claims") {
  CHECK(golden_claims("released") == Claims{golden_expiry, "final", "Ada", true});
}

TEST_CASE("a token's unknown claims are skipped, unless it marks something as critical") {
  Claims claims = golden_claims("newer-optional");
  CHECK(claims.unusable.erase("team") == 1);
  CHECK(claims == Claims{golden_expiry, "", "Ada"});
  CHECK_THROWS_WITH(golden_claims("newer-critical"),
                    contains("watch_only") && contains("update the server"));
}

TEST_CASE("a released configuration still starts the same server") {
  const TempFolder folder;
  folder.write("secret", golden_secret);
  folder.write("depot.toml", golden_file("levels/depot.toml"));
  Serve server({"--config", folder.write("server.toml", golden_file("config/server.toml"))});
  CHECK(server.await_event("match_started")["match"].text() == "final");
  const Outcome refused = run_reprise(
      {"bot", "--connect", server.listen(), "--match", "final", "--seat", "5", "--seconds", "1"});
  CHECK_THAT(refused.expect(4).errors, contains("seat 5"));
  // A match that is stopped before its first tick leaves no replay.
  REQUIRE(eventually([&] {
    const std::vector<std::string> files = folder.files(".rpl");
    return !files.empty() && run_reprise({"state", files[0], "--tick", "0"}).exit_code == 0;
  }));
  server.stop().expect(0);
  const JsonValue info = run_reprise({"info", folder.files(".rpl").at(0), "--json"}).json();
  CHECK(info["seed"].integer() == 7);
  CHECK_THAT(info.dump(), contains("depot"));
}

TEST_CASE("a script or a level may declare its format, and a newer one is refused with both") {
  const TempFolder folder;
  const auto [flag, today, newer, wrong] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"--script", "format 1\n0 0 join Ada", "format 2\n0 0 teleport", "format one"},
          {"--level", "format = 1\n" + golden_file("levels/depot.toml"), "format = 2\n[ambience]",
           "format = -1"},
      }));
  const auto run_with = [&folder, option = flag](const std::string& text) {
    return run_reprise({"run", "--ticks", "1", option, folder.write("file", text)});
  };
  run_with(today).expect(0);
  CHECK_THAT(run_with(newer).expect(2).errors,
             contains("file:1: it is in format 2, and this build reads up to 1; use a newer"));
  CHECK_THAT(run_with(wrong).expect(2).errors, contains("file:1: `format` takes a whole number"));
}

}  // namespace
}  // namespace reprise::test
