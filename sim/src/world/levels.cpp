// Opening and closing levels, and the phases of a match.

#include <algorithm>

#include "text/words.hpp"
#include "world/engine.hpp"

namespace reprise {
namespace detail {

const LevelEntry* Engine::find_level(Name level) const {
  const auto found =
      std::ranges::find(levels, level, [](const auto& entry) { return Name(entry.name); });
  return found == levels.end() ? nullptr : &*found;
}

void Engine::open(const LevelEntry& level) {
  set_phase(Phase::waiting);
  match.edit_row(0) = {Phase::waiting, Name(level.name), now(), 0};
  emit(WorldOpened{Name(level.name)});

  building_level = true;
  level.build(*this);
  building_level = false;
  for (std::uint32_t row = 0, end = transforms.size(); row < end; ++row) {
    begin_play(ActorId{{transforms.key(row)}});
  }
  registry.mode->begin_play(*this);
  for (const SeatId seat : seats()) {
    registry.mode->seat_joined(*this, seat);
  }
  registry.mode->add_bots(*this, static_cast<int>(setup.bots));
  deliver_events();
  flush();
  if (requested_level != nullptr) {
    // It would have to outlive the tick, and it is not state.
    fail("a level cannot ask for another as it opens: ask from the mode's tick or a timer");
  }
}

void Engine::close_level() {
  for (std::uint32_t row = controllers.size(); row-- > 0;) {
    end_play({controllers.key(row)}, EndReason::level_closed);
  }
  for (std::uint32_t row = transforms.size(); row-- > 0;) {
    end_play({transforms.key(row)}, EndReason::level_closed);
  }
  registry.mode->end_play(*this);
  emit(WorldClosed{match[0].level});
  deliver_events();

  for (Column& column : columns) {
    if (column.lifetime != Lifetime::match) {
      column.clear();
      if (column.scope == Scope::match) {
        column.add(0);
      }
    }
  }
  forget_world();
}

void Engine::forget_world() {
  doomed.clear();
  any_destroyed_ = false;
  requested_level = nullptr;
  building_level = false;
  drivers.clear();
  tickers.clear();
  proxies.clear();
  broad_phase.clear();
  player_indexes.reset(entities.table().capacity());
}

}  // namespace detail

std::string_view World::level() const {
  return engine().find_level(state<MatchState>().level)->name;
}

void World::open_level(std::string_view name) {
  detail::Engine& inside = engine();
  inside.requested_level = inside.find_level(Name(name));
  if (inside.requested_level == nullptr) {
    std::vector<std::string_view> names;
    names.reserve(inside.levels.size());
    for (const detail::LevelEntry& known : inside.levels) {
      names.emplace_back(known.name);
    }
    fail(unknown_word("level", name, names));
  }
}

void World::open_next_level() {
  detail::Engine& inside = engine();
  const auto next = static_cast<std::size_t>(inside.find_level(state<MatchState>().level) -
                                             inside.levels.data()) +
                    1;
  inside.requested_level = &inside.levels[next < inside.rotation ? next : 0];
}

void World::set_phase(Phase phase) {
  const MatchState before = state<MatchState>();
  if (phase != before.phase) {
    engine().match.edit_row(0) = {phase, before.level, tick(), 0};
    emit(PhaseChanged{phase, before.phase});
  }
}

void World::finish(ControllerId winner) {
  if (auto* player = find<PlayerState>(winner)) {
    player->won = true;
  }
  set_phase(Phase::over);
}

void World::show_countdown(Delay delay) {
  engine().match.edit_row(0).deadline = tick() + ticks_in(delay);
}

}  // namespace reprise
