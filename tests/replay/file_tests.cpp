#include <reprise/games.hpp>

#include "file/framing.hpp"
#include "packing/zip.hpp"
#include "playback/resume.hpp"
#include "recordings.hpp"

namespace reprise::test {
namespace {

Bytes first_bytes(const Bytes& replay, std::size_t count) {
  return {replay.begin(), replay.begin() + static_cast<std::ptrdiff_t>(count)};
}

/// As `summarise`, for a file that may have no header.
ReplaySummary read_through(const Bytes& replay) {
  try {
    ReplayReader reader(Source::memory(replay));
    return summarise(reader);
  } catch (const ReplayError& error) {
    return {error.status, error.what()};
  }
}

/// The ticks in the chunks that end by this byte.
Tick ticks_before_byte(const std::vector<ChunkPlace>& chunks, std::size_t offset) {
  for (const ChunkPlace& place : chunks) {
    if (offset < place.end) {
      return place.ticks_before;
    }
  }
  return chunks.back().ticks_before;
}

void copy_chunk(const Chunk& content, Bytes& out) { append_frame(out, encode_chunk(content)); }

}  // namespace

TEST_CASE("a replay gives back every record and hash, in a live or a packed file") {
  const bool live = GENERATE(false, true);
  const Game game = games::arena();
  const RandomMatch match = record_random(game, 1300, 8, {.seed = 3, .bots = 2}, {.live = live});

  ReplayReader reader(Source::memory(match.replay));
  CHECK(reader.header().game == "arena");
  CHECK(reader.header().setup.seed == 3);
  std::vector<Tick> keyframes;
  for (Tick tick = 0; tick < 1300; ++tick) {
    REQUIRE(reader.next());
    REQUIRE(reader.record() == match.records[tick]);
    REQUIRE(reader.matches(match.hashes[tick]));
    REQUIRE_FALSE(reader.matches(match.hashes[tick] + 1));
    if (reader.keyframe() != nullptr) {
      keyframes.push_back(tick);
    }
  }
  CHECK_FALSE(reader.next());
  CHECK(reader.status() == ReplayStatus::ok);
  CHECK(keyframes == std::vector<Tick>{599, 1199, 1299});
  CHECK(reader.ending()->hash == match.hashes.back());
  CHECK(verify(match.replay, game).status == ReplayStatus::ok);
}

TEST_CASE("packed records keep extreme values, and seats in any order") {
  const Angle half = Angle::from_steps(INT16_MIN);
  const Angle most = Angle::from_steps(INT16_MAX);
  const TickRecord written{{{SeatChange::Verb::command, no_seat, std::string(256, '\xFF')},
                            {SeatChange::Verb::join, 1023, "Zoë"}},
                           {{1023, InputEvent::look(half, most)},
                            {1023, InputEvent::look(most, half)},
                            {0, InputEvent::aim(half, half)},
                            {14, InputEvent::set(Name("fire"), -32767)},
                            {29, InputEvent::axis(control("LeftStickX"), -1)},
                            {28, InputEvent::rewind(7.5_fx)},
                            {28, InputEvent::repeat(control("KeyW"))},
                            {28, InputEvent::repeat_axis(control("LeftTrigger"), 0.5_fx)},
                            {28, InputEvent::repeat_set(Name("fire"), 1)},
                            {28, InputEvent::release()}}};
  RecordPacker packer;
  packer.add(written);
  packer.add({});
  packer.add(written);

  RecordUnpacker unpacker;
  unpacker.open(packer.take().bytes);
  TickRecord read;
  for (const TickRecord& expected : {written, TickRecord{}, written}) {
    CHECK_THROWS_AS(unpacker.close(), DecodeError);
    unpacker.next(read);
    CHECK(read == expected);
  }
  unpacker.close();
}

TEST_CASE("every prefix of a replay is incomplete, and gives all its whole chunks") {
  const Bytes replay = record_random(purse_game(), 40, 2, {}, {.live = true}).replay;
  const std::vector<ChunkPlace> chunks = chunks_of(replay);
  for (std::size_t size = 0; size < replay.size(); ++size) {
    const ReplaySummary summary = read_through(first_bytes(replay, size));
    INFO("cut to " << size << " bytes: " << summary.problem);
    REQUIRE(summary.status == ReplayStatus::incomplete);
    REQUIRE(summary.ticks == ticks_before_byte(chunks, size));
  }
}

TEST_CASE("every flipped byte makes a replay damaged, and the ticks before it still count") {
  const Bytes replay = record_random(purse_game(), 40, 2, {}, {.live = true}).replay;
  const std::vector<ChunkPlace> chunks = chunks_of(replay);
  for (std::size_t at = 0; at < replay.size(); ++at) {
    Bytes flipped = replay;
    flipped[at] ^= at % 9 == 8 ? std::byte{0xFF} : std::byte{1} << (at % 9);
    const ReplaySummary summary = read_through(flipped);
    INFO("flipped byte " << at << ": " << summary.problem);
    REQUIRE(summary.status == ReplayStatus::damaged);
    REQUIRE(summary.ticks == ticks_before_byte(chunks, at));
  }
}

TEST_CASE("what lies after the good chunks decides between incomplete and damaged") {
  const Game game = purse_game();
  const Bytes replay = record(game, leap_script);
  Bytes longer = replay;
  longer.push_back(std::byte{0});
  CHECK(verify(longer, game).status == ReplayStatus::damaged);

  Bytes after_power_cut = first_bytes(replay, chunks_of(replay)[2].end);
  after_power_cut.resize(after_power_cut.size() + 100'000);
  const Verdict verdict = verify(after_power_cut, game);
  CHECK(verdict.status == ReplayStatus::incomplete);
  CHECK(verdict.ticks == 600);
}

TEST_CASE("comparing no ticks is never ok") {
  const Game game = purse_game();
  CHECK(verify(record(game, ""), game).status == ReplayStatus::incomplete);
}

TEST_CASE("a size past the limit is refused before anything is read or allocated") {
  const Game game = purse_game();
  const Bytes replay = record(game, leap_script);
  SECTION("of a chunk, in a file that is as large as it claims") {
    Bytes start = first_bytes(replay, chunks_of(replay)[0].end);
    for (const std::uint32_t word : {0U, ~0xF0000000U, 0xF0000000U}) {
      ByteWriter(start).integer(word);
    }
    std::size_t largest_read = 0;
    const Source huge{std::uint64_t{1} << 40U, [&](std::uint64_t offset, std::span<std::byte> out) {
                        largest_read = std::max(largest_read, out.size());
                        for (std::byte& byte : out) {
                          byte = offset < start.size() ? start[offset++] : std::byte{0};
                        }
                      }};
    const Verdict verdict = verify_replay(huge, {&game, 1});
    CHECK(verdict.status == ReplayStatus::damaged);
    CHECK_THAT(verdict.message, contains("more than the limit"));
    CHECK(largest_read <= 65536);
  }
  SECTION("of zipped bytes") {
    const std::uint32_t claim = GENERATE(0xF0000000U, 100'000'000U);
    const Verdict verdict = verify(rewrite(replay,
                                           [&](Chunk content, Bytes& out) {
                                             if (auto* run = std::get_if<chunk::Ticks>(&content)) {
                                               run->records.unzipped_size = claim;
                                             }
                                             copy_chunk(content, out);
                                           }),
                                   game);
    CHECK(verdict.status == ReplayStatus::damaged);
    CHECK_THAT(verdict.message, contains("claim"));
  }
}

TEST_CASE("a chunk that is lost, repeated or forged is damage, even with good checksums") {
  const Game game = purse_game();
  const Bytes replay = record(game, leap_script, {.live = true});
  const int copies = GENERATE(0, 2);
  const Verdict verdict = verify(rewrite(replay,
                                         [&](const Chunk& content, Bytes& out) {
                                           const auto* run = std::get_if<chunk::Ticks>(&content);
                                           const bool chosen = run != nullptr && run->first == 24;
                                           for (int i = 0; i < (chosen ? copies : 1); ++i) {
                                             copy_chunk(content, out);
                                           }
                                         }),
                                 game);
  CHECK(verdict.status == ReplayStatus::damaged);
  CHECK(verdict.ticks == (copies == 0 ? 24 : 36));

  FrameReader other(Source::memory(record(game, "699 - end")));
  const Bytes forged = rewrite(replay, [&](Chunk content, Bytes& out) {
    if (auto* keyframe = std::get_if<chunk::Keyframe>(&content)) {
      const std::size_t offset = chunks_of(record(game, "699 - end"))[2].begin;
      keyframe->state = std::get<chunk::Keyframe>(other.read(offset).chunk).state;
    }
    copy_chunk(content, out);
  });
  CHECK_THAT(verify(forged, game).message, contains("does not have the hash of its tick"));
}

TEST_CASE("one input changed at tick 50, with the checksum repaired, diverges at tick 50") {
  const Game game = purse_game();
  const Bytes replay = record(game, leap_script);
  const Bytes edited = rewrite(replay, [](Chunk content, Bytes& out) {
    RecordPacker packer;
    if (auto* run = std::get_if<chunk::Ticks>(&content); run != nullptr && run->first == 0) {
      RecordUnpacker unpacker;
      Bytes packed;
      unzip(run->records, packed);
      unpacker.open(packed);
      TickRecord input;
      for (Tick tick = 0; tick < run->hashes.size(); ++tick) {
        unpacker.next(input);
        if (tick == 50) {
          input.events.at(0).event = InputEvent::down(control("KeyS"));
        }
        packer.add(input);
      }
      run->records = {packer.take().bytes};
    }
    copy_chunk(content, out);
  });
  const Verdict verdict = verify(edited, game);
  CHECK(verdict.status == ReplayStatus::diverged);
  CHECK(verdict.tick == 50U);
  CHECK(verdict.inputs.back() == "50 0 down KeyS");
}

TEST_CASE("a newer version's chunks are skipped unless they are essential") {
  const Game game = purse_game();
  const bool essential = GENERATE(false, true);
  const Bytes newer = rewrite(record(game, leap_script), [&](const Chunk& content, Bytes& out) {
    copy_chunk(content, out);
    copy_chunk(chunk::Unknown{essential}, out);
  });
  const Verdict verdict = verify(newer, game);
  if (essential) {
    CHECK(verdict.status == ReplayStatus::incompatible);
    CHECK_THAT(verdict.message, contains("newer version"));
  } else {
    CHECK(verdict.status == ReplayStatus::ok);
    CHECK(verdict.ticks == 700);
    ReplayReader reader(Source::memory(newer));
    reader.seek(650);
    CHECK(reader.ticks() == 600);
  }
}

TEST_CASE("a newer format, or newer engine rules, are refused with both versions") {
  const Game game = purse_game();
  Bytes replay = record(game, leap_script);
  const Verdict rules = verify(
      with_header(replay, [](ReplayHeader& header) { header.setup.engine_rules = 9; }), game);
  CHECK(rules.status == ReplayStatus::incompatible);
  CHECK_THAT(rules.message, contains("engine rules version 9, and this build has versions 1 to 2"));

  replay[8] = std::byte{2};
  replay[12] = ~std::byte{2};
  const Verdict format = verify(replay, game);
  CHECK(format.status == ReplayStatus::incompatible);
  CHECK_THAT(format.message, contains("format 2, and this build reads up to 1"));
}

TEST_CASE("seeking gives the state and events that playing from the start does") {
  const Game game = games::arena();
  const RandomMatch match = record_random(game, 1900, 6, {.seed = 5, .bots = 3});
  const bool indexed = GENERATE(true, false);
  const Bytes replay = first_bytes(match.replay, match.replay.size() - (indexed ? 0 : 20));

  ReplayPlayer whole(Source::memory(replay), {&game, 1});
  std::vector<std::size_t> events;
  while (whole.step()) {
    events.push_back(whole.simulation().events().size());
  }
  ReplayPlayer player(Source::memory(replay), {&game, 1});
  for (const Tick tick : {1899U, 0U, 600U, 599U, 601U, 1250U, 1199U, 1199U, 17U, 1800U}) {
    REQUIRE(player.seek(tick));
    CHECK(player.hash() == match.hashes[tick]);
    CHECK(player.record() == match.records[tick]);
    CHECK(player.simulation().events().size() == events[tick]);
  }
  CHECK_FALSE(player.divergence());
  CHECK_FALSE(player.seek(1900));
}

TEST_CASE("seeking starts from a keyframe, and not from tick 0") {
  const Game recorded = purse_game();
  const Game throws_at_70 = purse_game("throws");
  ReplayPlayer player(Source::memory(record(recorded, leap_script)), {&throws_at_70, 1});
  CHECK(player.seek(650));
  CHECK_FALSE(player.seek(100));
  CHECK(player.ticks() == 70);
  CHECK(player.seek(69));
}

TEST_CASE("a match resumed from any cut ends as the uninterrupted one does") {
  const Game game = games::paddles();
  const RandomMatch match = record_random(game, 640, 2, {.seed = 1}, {.live = true});
  std::vector<std::size_t> cuts{match.replay.size() - 1};
  const std::vector<ChunkPlace> chunks = chunks_of(match.replay);
  for (std::size_t i = 1; i < chunks.size(); i += i < 48 ? 16 : 1) {
    cuts.insert(cuts.end(), {chunks[i].begin, chunks[i].end - 1});
  }
  for (const std::size_t cut : cuts) {
    Bytes file = first_bytes(match.replay, cut);
    const std::optional<UnfinishedReplay> resumed = read_unfinished(Source::memory(file));
    REQUIRE(resumed);
    Simulation simulation =
        catch_up(Source::memory(file), {&game, 1}, resumed->point.ticks, {.trusted = cut % 2 == 0});
    REQUIRE(simulation.ticks() == ticks_before_byte(chunks, cut));
    file.resize(resumed->point.bytes);
    ReplayWriter writer(simulation, resumed->point, append_to(file), {.live = true});
    while (simulation.ticks() < match.records.size()) {
      writer.step(simulation, match.records[simulation.ticks()]);
    }
    writer.finish(simulation);
    const Verdict verdict = verify(file, game);
    REQUIRE(verdict.status == ReplayStatus::ok);
    REQUIRE(verdict.hash == match.hashes.back());
  }
  CHECK_FALSE(read_unfinished(Source::memory(match.replay)));
}

TEST_CASE(
    "resuming refuses to cut off intact play, or to go on under a build that plays otherwise") {
  const Game game = purse_game();
  Bytes replay = record(game, leap_script, {.live = true});
  const std::vector<ChunkPlace> chunks = chunks_of(replay);
  replay.resize(chunks[8].end);
  const auto resume = [&](const Game& build) {
    std::optional<UnfinishedReplay> past = read_unfinished(Source::memory(replay));
    catch_up(Source::memory(replay), {&build, 1}, past->point.ticks);
    return past;
  };
  CHECK_THROWS_WITH(resume(purse_game("richer")), contains("plays tick 50 differently"));

  replay[chunks[8].end - 5] ^= std::byte{1};
  CHECK(resume(game)->point.bytes == chunks[7].end);
  replay[chunks[3].end - 5] ^= std::byte{1};
  CHECK_THROWS_WITH(resume(game), contains("cut off the play that follows"));
}

TEST_CASE("a recording of game code that threw reproduces the error, until it is fixed") {
  const Game broken = purse_game("throws");
  const Bytes replay = record(broken, leap_script);
  const Verdict again = verify(replay, broken);
  CHECK(again.status == ReplayStatus::crashed);
  CHECK(again.tick == 70U);
  CHECK(again.inputs.back() == "70 1 down KeyX");
  CHECK_THAT(again.message, contains("as it did when recorded: the purse is cursed"));

  const Verdict fixed = verify(replay, purse_game());
  CHECK(fixed.status == ReplayStatus::ok);
  CHECK_THAT(fixed.message, contains("no longer happens"));
}

TEST_CASE("replays A, B and A agree in one process, in turn and interleaved") {
  const std::vector<Game> both{games::arena(), games::paddles()};
  const RandomMatch a = record_random(both[0], 400, 4, {.seed = 1, .bots = 2});
  const RandomMatch b = record_random(both[0], 400, 3, {.seed = 2, .bots = 5});
  for (const RandomMatch* match : {&a, &b, &a}) {
    const Verdict verdict = verify_replay(Source::memory(match->replay), both);
    CHECK(verdict.status == ReplayStatus::ok);
    CHECK(verdict.hash == match->hashes.back());
  }
  ReplayPlayer first(Source::memory(a.replay), both);
  ReplayPlayer other(Source::memory(b.replay), both);
  ReplayPlayer again(Source::memory(a.replay), both);
  while (first.step() && other.step() && again.step()) {
    REQUIRE(first.hash() == again.hash());
  }
  CHECK(again.ticks() == 400);
  CHECK_FALSE((first.divergence() || other.divergence()));
}

}  // namespace reprise::test
