// Keyframes whose hashes are right but whose state no match reached. The input is a list of
// changes to a sample state, which is then shown, compared, loaded and played on.

#include "checks/compare.hpp"
#include "file/game_error.hpp"
#include "packed/packed_state.hpp"
#include "sample_match.hpp"

namespace reprise::test {
namespace {

class Subject {
 public:
  explicit Subject(const Game& game) : simulation_(sample_match(game, 120, replay_)) {
    pack_state(simulation_, Tables::all, packed_);
    simulation_.save(sound_);
  }

  void try_changes(ByteView changes) {
    StateImage image;
    try {
      unpack_state(patched(packed_, changes), simulation_.description(), image);
    } catch (const DecodeError&) {
      return;
    }
    simulation_.restore(sound_);
    const StateView state(simulation_.description(), image);
    std::string text;
    JsonWriter json(text);
    write_entities(json, state);
    compare_states(state, StateView(simulation_));

    // The engine may refuse the state, at once or in play, but it must not misbehave.
    error_from([&] {
      simulation_.load(image);
      RandomInput input(2, 2);
      TickRecord record;
      for (int tick = 0; tick < 4; ++tick, record.clear()) {
        input.next(simulation_, record);
        simulation_.step(record);
      }
    });
  }

 private:
  Bytes replay_;
  Simulation simulation_;
  Bytes packed_;
  Snapshot sound_;
};

}  // namespace
}  // namespace reprise::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace reprise::test;
  static std::vector<Subject> subjects(bundled_games().begin(), bundled_games().end());
  subjects[size % subjects.size()].try_changes(std::as_bytes(std::span(data, size)));
  return 0;
}
