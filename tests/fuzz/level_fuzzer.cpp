// Level files. One that is accepted is opened, recorded and played for a few ticks, and the
// recording must verify.

#include "checks/verify.hpp"
#include "io/text_encoding.hpp"
#include "reprise/level_file.hpp"
#include "sample_match.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace reprise;
  Bytes replay;
  try {
    const Level level = parse_level(as_utf8({data, data + size}), "level.toml");
    Simulation simulation(test::bundled_games().front(),
                          {.bots = 1, .settings = {{"warmup", "0"}}, .levels = {level}});
    ReplayWriter writer(simulation, [&](ByteView bytes) { ByteWriter(replay).bytes(bytes); });
    for (int tick = 0; tick < 3; ++tick) {
      writer.step(simulation, {});
    }
    writer.finish(simulation);
  } catch (const InputError& error) {
    test::require(std::string_view(error.what()).starts_with("level.toml:"));
    return 0;
  } catch (const ContractError&) {
    return 0;  // The values suit their types, but not the game.
  }
  test::require(verify_replay(Source::memory(replay), test::bundled_games()).status ==
                ReplayStatus::ok);
  return 0;
}
