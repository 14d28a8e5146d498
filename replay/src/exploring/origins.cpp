#include "exploring/origins.hpp"

#include "playback/old_commands.hpp"
#include "playback/recorded_setup.hpp"

namespace reprise::exploring {

Simulation Origins::begin(std::size_t origin) const {
  if (replays.empty()) {
    return {*game, setup};
  }
  return simulation_for(ReplayReader(Source::file(replays[origin])).header(), games);
}

LegInput::LegInput(const Origins& origins, std::size_t origin, const Leg& leg,
                   const Simulation& simulation) {
  if (leg.recorded) {
    const Source source = Source::file(origins.replays[origin]);
    comparison_.emplace(source, reader_.emplace(source).header().description, simulation);
  } else {
    improviser_.emplace(leg, origins.players, simulation);
  }
}

bool LegInput::next(const Simulation& simulation, TickRecord& record) {
  if (improviser_) {
    record.clear();
    improviser_->next(simulation, record);
    return true;
  }
  if (!next_input(*reader_, simulation, record)) {
    return false;
  }
  last_to_act_ = record.events.empty() ? last_to_act_ : record.events.back().seat;
  return true;
}

void LegInput::compare(const Simulation& simulation) {
  if (comparison_ && !divergence_ && reader_->ticks() == simulation.ticks() &&
      comparison_->judge(simulation, *reader_) == Comparison::Outcome::different) {
    divergence_ = simulation.ticks() - 1;
  }
}

std::string LegInput::doubt() const {
  if (divergence_) {
    return "this build plays a replay differently from tick " + std::to_string(*divergence_) +
           ", so its input may lead elsewhere";
  }
  return reader_ && reader_->status() == ReplayStatus::incomplete ? "a replay is cut short" : "";
}

void LegInput::require_sound() const {
  if (reader_ && reader_->status() == ReplayStatus::damaged) {
    throw ReplayError(reader_->status(), reader_->problem());
  }
}

}  // namespace reprise::exploring
