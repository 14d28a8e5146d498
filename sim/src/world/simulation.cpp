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

std::optional<SeatId> seat_of(const Controller* controller) {
  return controller == nullptr || controller->seat == no_seat ? std::nullopt
                                                              : std::optional(controller->seat);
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
  world().each<PlayerState, Controller>([&](ControllerId /*id*/, const PlayerState& player,
                                            const Controller& controller) {
    result.standings.push_back({player.index, seat_of(&controller), std::string(player.name.view()),
                                player.score, player.won, player.forfeited});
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

const SeatActions& Simulation::actions(SeatId seat) const {
  const detail::Engine& engine = detail::Engine::of(*world_);
  return seat < engine.seat_count ? engine.seat_actions[seat] : engine.resting_seat;
}

const Description& Simulation::description() const { return state_of(world_).description; }

TableView Simulation::table(std::size_t index) const {
  return state_of(world_).columns[index].view();
}

std::uint64_t Simulation::table_revision(std::size_t index) const {
  return state_of(world_).columns[index].revision();
}

std::optional<SeatId> Simulation::owner(EntityId entity) const {
  const detail::Engine& engine = state_of(world_);
  const Possession* possession = engine.possessions.find(entity.value);
  return seat_of(
      engine.controllers.find(possession == nullptr ? entity.value : possession->controller.value));
}

bool Simulation::visible(SeatId seat, EntityId entity, std::size_t table) const {
  const detail::Engine& engine = state_of(world_);
  return engine.registry.mode->visible(engine, seat, entity, engine.columns[table].name);
}

bool Simulation::filters_visibility() const { return state_of(world_).registry.filters_visibility; }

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

void Simulation::drop_caches() {
  for (detail::Column& column : state_of(world_).columns) {
    column.drop_caches();
  }
  state_of(world_).caches_stale = true;
}

}  // namespace reprise
