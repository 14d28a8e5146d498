#include "lan.hpp"

#include "hosting/simulated_player.hpp"
#include "session/scene_camera.hpp"

namespace reprise::test {

HostConfig match_with(std::vector<SettingValue> settings, std::uint64_t seed) {
  HostConfig config;
  config.plan.random_seed = false;
  config.plan.setup = {.seed = seed, .settings = std::move(settings)};
  return config;
}

ActorId Lan::Guest::pawn() {
  return session.predicted().player(session.match().seats.at(0)).value_or(PlayerView{}).pawn;
}

Pose Lan::Guest::pose_of(ActorId actor) {
  const std::span<const Pose> scene = session.scene();
  const auto pose = std::ranges::find(scene, actor, &Pose::actor);
  if (pose == scene.end()) {
    throw std::runtime_error("the actor is not in the scene");
  }
  return *pose;
}

Lan::Lan(Game played, HostConfig config)
    : game(std::move(played)), rig(std::move(config), {&game, 1}) {
  listener_.emplace(*rig.host, Limits().send_queue_bytes);
}

ClientOptions Lan::by_snapshots(std::chrono::milliseconds round_trip) const {
  return {.address = "the server", .udp = true, .link = {round_trip}, .games = {&game}};
}

ClientOptions Lan::by_rollback(std::chrono::milliseconds round_trip) const {
  ClientOptions options = by_snapshots(round_trip);
  options.rollback.enabled = true;
  return options;
}

std::shared_ptr<Pipe> Lan::connect(bool udp) {
  return udp ? ports_.emplace_back(std::make_shared<Pipe>(rig.now)) : rig.connect().pipe;
}

Lan::Guest& Lan::join(const ClientOptions& options) {
  const auto index = static_cast<std::ptrdiff_t>(guests_.size());
  return guests_.emplace_back(options, rig.now, [this, index, udp = options.udp] {
    Guest& guest = *std::next(guests_.begin(), index);
    guest.pipe = connect(udp);
    return std::make_unique<PipeSocket>(guest.pipe, udp);
  });
}

void Lan::carry_datagrams() {
  for (std::uint32_t port = 0; port < ports_.size(); ++port) {
    ports_[port]->read(ports_[port]->up, [&](ByteView datagram) {
      listener_->take({.port = port}, datagram, rig.now);
    });
  }
  udp::Batch replies;
  listener_->flush(rig.now, replies);
  for (const udp::Batch::Entry& entry : replies.entries) {
    ports_[entry.peer.port]->write(ports_[entry.peer.port]->down, replies.datagram(entry));
  }
}

void Lan::run(Instant time, const std::function<void()>& frame) {
  for (const Instant end = rig.now + time; rig.now < end;) {
    carry_datagrams();
    rig.run_for(step);
    carry_datagrams();
    for (Guest& guest : guests_) {
      if (!guest.stalled) {
        guest.link.poll(guest.session, rig.now);
        std::ranges::copy(guest->inbox().events(), std::back_inserter(guest.events));
        guest->inbox().clear();
      }
    }
    if (frame) {
      frame();
    }
  }
}

void Lan::restart() {
  rig.crash();
  listener_.reset();
  rig.start();
  listener_.emplace(*rig.host, Limits().send_queue_bytes);
}

}  // namespace reprise::test
