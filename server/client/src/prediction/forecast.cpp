#include "prediction/forecast.hpp"

#include <algorithm>

#include "reprise/world.hpp"
#include "world/inspection.hpp"

namespace reprise {

void Forecast::confirm(const TickRecord& record) {
  starts_again_ = starts_again_ || guesses_.empty() || guesses_.front() != record;
  if (!guesses_.empty()) {
    guesses_.pop_front();
  }
}

void Forecast::rebase(const Simulation& known, bool follows_from_confirmed) {
  known.save(known_);
  known_ticks_ = known.ticks();
  settled_ = inspection::last_entity(known);
  starts_again_ = starts_again_ || !follows_from_confirmed || !error_.empty();
  error_.clear();
}

void Forecast::clear() {
  scene_.clear();
  shown_ticks_.reset();
  ticks_ = 0;
}

std::size_t Forecast::count_right(const Guide& guide) {
  for (std::size_t at = 0; at < guesses_.size(); ++at) {
    guide.guess(known_ticks_ + static_cast<Tick>(at), record_);
    if (record_ != guesses_[at]) {
      return at;
    }
  }
  return guesses_.size();
}

bool Forecast::play_to(Simulation& simulation, const Goal& goal, Guide& guide, Instant now) {
  // For a clock that has gone back a little, it is smoother to wait.
  constexpr Tick longest_wait = 4;
  checked_ = {};
  if (!error_.empty()) {
    return false;
  }
  const bool waits = !goal.clock || goal.ticks + longest_wait >= ticks_;
  const Tick ticks = std::max({goal.ticks, waits ? ticks_ : 0, known_ticks_});
  const Tick skipped = goal.skipped;
  moved_at_ = ticks != ticks_ ? goal.clock : moved_at_;
  scene_.stand_still(!goal.clock || goal.clock != moved_at_);
  starts_again_ = starts_again_ || ticks < ticks_;
  const std::size_t wrong = starts_again_ ? 0 : guesses_.size() - count_right(guide);
  const bool starts_again =
      std::exchange(starts_again_, false) || wrong > (shown_ticks_ == ticks_ - 1 ? 1 : 0);
  if (starts_again) {
    simulation.restore(known_);
    guesses_.clear();
    guide.went_back(known_ticks_, std::max(ticks_, known_ticks_) - known_ticks_, false);
  } else if (wrong != 0) {
    simulation.restore(before_last_);
    guesses_.pop_back();
    guide.went_back(ticks_ - 1, 1, true);
  } else if (ticks == ticks_ || simulation.over()) {
    return false;
  }

  revised_.clear();
  const bool revises = shown_ticks_ && (starts_again || skipped != 0);
  try {
    step_to(simulation, ticks, revises ? std::optional(*shown_ticks_ + skipped) : std::nullopt,
            guide);
  } catch (const std::exception& error) {
    error_ = *error.what() == 0 ? "an exception" : error.what();
    simulation.restore(known_);
    guesses_.clear();
    revised_.clear();
    step_to(simulation, known_ticks_, std::nullopt, guide);
  }
  ticks_ = simulation.ticks();
  checked_ = scene_.update({before_, after_, revised_, settled_}, now);
  checked_ = skipped == 0 ? checked_ : SteadyScene::Checked{};
  return true;
}

void Forecast::step_to(Simulation& simulation, Tick ticks, std::optional<Tick> revised_at,
                       Guide& guide) {
  shown_ticks_.reset();
  while (simulation.ticks() < ticks && !simulation.over()) {
    if (simulation.ticks() == revised_at) {
      list(simulation, revised_);
    }
    if (simulation.ticks() + 1 == ticks) {
      simulation.save(before_last_);
      list(simulation, before_);
      shown_ticks_ = simulation.ticks();
    }
    guide.guess(simulation.ticks(), guesses_.emplace_back());
    simulation.step(guesses_.back());
    guide.stepped(simulation);
  }
  list(simulation, after_);
  if (!shown_ticks_) {
    before_ = after_;
    shown_ticks_ = simulation.ticks();
  }
}

void Forecast::list(const Simulation& simulation, Places& places) const {
  places.clear();
  const auto add = [&](ActorId actor, const Transform& transform, const Entity& entity) {
    places.push_back({actor, entity.type, {transform, inspection::roll(simulation, actor)}});
  };
  if (drawn_ == Actors::all) {
    simulation.world().each<Transform, Entity>(add);
    return;
  }
  simulation.world().each<Possession, Transform, Entity>(
      [&add](ActorId pawn, const Possession& /*by*/, const Transform& transform,
             const Entity& entity) { add(pawn, transform, entity); });
  // Or a rider would be drawn ahead of its lift.
  if (inspection::has_platforms(simulation)) {
    simulation.world().each<Platform, Transform, Entity>(
        [&](ActorId actor, const Platform& /*motion*/, const Transform& transform,
            const Entity& entity) {
          if (!simulation.world().has<Possession>(actor)) {
            add(actor, transform, entity);
          }
        });
  }
  std::ranges::sort(places, {}, &SteadyScene::Placed::actor);
}

}  // namespace reprise
