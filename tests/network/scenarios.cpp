#include "network/scenarios.hpp"

#include <algorithm>

#include "checks/verify.hpp"
#include "reprise/games.hpp"
#include "reprise/world.hpp"
#include "state/packed_rows.hpp"

namespace reprise::test {
namespace {

/// Every touch layout declares it, and `arena` ignores it.
constexpr Name marker{"mute"};

/// Calls `visit(player)` after each tick.
template <class Visit>
void play_back(const Source& replay, Visit visit) {
  if (const Verdict verdict = verify_replay(replay, arena_only());
      verdict.status != ReplayStatus::ok) {
    throw std::runtime_error("the replay does not verify: " + verdict.message);
  }
  for (ReplayPlayer player(replay, arena_only()); player.step();) {
    visit(player);
  }
}

}  // namespace

std::span<const Game> arena_only() {
  static const Game game = games::arena();
  return {&game, 1};
}

HostConfig arena_config(std::uint64_t seed, const std::vector<SettingValue>& settings) {
  HostConfig config;
  config.plan.random_seed = false;
  config.plan.setup = {.seed = seed,
                       .settings = {{"warmup", "0"}, {"damage", "0"}, {"time_limit", "0"}}};
  std::ranges::copy(settings, std::back_inserter(config.plan.setup.settings));
  return config;
}

std::vector<Applied> applied_events(const Source& replay, SeatId seat) {
  std::vector<Applied> applied;
  play_back(replay, [&](const ReplayPlayer& player) {
    for (const SeatEvent& entry : player.record().events) {
      if (entry.seat == seat) {
        applied.push_back({player.ticks() - 1, entry.event});
      }
    }
  });
  return applied;
}

std::vector<InputEvent> presses_among(const std::vector<Applied>& events) {
  std::vector<InputEvent> presses;
  for (const auto& [tick, event] : events) {
    if (event.verb == InputEvent::Verb::down || event.verb == InputEvent::Verb::up) {
      presses.push_back(event);
    }
  }
  return presses;
}

void MarkedPlayer::act(Tick tick) {
  if (resting_ || !send_) {
    return;
  }
  ++frames_;
  send_(InputEvent::set(marker, Fixed::from_raw(tick)));
  for (const InputEvent& event : pilot_.next()) {
    send_(event);
    if (event.verb != InputEvent::Verb::look) {
      presses_.push_back(event);
    }
  }
}

Delivered MarkedPlayer::judge(const Source& replay, SeatId seat) const {
  const std::vector<Applied> applied = applied_events(replay, seat);
  const auto on_time = std::ranges::count_if(applied, [](const Applied& entry) {
    return entry.event == InputEvent::set(marker, Fixed::from_raw(entry.tick));
  });
  return {presses_.size(), presses_among(applied) == presses_, frames_,
          static_cast<double>(on_time) / static_cast<double>(frames_), *stats_};
}

Shots count_shots(const Source& replay) {
  Shots shots;
  play_back(replay, [&](const ReplayPlayer& player) {
    const Simulation& simulation = player.simulation();
    for (const EventView& event : simulation.events()) {
      const Field& type = simulation.description().events[event.type];
      if (type.name == "shot") {
        const std::vector<Leaf> fields = leaves(type);
        const auto target = static_cast<std::uint32_t>(
            read_leaf(*std::ranges::find(fields, "target", &Leaf::path), event.packed.data()));
        ++shots.fired;
        shots.hit += simulation.world().has<Possession>({target}) ? 1 : 0;
      }
    }
  });
  return shots;
}

std::optional<InputEvent> face_rival(std::span<const Pose> scene, const Replica& replica) {
  const auto self = std::ranges::find_if(scene, &Pose::predicted);
  const auto rival = std::ranges::find_if(scene, [&](const Pose& pose) {
    return !pose.predicted && replica.find<Possession>(pose.actor);
  });
  if (self == scene.end() || rival == scene.end()) {
    return std::nullopt;
  }
  const Vec3 line = rival->transform.position - self->transform.position - Vec3{0, 0.6_fx, 0};
  return InputEvent::aim(yaw_of(line), pitch_of(line));
}

}  // namespace reprise::test
