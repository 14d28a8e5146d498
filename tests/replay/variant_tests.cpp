#include "checks/determinism.hpp"
#include "checks/diff.hpp"
#include "editing/shrink.hpp"
#include "recordings.hpp"

namespace reprise::test {
namespace {

const FieldDifference& field_of(const StateDifference& difference, std::string_view component) {
  const auto found =
      std::find_if(difference.fields.begin(), difference.fields.end(),
                   [&](const FieldDifference& field) { return field.component == component; });
  REQUIRE(found != difference.fields.end());
  return *found;
}

Verdict check_script(const Game& game, std::string_view text) {
  const Script script = parse_script(text, "script", game.bindings);
  Simulation simulation(game, {});
  ReplayWriter writer(simulation, [](ByteView) {});
  const InputFeed feed = [&](const Simulation& match, TickRecord& input) {
    script.append_to(input, match.ticks());
    return match.ticks() < script.ticks;
  };
  return check_each_tick_twice(simulation, feed, writer);
}

}  // namespace

TEST_CASE("a planted rule change is named by tick, entity and field") {
  const bool trace = GENERATE(false, true);
  const Verdict verdict =
      verify(record(purse_game(), leap_script, {.trace = trace}), purse_game("richer"));
  CHECK(verdict.status == ReplayStatus::diverged);
  CHECK(verdict.tick == 50U);
  CHECK(verdict.inputs.back() == "50 0 down KeyC");
  CHECK(verdict.evidence == (trace ? Evidence::trace : Evidence::keyframe));
  CHECK(verdict.fields_tick == (trace ? 50 : 599));
  CHECK(verdict.difference.total == 2);

  const FieldDifference& purse = field_of(verdict.difference, "Purse");
  CHECK(purse.owner == "entity " + std::to_string(purse.key) + " (Collector of Ada)");
  CHECK(purse.field == "coins");
  CHECK(purse.expected == "4");
  CHECK(purse.actual == "5");
  CHECK(verdict.recorded_result->standings.front().score == 4);
  CHECK(verdict.actual_result->standings.front().score == 5);
}

TEST_CASE("replays survive an added field, a reordered field, a new component and new names") {
  const std::string variant = GENERATE("added-field", "reordered", "new-component", "renamed");
  INFO(variant);
  const Game refactored = purse_game(variant);
  const Bytes replay = record(purse_game(), leap_script);
  const Verdict verdict = verify(replay, refactored);
  CHECK(verdict.status == ReplayStatus::ok);
  CHECK(verdict.hash == verify(replay, purse_game()).hash);

  ReplayPlayer player(Source::memory(replay), {&refactored, 1});
  CHECK_FALSE(player.keyframes_fit());
  player.reach(650);
  CHECK(player.simulation().hash() != player.hash());

  const Bytes new_replay = record(refactored, leap_script);
  const ReplayDifference difference =
      diff_replays(Source::memory(replay), Source::memory(new_replay), {});
  CHECK_FALSE(difference.input);
  CHECK_FALSE(difference.state);
  CHECK(difference.setup.size() == (variant == "new-component" ? 1 : 0));
}

TEST_CASE("a recorded field that is gone is named, and the rest is compared") {
  const Verdict verdict = verify(record(purse_game(), leap_script), purse_game("removed-field"));
  CHECK(verdict.status == ReplayStatus::ok);
  CHECK(verdict.coverage.compared == 700);
  CHECK(verdict.coverage.left_out.missing == std::vector<std::string>{"Purse.spent"});
}

TEST_CASE("a replay passes through the binding table: a rebound key diverges on its first use") {
  const Verdict verdict = verify(record(purse_game(), leap_script), purse_game("rebound"));
  CHECK(verdict.status == ReplayStatus::diverged);
  CHECK(verdict.tick == 10U);
}

TEST_CASE("a replay plays under its own rules version, or is refused before tick 0") {
  const Bytes replay = record(purse_game(), leap_script);
  CHECK(verify(replay, purse_game("version-2")).status == ReplayStatus::ok);

  const Verdict refused = verify(replay, purse_game("only-version-2"));
  CHECK(refused.status == ReplayStatus::incompatible);
  CHECK(refused.ticks == 0);
  CHECK_THAT(refused.message, contains("rules version 1, and this build has version 2"));

  const Verdict current =
      verify(replay, purse_game("only-version-2"), {.playback = {.current_rules = true}});
  CHECK(current.status == ReplayStatus::diverged);
  CHECK(current.tick == 10U);
}

TEST_CASE("a match that now ends sooner is explained, with its new result") {
  const Bytes replay = record(purse_game(), leap_script, {}, {.settings = {{"goal", "5"}}});
  const Verdict verdict = verify(replay, purse_game("richer"));
  CHECK(verdict.tick == 50U);
  CHECK_THAT(verdict.message, contains("now ends on tick 50, not 699"));
  CHECK(field_of(verdict.difference, "Purse").actual == "5");
  CHECK_FALSE(verdict.recorded_result->finished);
  CHECK(verdict.actual_result->standings.front().won);
}

TEST_CASE("playing each tick twice catches a static counter, and passes a sound game") {
  const Verdict sound = check_script(purse_game(), leap_script);
  CHECK(sound.status == ReplayStatus::ok);
  CHECK(sound.ticks == 700);

  const Verdict verdict = check_script(purse_game("static-counter"), leap_script);
  CHECK(verdict.status == ReplayStatus::diverged);
  CHECK(verdict.tick <= 30U);
  CHECK(field_of(verdict.difference, "Purse").field == "coins");
}

TEST_CASE("diff finds the very tick of two builds' replays from a trace, or else a keyframe") {
  const bool trace = GENERATE(false, true);
  const Game original = purse_game();
  const ReplayDifference difference = diff_replays(
      Source::memory(record(original, leap_script)),
      Source::memory(record(purse_game("richer"), leap_script, {.trace = trace})), {&original, 1});
  CHECK_FALSE(difference.input);
  CHECK(difference.state->tick == 50);
  CHECK(difference.state->fields_tick == (trace ? 50U : 599U));
  CHECK(field_of(difference.state->difference, "Purse").actual == "5");
}

TEST_CASE("diff finds the very tick across a refactoring") {
  const Game added = purse_game("added-field");
  const ReplayDifference difference = diff_replays(
      Source::memory(record(purse_game(), leap_script)),
      Source::memory(record(added, std::string(leap_script) + "100 0 down KeyC")), {&added, 1});
  CHECK(difference.input->lines[1] == std::vector<std::string>{"100 0 down KeyC"});
  CHECK(difference.state->tick == 100);
  CHECK(difference.state->fields_tick == 100U);
}

TEST_CASE("shrinking merges a mouse stroke, and drops all that does not matter") {
  const Game game = purse_game();
  std::string text(leap_script);
  for (int tick = 100; tick < 190; ++tick) {
    text += std::to_string(tick) + " 1 look 1 0\n";
  }
  Script script = parse_script(text, "script", game.bindings);
  shrink(script, [&](const Script& candidate) {
    Simulation simulation(game, {});
    ReplayWriter writer(simulation, [](ByteView) {});
    record_script(simulation, candidate, writer);
    const std::vector<PlayerSummary> players = players_of(StateView(simulation));
    return !players.empty() && players.back().yaw.degrees() > 85;
  });
  CHECK(script.entries.size() == 2);
  CHECK(script.ticks <= 2);
}

}  // namespace reprise::test
