#include "reprise/simulation.hpp"

#include <algorithm>
#include <tuple>

#include "world/engine.hpp"

namespace reprise {
namespace {

const detail::Engine& inside(const std::unique_ptr<World>& world) {
  return static_cast<const detail::Engine&>(*world);
}

}  // namespace

Simulation::Simulation(const Game& game, const MatchSetup& setup)
    : world_(std::make_unique<detail::Engine>(game, setup)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(const TickRecord& record) { detail::Engine::of(*world_).step(record); }

Tick Simulation::ticks() const { return inside(world_).now(); }

bool Simulation::over() const { return inside(world_).current_phase() == Phase::over; }

MatchResult Simulation::result() const {
  MatchResult result{over(), {}};
  world().each<PlayerState, Controller>(
      [&](ControllerId /*id*/, const PlayerState& player, const Controller& controller) {
        result.standings.push_back({player.index, detail::seat_of(&controller),
                                    std::string(player.name.view()), player.score, player.won,
                                    player.forfeited});
      });
  std::ranges::sort(result.standings, {}, [](const Standing& standing) {
    return std::tuple(!standing.won, standing.forfeited, -std::int64_t{standing.score},
                      standing.index);
  });
  return result;
}

int Simulation::seat_count() const { return inside(world_).config().seat_count(); }

bool Simulation::seat_taken(SeatId seat) const {
  return inside(world_).seat_input().find(seat) != nullptr;
}

const Game& Simulation::game() const { return inside(world_).config().game(); }

const MatchSetup& Simulation::setup() const { return inside(world_).config().setup(); }

const World& Simulation::world() const { return *world_; }

std::span<const EventView> Simulation::events() const { return inside(world_).events().views(); }

const Description& Simulation::description() const { return inside(world_).description(); }

std::uint64_t Simulation::hash() const {
  const Profile::Lap lap("hashing");
  return inside(world_).store().hash();
}

void Simulation::save(Snapshot& snapshot) const {
  snapshot.size_ = inside(world_).save(snapshot.words_);
}

void Simulation::restore(const Snapshot& snapshot) {
  detail::engine_of(*this).restore(snapshot.words_);
}

StateImage Simulation::image() const { return inside(world_).store().image(); }

void Simulation::load(const StateImage& image) { detail::engine_of(*this).load(image); }

detail::Engine& detail::engine_of(Simulation& simulation) {
  return static_cast<Engine&>(*simulation.world_);
}

}  // namespace reprise
