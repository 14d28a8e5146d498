// `--engine-rules`, and that a replay keeps its own through every command.

#include <sstream>

#include "workbench.hpp"

namespace reprise::test {
namespace {

/// Its second jump is lost under rules 1, so the two versions play it differently.
constexpr std::string_view two_jumps =
    "0 0 join Ada\n5 0 down Space\n80 0 up Space\n80 0 down Space\n100 - end\n";

struct JumpBench : Workbench {
  /// Gives the last hash.
  std::string record_under(const std::string& rules) const {
    return reprise({"run", "--script", write("jumps.txt", two_jumps), "--set", "warmup=0",
                    "--engine-rules", rules, "--out", "jumps.rpl", "--json"})
        .expect(0)
        .json()["hash"]
        .text();
  }
  std::string rules_of(const std::string& replay) const {
    return reprise({"info", replay, "--json"}).expect(0).json()["engine_rules_version"].dump();
  }
};

}  // namespace

TEST_CASE_METHOD(JumpBench, "a replay plays, forks and exports under its own engine rules") {
  const std::string rules = GENERATE("1", "2");
  const std::string hash = record_under(rules);
  CHECK(rules_of("jumps.rpl") == rules);
  reprise({"verify", "jumps.rpl"}).expect(0);
  CHECK(reprise({"state", "jumps.rpl", "--tick", "100", "--json"}).json()["hash"].text() == hash);
  reprise({"fork", "jumps.rpl", "--tick", "90", "--ticks", "95", "--out", "fork.rpl"}).expect(0);
  CHECK(rules_of("fork.rpl") == rules);

  const std::string script = reprise({"export", "jumps.rpl"}).expect(0).output;
  std::istringstream first_line(script.substr(script.find("run ")));
  Arguments again;
  for (std::string word; first_line >> word && word != "FILE";) {
    again.push_back(word);
  }
  again.insert(again.end(), {write("again.txt", script), "--json"});
  CHECK(reprise(again).expect(0).json()["hash"].text() == hash);
}

TEST_CASE_METHOD(JumpBench, "bless moves a replay to the newest engine rules, and says so") {
  record_under("1");
  reprise({"verify", "jumps.rpl", "--current-rules"}).expect(1);
  CHECK_THAT(reprise({"bless", "jumps.rpl"}).expect(0).output,
             contains("the engine's rules version was 1, now 2"));
  CHECK(rules_of("jumps.rpl") == "2");
  reprise({"verify", "jumps.rpl"}).expect(0);
}

TEST_CASE_METHOD(JumpBench, "unknown engine rules are refused with the versions that there are") {
  for (const std::string command : {"run", "check", "demo"}) {
    for (const std::string rules : {"0", "7"}) {
      CHECK_THAT(
          reprise({command, "--engine-rules", rules}).expect(2).errors,
          contains("engine rules version " + rules + ", and this build has versions 1 to 2"));
    }
  }
}

TEST_CASE_METHOD(JumpBench, "the roster is shown apart from the contacts") {
  record_under("2");
  const JsonValue state = reprise({"state", "jumps.rpl", "--tick", "1", "--json"}).json();
  CHECK(state["roster"].items().size() == 1);
  CHECK(state["contacts"].items().empty());
}

}  // namespace reprise::test
