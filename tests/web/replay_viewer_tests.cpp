#include "embedded/page.hpp"
#include "json/json_value.hpp"
#include "reprise/games.hpp"
#include "reprise/world.hpp"
#include "state/packed_rows.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"
#include "viewer/clips.hpp"
#include "viewer/event_lines.hpp"
#include "viewer/replay_viewer.hpp"
#include "viewer/scans.hpp"

namespace reprise::viewer {
namespace {

std::string record_bots(const test::TempFolder& folder, int bots, int ticks) {
  std::string path = folder / "match.rpl";
  test::run_reprise({"run", "--bots", std::to_string(bots), "--ticks", std::to_string(ticks),
                     "--set", "warmup=0", "--out", path})
      .expect(0);
  return path;
}

ReplayViewer view_of(const std::string& path, const PlaybackOptions& options = {}) {
  static const std::vector<Game> known{games::arena(), games::kickoff()};
  return {path, known, {options}};
}

/// Asks again and again, with no patience at all, as a page does on a slow machine.
template <class Ask>
std::vector<JsonValue> all_parts(const Run& run, std::string_view list, Ask ask) {
  std::vector<JsonValue> items;
  for (Scan scan{0, run.ticks, {}};;) {
    const JsonValue answer = JsonValue::parse(ask(scan));
    std::ranges::copy(answer[list].items(), std::back_inserter(items));
    if (answer["next"].is_null()) {
      return items;
    }
    scan.from = static_cast<Tick>(answer["next"].number());
  }
}

TEST_CASE("the stills of a clip add up to the state of each tick, in any order of seeks") {
  const test::TempFolder folder;
  const std::string path = record_bots(folder, 3, 700);
  // Under another setting, no keyframe of the file's is of any use.
  const PlaybackOptions options = GENERATE(PlaybackOptions{}, PlaybackOptions{{{"damage", "50"}}});
  ReplayViewer replay = view_of(path, options);
  Run& run = replay.run(0);
  const std::vector<Game> arena{games::arena()};
  ReplayPlayer straight(Source::file(path), arena, options);
  std::vector<std::uint64_t> hashes;
  while (straight.step()) {
    hashes.push_back(straight.hash());
  }
  for (const Tick from : {690U, 470U, 0U}) {
    const std::vector<Still> stills = clip_of(run, from, 20);
    CHECK(stills.size() == (from == 690 ? 10 : 20));
    StateImage image{std::vector<TableImage>(run.description().tables.size())};
    Tick tick = from;
    for (const Still& still : stills) {
      for (const ChangedTable& table : still.tables) {
        image.tables.at(table.index) = table.image;
      }
      CHECK(hash_of(run.description(), image) == hashes.at(tick));
      CHECK(still.tick == tick++);
    }
  }
  CHECK_THROWS_AS(clip_of(run, 700, 1), InputError);
  CHECK(clip_of(run, 0, 1'000'000).size() == max_clip_ticks);
}

TEST_CASE("a clip of a crowded match is cut short") {
  const test::TempFolder folder;
  ReplayViewer replay = view_of(record_bots(folder, 200, 120));
  CHECK(clip_of(replay.run(0), 0, 120).size() < 120);
}

TEST_CASE("a tick that is sketched has its contacts and the game's lines, and the same hash") {
  const test::TempFolder folder;
  const std::string path = folder / "cup.rpl";
  test::run_reprise({"run", "--game", "kickoff", "--bots", "4", "--ticks", "500", "--set",
                     "warmup=0", "--out", path})
      .expect(0);
  ReplayViewer replay = view_of(path);
  const std::vector<Still> stills = clip_of(replay.run(0), 0, 20);
  const auto count = [&](Sketch::Layer layer) {
    return std::ranges::count(stills.back().sketch.lines, layer, &Sketch::Line::layer);
  };
  CHECK(count(Sketch::Layer::game) == 4);
  CHECK(count(Sketch::Layer::contacts) > 0);
  Sketch sketch;
  for (Tick tick = 0; tick < 500; ++tick) {
    replay.run(0).seek(tick, &sketch);
  }
  CHECK(replay.run(0).hash() == replay.verdict().hash);
}

TEST_CASE("a plot follows a player from pawn to pawn, and a search finds each kill by name") {
  const test::TempFolder folder;
  const std::string path = record_bots(folder, 4, 3000);
  ReplayViewer replay = view_of(path);
  Run& run = replay.run(0);
  const auto search = [&](std::vector<std::string> words) {
    return all_parts(run, "events",
                     [&](Scan scan) { return find_events(run, scan, {{"kill"}, words}); });
  };
  const std::string exported = test::run_reprise({"export", path, "--what", "events"}).output;
  std::size_t kills = 0;
  for (std::size_t at = 0; (at = exported.find("\"kill\"", at)) != std::string::npos; ++at) {
    ++kills;
  }
  CHECK(search({}).size() == kills);
  const std::vector<JsonValue> deaths = search({"VICTIM=bot 2"});
  REQUIRE(deaths.size() >= 2);
  CHECK(deaths.size() < kills);

  const std::vector<JsonValue> points = all_parts(
      run, "points", [&](Scan scan) { return plot(run, scan, {"Health.points", 1, true, 1}); });
  std::vector<double> gaps;
  for (std::size_t at = 1; at < points.size(); ++at) {
    if (const double before = points[at - 1].items()[0].number();
        points[at].items()[0].number() != before + 1) {
      gaps.push_back(before + 1);
      CHECK(points[at].items()[1].number() == 100);
    }
  }
  REQUIRE(!gaps.empty());
  CHECK(gaps[0] == deaths[0]["tick"].number());
  CHECK_THROWS_WITH(plot(run, {0, 1}, {"Transform.position"}), test::contains("not one number"));
}

TEST_CASE("a search ignores case in any alphabet, and takes a field as the page shows it") {
  const test::TempFolder folder;
  ReplayViewer replay = view_of(record_bots(folder, 4, 600));
  Run& run = replay.run(0);
  Tick tick = 0;
  do {
    run.seek(tick++, nullptr);
  } while (run.simulation()->events().empty());
  EventLine line(run, run.simulation()->events().front());
  line.parts = {{"killer", "7", 7, "Ада Ö"}};
  CHECK(line.mentions(std::array<std::string, 2>{"аДА", "killer ада ö"}));
  CHECK_FALSE(line.mentions(std::array<std::string, 1>{"ада o"}));
}

TEST_CASE("beside another replay the viewer says how far both go, and what is wrong with it") {
  const test::TempFolder folder;
  const test::TempFolder other_folder;
  const std::string path = record_bots(folder, 2, 700);
  const std::vector<Game> arena{games::arena()};
  const ReplayViewer shorter(path, arena,
                             {.other_replay = OtherReplay{record_bots(other_folder, 2, 300),
                                                          ReplayStatus::damaged, "bad"}});
  CHECK_THAT(shorter.message(), test::contains("verdict is damaged, bad"));
  CHECK_THAT(shorter.message(), test::contains("in the 300 ticks that could be compared"));
  CHECK_THAT(shorter.message(), test::contains("has 700 ticks and the other 300"));

  // This build now plays both otherwise, but they agree.
  std::vector<Game> changed{games::arena()};
  changed[0].system([](World& world) {
    world.each<PlayerState>([&](ControllerId /*id*/, PlayerState& player) {
      player.score += world.tick() == 50 ? 1 : 0;
    });
  });
  const ReplayViewer same(path, changed,
                          {.other_replay = OtherReplay{path, ReplayStatus::diverged}});
  CHECK_FALSE(same.first_difference());
  CHECK_THAT(same.message(), test::contains("diverges from this replay on tick 50"));
}

TEST_CASE("under another setting the viewer has the very tick's fields, or says what it ignored") {
  const test::TempFolder folder;
  const std::string path = record_bots(folder, 4, 1300);
  PlaybackOptions options{.settings = {{"damage", "26"}}};
  const Verdict first = view_of(path, options).verdict();
  CHECK(first.fields_tick == first.tick);
  CHECK(first.difference.fields.at(0).component == "Health");

  options.ignored = {"Health"};
  const ReplayViewer past = view_of(path, options);
  CHECK_THAT(past.message(), test::contains("Health (ignored)"));
  CHECK(past.verdict().tick.value_or(UINT32_MAX) > first.tick);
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
  CHECK_THAT(refusal(3, {"view", replay, "--against", notes}), test::contains("notes.rpl"));
  CHECK_THAT(refusal(2, {"view", replay, "--against", replay, "--set", "damage=1"}),
             test::contains("two recordings"));
}

}  // namespace
}  // namespace reprise::viewer
