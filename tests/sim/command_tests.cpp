// Typed commands: their text, and their way to a handler.

#include "reprise/pointing.hpp"
#include "state/command_text.hpp"
#include "stub_game.hpp"

namespace reprise::test {
namespace {

enum class Gait : std::uint8_t { walk, run };
REPRISE_ENUM(Gait, walk, run)

struct March {
  List<ActorId, 200> units;
  Pointing goal;
  Gait gait = Gait::run;
  std::optional<Angle> facing;
  Text<16> motto;
  std::array<std::int8_t, 2> ranks{3, 4};
  bool queued = false;
  Name banner;
};
REPRISE_COMMAND(March, units, goal, gait, facing, motto, ranks, queued, banner)
REPRISE_RENAMED(March, gait was pace, March was Trek)

struct Halt {};
REPRISE_NAMED(Halt, "halt all")

struct Commanding : GameMode {
  using Pawn = void;
};

struct Barracks {
  Game game() {
    Game made("barracks");
    made.mode<Commanding>().on_command<March>(
        [this](World&, SeatId seat, const March& order) { heard.emplace_back(seat, order); });
    return made.on_command<Halt>([](World& world, SeatId, const Halt&) { world.finish(); });
  }
  March carried_out(std::string_view text) {
    match.send_command(2, text).step();
    return heard.back().second;
  }
  std::string checked(std::string_view text) {
    return checked_command(match.simulation().description(), text);
  }

  std::vector<std::pair<SeatId, March>> heard;
  TestMatch match{game()};
  ControllerId player = match.join(2);
};

}  // namespace

TEST_CASE_METHOD(Barracks, "an order for 200 units reaches its handler whole, with its seat") {
  March order{.goal = {{-1.25_fx, 0, 999'999}, ActorId{{7}}},
              .gait = Gait::walk,
              .facing = -90_deg,
              .motto = "\"null\" # é"};
  for (std::uint32_t unit = 0; unit < 200; ++unit) {
    order.units.push_back(ActorId{{UINT32_MAX - unit}});
  }
  match.send_command(2, order).step(2);
  REQUIRE(heard.size() == 1);
  CHECK(heard[0].first == 2);
  CHECK(heard[0].second.units.size() == 200);
  CHECK(heard[0].second.units[199].value == UINT32_MAX - 199);
  CHECK(heard[0].second.goal.point == order.goal.point);
  CHECK(heard[0].second.motto.view() == order.motto.view());
  CHECK(detail::spell_command(heard[0].second) == detail::spell_command(order));
}

TEST_CASE_METHOD(Barracks, "a field that a command leaves out keeps its default") {
  const March order = carried_out("March queued=yes");
  CHECK(order.queued);
  CHECK(order.gait == Gait::run);
  CHECK(order.ranks == std::array<std::int8_t, 2>{3, 4});
  CHECK_FALSE(order.facing);
  match.send_command(2, Halt{}).step();
  CHECK(match.world().phase() == Phase::over);
}

TEST_CASE_METHOD(Barracks, "a command from a seat that nobody holds reaches no handler") {
  match.send({SeatChange::Verb::send, 3, "March"}).step();
  CHECK(heard.empty());
}

TEST_CASE_METHOD(Barracks, "a command as people type it is recorded in one spelling") {
  const std::string clean = "March units=[4,5] gait=walk goal={point=[1.5,0,-2] actor=0}";
  CHECK(checked(clean) == clean);
  CHECK(checked(
            "  march  Units = [ 4 5, ], GAIT: Walk\tgoal={point=[1.50, 0, -2], actor=null} # go") ==
        clean);
  CHECK(checked(R"(Trek {"units": [4, 5], "pace": "walk", "goal": {"point": [1.5, 0, -2], )"
                R"("actor": 0}})") == clean);
}

TEST_CASE_METHOD(Barracks, "a name keeps its letters, and a pasted minus is forgiven") {
  CHECK(checked("March banner=wolf facing=\u221290") == "March banner=wolf facing=-90");
  CHECK(carried_out("March banner=wolf").banner == Name("wolf"));
  CHECK(carried_out(detail::spell_command(March{.banner = Name("elk")})).banner == Name("elk"));
}

TEST_CASE_METHOD(Barracks, "a bad command is refused with the name of what is wrong") {
  std::string crowd = "March units=[";
  for (int unit = 0; unit <= 200; ++unit) {
    crowd += "1,";
  }
  const std::vector<std::pair<std::string, std::string>> cases{
      {"Marsh", "unknown command 'Marsh'; did you mean 'March'?"},
      {"", "unknown command"},
      {"March unit=[1]", "March: unknown field 'unit'"},
      {crowd + "]", "March.units: holds at most 200 items"},
      {"March units=[1", "March.units: a ']' is missing"},
      {"March units=[-1]", "March.units[0]: "},
      {"March units=4", "March.units: expected [VALUE, ...]"},
      {"March ranks=[1]", "March.ranks: takes 2 items, not 1"},
      {"March ranks=[1,128]", "March.ranks[1]: "},
      {"March gait=7", "March.gait: '7' is none of its declared values"},
      {"March goal={point=[0,0,1000001]}", "March.goal.point[2]: expected a number within"},
      {"March motto=seventeen-letters", "March.motto: expected text of at most 16 bytes"},
      {R"(March motto="a\x0ab")", "March.motto: expected one line"},
      {"March queued=1 queued=0", "'queued' is given twice"},
      {"March queued", "expected FIELD=VALUE"},
      {"March queued=", "March.queued: the value is missing"},
      {"March" + std::string(15'000, ' '), "longer than the limit of 15000 bytes"}};
  for (const auto& [text, error] : cases) {
    INFO(text.substr(0, 60));
    CHECK_THROWS_WITH(match.send_command(2, text), contains(error));
  }
  match.step();
  CHECK(heard.empty());
}

TEST_CASE("a command has one handler") {
  Game game("twice");
  const auto ignore = [](World&, SeatId, const Halt&) {};
  game.on_command<Halt>(ignore);
  CHECK_THROWS_WITH(game.on_command<Halt>(ignore), contains("halt all"));
}

}  // namespace reprise::test
