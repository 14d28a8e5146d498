#include "reprise/playback.hpp"

#include "playback/player.hpp"

namespace reprise {

struct Playback::State {
  ReplayPlayer player;

  /// The player remembers a divergence even once it has gone back before it.
  void require_faithful_so_far() const {
    if (player.error() || player.divergence().value_or(player.ticks()) < player.ticks()) {
      player.require_faithful();
    }
  }
};

Playback::Playback(const std::string& path, std::span<const Game> games,
                   const std::vector<std::string>& ignored)
    : state_(std::make_unique<State>(
          State{ReplayPlayer(Source::file(path), games, {.ignored = ignored})})) {}

Playback::Playback(Playback&&) noexcept = default;
Playback& Playback::operator=(Playback&&) noexcept = default;
Playback::~Playback() = default;

bool Playback::step() {
  const bool played = state_->player.step();
  state_->require_faithful_so_far();
  const ReplayReader& reader = state_->player.reader();
  if (!played && reader.status() != ReplayStatus::ok) {
    refuse_missing_tick(reader, reader.ticks());
  }
  return played;
}

void Playback::seek(Tick tick) {
  const bool reached = state_->player.seek(tick);
  state_->require_faithful_so_far();
  if (!reached) {
    refuse_missing_tick(state_->player.reader(), tick);
  }
}

const Simulation& Playback::simulation() const { return state_->player.simulation(); }

const std::vector<std::string>& Playback::not_compared() const {
  return state_->player.comparison().left_out().missing;
}

const TickRecord& Playback::record() const { return state_->player.record(); }

}  // namespace reprise
