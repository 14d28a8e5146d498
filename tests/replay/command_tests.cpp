// Replays that hold typed commands, and builds whose commands have changed since.

#include <reprise/pointing.hpp>
#include <reprise/reprise.hpp>

#include "file/reader.hpp"
#include "workbench.hpp"

namespace reprise::test {
namespace {

struct Sundries {
  List<Pointing, 40> goals;
  std::optional<List<Text<8>, 3>> labels;
  std::array<std::optional<Angle>, 2> turns{};
  Name kind;
  Phase phase = Phase::playing;
  std::uint64_t wide = 0;
  bool flag = false;
};
REPRISE_COMMAND(Sundries, goals, labels, turns, kind, phase, wide, flag)

}  // namespace

TEST_CASE("random input holds commands with every kind of field, and they verify") {
  Game game = purse_game();
  std::size_t goals = 0;
  game.on_command<Sundries>(
      [&goals](World&, SeatId, const Sundries& order) { goals += order.goals.size(); });
  const RandomMatch match = record_random(game, 600, 3);
  CHECK(goals > 20);
  CHECK(verify(match.replay, game).status == ReplayStatus::ok);
}

TEST_CASE("a build that has lost a command or a field of it plays what is left, and says so") {
  const auto [variant, status, kept] = GENERATE(table<std::string, std::string, std::string>({
      {"plain-gift", "ok", "2 0 send Gift coins=3\n"},
      {"original", "diverged", "Ada\n5 - end"},
  }));
  const Workbench bench;
  bench.write("gift.txt", "0 0 join Ada\n2 0 send Gift notes=[\"a ]\", b] coins=3\n5 - end");
  bench.purse("gift", {"run", "--script", "gift.txt", "--out", "gift.rpl"}).expect(0);
  CHECK_THAT(bench.purse(variant, {"verify", "gift.rpl"}).output,
             contains(status) && contains("1 command lost fields"));
  CHECK_THAT(bench.purse(variant, {"bless", "gift.rpl"}).expect(0).output, contains("1 command"));
  bench.purse(variant, {"verify", "gift.rpl"}).expect(0);
  CHECK_THAT(bench.reprise({"export", "gift.rpl"}).expect(0).output, contains(kept));
}

}  // namespace reprise::test
