#include "embedded/page.hpp"
#include "json/json_writer.hpp"
#include "reprise/games.hpp"
#include "state/packed_rows.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"
#include "viewer/marks.hpp"
#include "viewer/replay_viewer.hpp"

namespace reprise::viewer {
namespace {

std::string record_bots(const test::TempFolder& folder, int bots, int ticks) {
  std::string path = folder / "match.rpl";
  test::run_reprise({"run", "--bots", std::to_string(bots), "--ticks", std::to_string(ticks),
                     "--set", "warmup=0", "--out", path})
      .expect(0);
  return path;
}

ReplayViewer view_arena(const std::string& path) {
  static const std::vector<Game> arena{games::arena()};
  return {path, arena, {}, [](Tick /*tick*/) {}};
}

TEST_CASE("marks of a very long replay are a bounded sample, spread evenly") {
  MarkCollector marks;
  for (Tick tick = 0; tick < 100'000; ++tick) {
    marks.add("step", tick);
    marks.add("step", tick);
  }
  const MarkTrack track = marks.tracks().at(0);
  CHECK(track.total == 100'000);
  CHECK(track.ticks.size() <= MarkCollector::max_marks_of_a_kind);
  std::vector<Tick> even;
  for (Tick tick = 0; tick < 100'000; tick += track.ticks.at(1)) {
    even.push_back(tick);
  }
  CHECK(track.ticks == even);
}

TEST_CASE("the stills of a clip add up to the state of each tick, in any order of seeks") {
  const test::TempFolder folder;
  ReplayViewer replay = view_arena(record_bots(folder, 3, 700));
  for (const Tick from : {690U, 590U, 0U}) {
    const std::vector<Still> stills = replay.clip(from, 20);
    CHECK(stills.size() == (from == 690 ? 10 : 20));
    const Description& description = replay.simulation().description();
    StateImage image{std::vector<TableImage>(description.tables.size())};
    Tick tick = from;
    for (const Still& still : stills) {
      for (const TableRows& table : still.tables) {
        image.tables.at(table.index) = table.image;
      }
      CHECK(still.tick == tick++);
      CHECK(hash_text(hash_of(description, image)) == still.hash);
    }
  }
  CHECK_THROWS_AS(replay.clip(700, 1), InputError);
  CHECK(replay.clip(0, 1'000'000).size() == ReplayViewer::max_clip_ticks);
}

TEST_CASE("a clip of a crowded match is cut short") {
  const test::TempFolder folder;
  ReplayViewer replay = view_arena(record_bots(folder, 200, 120));
  CHECK(replay.clip(0, 120).size() < 120);
}

TEST_CASE("under another setting the viewer has the very tick's fields, or says what it ignored") {
  const test::TempFolder folder;
  const std::string path = record_bots(folder, 4, 1300);
  const std::vector<Game> arena{games::arena()};
  PlaybackOptions options{.settings = {{"damage", "26"}}};
  const auto outline = [&] { return ReplayViewer(path, arena, options, [](Tick) {}).outline(); };
  const Divergence first = outline().divergence.value();
  CHECK(first.fields_tick == first.tick);
  CHECK(first.fields.at(0).component == "Health");

  options.ignored = {"Health"};
  const Outline past = outline();
  CHECK_THAT(past.message, test::contains("Health (ignored)"));
  CHECK((!past.divergence || past.divergence->tick > first.tick));
}

TEST_CASE("view refuses what it cannot show, and says why") {
  const test::TempFolder folder;
  const std::string replay = record_bots(folder, 1, 10);
  const auto refusal = [](int exit_code, const test::Arguments& arguments) {
    return test::run_reprise(arguments).expect(exit_code).errors;
  };
  if (!has_page()) {
    CHECK(refusal(2, {"view", replay}).find("-DREPRISE_WEB=ON") != std::string::npos);
    return;
  }
  const std::string notes = folder.write("notes.rpl", "This is no replay, but a note about one.");
  CHECK(refusal(3, {"view", notes}).find("notes.rpl") != std::string::npos);
  CHECK(refusal(2, {"view", replay, "--http", "0.0.0.0:0"}).find("--open") != std::string::npos);
  CHECK(refusal(2, {"view", replay, "--set", "damge=1"}).find("damage") != std::string::npos);
}

}  // namespace
}  // namespace reprise::viewer
