#include <reprise/testing.hpp>

#include "traps/traps.hpp"
#include "workbench.hpp"

namespace reprise::test {
namespace {

/// With `steps` at 2, this opens the safe on tick 20.
constexpr std::string_view dialling_script =
    "0 0 join Ada\n10 0 send Dial digit=3\n20 0 send Dial digit=1\n40 - end";

}  // namespace

TEST_CASE("a test match fails on the tick that breaks an invariant, and knows what was reached") {
  TestMatch match(trap_game("safe"), {.settings = {{"steps", "2"}}});
  match.join(0);
  CHECK_FALSE(match.reached("a digit is right"));
  match.send_command(0, "Dial digit=3").step(5);
  CHECK(match.reached("a digit is right"));
  CHECK_THROWS_WITH(match.reached("a digit is rite"), contains("a digit is right"));
  CHECK_THROWS_WITH(match.send_command(0, "Dial digit=1").step(), contains("the safe stays shut"));
}

TEST_CASE("verify and check report a broken invariant, which plain play does not ask about") {
  const Workbench bench;
  bench.write("dial.txt", dialling_script);
  bench
      .traps(
          {"run", "--game", "safe", "--set", "steps=2", "--script", "dial.txt", "--out", "a.rpl"})
      .expect(0);
  const std::string command = GENERATE("verify", "check");
  const JsonValue report = bench.traps({command, "a.rpl", "--json"}).expect(1).json();
  CHECK(report["files"][0]["status"].text() == "crashed");
  CHECK(report["files"][0]["tick"].integer() == 20);
  CHECK_THAT(report["files"][0]["message"].text(), contains("'the safe stays shut' is broken"));
  CHECK(report["never_reached"].dump() == R"(["the door is welded"])");
}

TEST_CASE("a state counts as reached if any replay of a folder reaches it") {
  const Workbench bench;
  bench.save("idle.rpl", record(trap_game("safe"), "0 0 join Ada\n9 - end"));
  CHECK_THAT(bench.traps({"verify", "."}).expect(0).output,
             contains("Never reached: a digit is right"));
  bench.save("dial.rpl", record(trap_game("safe"), dialling_script));
  CHECK_THAT(bench.traps({"verify", "."}).expect(0).output,
             !contains("a digit is right") && contains("Never reached: the door is welded"));
}

TEST_CASE("a server asks about invariants only when told to") {
  const bool asks = GENERATE(false, true);
  const Workbench bench;
  Arguments arguments{"--game",     "safe",    "--set", "steps=1",   "--record",
                      bench.path(), "--ticks", "120",   "--matches", "1"};
  if (asks) {
    arguments.emplace_back("--check-invariants");
  }
  Serve server(arguments, {}, TRAPS_BINARY);
  const std::string script = bench.write("dial.txt", "1 0 send Dial digit=3\n900 - end");
  bench.traps({"bot", "--connect", server.listen(), "--brain", "script:" + script});
  const Outcome served = server.finish();
  CHECK(((served.output + served.errors).find("the safe stays shut") != std::string::npos) == asks);
  CHECK_THAT(bench.traps({"verify", "."}).expect(1).output, contains("the safe stays shut"));
}

}  // namespace reprise::test
