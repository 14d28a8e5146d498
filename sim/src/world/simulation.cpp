#include "reprise/simulation.hpp"

#include <algorithm>
#include <tuple>

#include "state/hash.hpp"
#include "world/engine.hpp"

namespace reprise {
namespace {

/// For what reads or writes the state alone, and so need not wait for the caches.
detail::Engine& state_of(const std::unique_ptr<World>& world) {
  return static_cast<detail::Engine&>(*world);
}

}  // namespace

Simulation::Simulation(const Game& game, const MatchSetup& setup)
    : world_(std::make_unique<detail::Engine>(game, setup)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(const TickRecord& record) { detail::Engine::of(*world_).step(record); }

Tick Simulation::ticks() const { return state_of(world_).now(); }

bool Simulation::over() const { return state_of(world_).match[0].phase == Phase::over; }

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

int Simulation::seat_count() const { return state_of(world_).seat_count; }

bool Simulation::seat_taken(SeatId seat) const {
  return state_of(world_).taken_seats.find(seat) != nullptr;
}

const Game& Simulation::game() const { return state_of(world_).game; }

const MatchSetup& Simulation::setup() const { return state_of(world_).setup; }

const World& Simulation::world() const { return *world_; }

std::span<const EventView> Simulation::events() const { return state_of(world_).events.views(); }

const Description& Simulation::description() const { return state_of(world_).description; }

std::uint64_t Simulation::hash() const {
  detail::StateHash hash;
  for (const detail::Column& column : state_of(world_).columns) {
    if (column.hashed) {
      hash.add(column.hashes());
    }
  }
  return hash.value();
}

void Simulation::save(Snapshot& snapshot) const {
  state_of(world_).save(snapshot.bytes_, snapshot.size_);
}

void Simulation::restore(const Snapshot& snapshot) {
  state_of(world_).restore({snapshot.bytes_.data(), snapshot.size_});
}

StateImage Simulation::image() const {
  StateImage image;
  for (const detail::Column& column : state_of(world_).columns) {
    const auto [keys, rows] = column.view();
    image.tables.push_back({{keys.begin(), keys.end()}, {rows.begin(), rows.end()}});
  }
  return image;
}

void Simulation::load(const StateImage& image) { state_of(world_).load(image); }

}  // namespace reprise
