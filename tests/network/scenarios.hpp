#pragma once

// Ways of playing that run alike on a SimulatedRig and a SocketRig. Each is judged from the replay,
// not from what the client believes.

#include <vector>

#include "hosting/config.hpp"
#include "io/source.hpp"
#include "network/pilot.hpp"
#include "reprise/client.hpp"
#include "transport/connection.hpp"

namespace reprise::test {

using namespace std::chrono_literals;

inline constexpr Instant display_period = 7ms;

inline LinkConditions bad_link(std::uint64_t seed) { return {100ms, 20ms, 0.1, seed}; }

std::span<const Game> arena_only();
/// An endless round, with no warm-up and no damage unless the settings say so.
HostConfig arena_config(std::uint64_t seed, const std::vector<SettingValue>& settings = {});

struct Applied {
  Tick tick = 0;
  InputEvent event;
};
/// One seat's events in a replay. Throws unless the replay verifies.
std::vector<Applied> applied_events(const Source& replay, SeatId seat = 0);
std::vector<InputEvent> presses_among(const std::vector<Applied>& events);

struct Delivered {
  std::size_t presses = 0;
  bool exactly_once_in_order = false;
  std::size_t frames = 0;
  double on_time = 0;  ///< the share of frames that applied on their tick
  ClientStats stats;
};

/// Plays one seat, and marks each frame with its tick in an action that nothing reads.
class MarkedPlayer {
 public:
  template <class Rig>
  MarkedPlayer(Rig& rig, const LinkConditions& link, bool udp = true) : pilot_(link.seed) {
    auto& client = rig.join({.udp = udp, .before_frame = [this](Tick tick) { act(tick); }}, link);
    send_ = [&client](const InputEvent& event) { client.send(event); };
    stats_ = &client.stats();
    status_ = [&client] { return client.status(); };
  }

  /// Sends no more, so that all that was sent can arrive.
  void rest() { resting_ = true; }
  const ClientStats& stats() const { return *stats_; }
  ClientStatus status() const { return status_(); }
  std::size_t frames() const { return frames_; }
  Delivered judge(const Source& replay, SeatId seat = 0) const;

 private:
  void act(Tick tick);

  Pilot pilot_;
  std::function<void(const InputEvent&)> send_;
  std::function<ClientStatus()> status_;
  const ClientStats* stats_ = nullptr;
  std::vector<InputEvent> presses_;
  std::size_t frames_ = 0;
  bool resting_ = false;
};

template <class Rig>
Delivered play_alone(const LinkConditions& link, Instant time) {
  Rig rig(arena_config(link.seed, {{"warmup", "1"}}));
  MarkedPlayer player(rig, link);
  rig.run(time);
  player.rest();
  rig.run(2s);
  return player.judge(rig.finish());
}

struct Shots {
  int fired = 0;
  int hit = 0;

  double share() const { return static_cast<double>(hit) / fired; }
};
/// Counts the shots that met a soldier. Throws unless the replay verifies.
Shots count_shots(const Source& replay);
/// The event that faces the other player's chest, as it is drawn.
std::optional<InputEvent> face_rival(std::span<const Pose> scene, const Replica& replica);

/// One player strafes left and right, and the other shoots at it.
template <class Rig>
Shots duel(const LinkConditions& link, bool compensation, Instant time) {
  Rig rig(arena_config(link.seed, {{"boxes", "0"}}));
  auto& shooter = rig.join({.udp = true, .lag_compensation = compensation}, link);
  auto& target = rig.join({.udp = true});
  rig.run(2s);
  int frame = 0;
  rig.run(time, [&] {
    constexpr int frames_per_leg = 170;
    constexpr int frames_per_shot = 41;
    if (const auto facing = face_rival(target.scene(), target.replica())) {
      target.send(*facing);
    }
    if (frame % frames_per_leg == 0) {
      target.send(InputEvent::release());
      target.send(InputEvent::down(control(frame / frames_per_leg % 2 == 0 ? "KeyA" : "KeyD")));
    }
    const auto facing = face_rival(shooter.scene(), shooter.replica());
    if (++frame % frames_per_shot == 0 && facing) {
      shooter.send(*facing);
      shooter.send(InputEvent::down(control("Mouse0")));
      shooter.send(InputEvent::up(control("Mouse0")));
    }
  });
  return count_shots(rig.finish());
}

}  // namespace reprise::test
