#include "network/simulated_rig.hpp"

#include "native/datagram_framing.hpp"
#include "network/scenarios.hpp"

namespace reprise::test {

class SimulatedRig::Socket final : public ClientSocket {
 public:
  explicit Socket(SimulatedRig& rig)
      : rig_(rig),
        address_{.port = static_cast<std::uint32_t>(rig.to_ports_.size())},
        inbox_(rig.to_ports_[address_.port]) {}

  std::optional<std::string> read(const udp::Emit& deliver) override {
    for (const Bytes& datagram : std::exchange(inbox_, {})) {
      deliver(datagram);
    }
    return std::nullopt;
  }
  void write(ByteView datagram) override {
    if (!rig_.cut) {
      rig_.to_host_.add(address_, datagram);
    }
  }

  std::unique_ptr<Framing> framing(std::uint64_t attempt, Instant now) const override {
    return datagram_framing(attempt, now);
  }

 private:
  SimulatedRig& rig_;
  udp::PeerAddress address_;
  std::vector<Bytes>& inbox_;
};

SimulatedRig::SimulatedRig(HostConfig config)
    : host_(std::make_unique<hosting::Host>(
          arena_only(), std::move(config),
          hosting::Environment{
              .now = [this] { return now_; },
              .unix_time = [] { return 0; },
              .random = [] { return 42; },
              .request_wake = [this](std::size_t /*thread*/) { wake_requested_ = true; },
              .storage = &disk_,
              .key = std::string(32, 'k')})) {
  restart_listener();
  host_->begin(false);
}

ClientSession& SimulatedRig::join(ClientOptions options, const LinkConditions& link) {
  options.udp = true;
  options.link = link;
  players_.emplace_back(options, now_, [this] { return std::make_unique<Socket>(*this); });
  return players_.back().session;
}

void SimulatedRig::run(Instant time, const std::function<void()>& frame) {
  constexpr std::chrono::milliseconds step{1};
  for (const Instant end = now_ + time; now_ < end; now_ += step) {
    while (!host_stalls && next_wake_ && (wake_requested_ || now_ >= *next_wake_)) {
      wake_host();
    }
    if (clients_stall) {
      continue;
    }
    for (Player& player : players_) {
      player.link.poll(player.session, now_);
    }
    if (frame && now_ % display_period < step) {
      frame();
    }
  }
}

void SimulatedRig::wake_host() {
  for (const udp::Batch::Entry& entry : to_host_.entries) {
    listener_->take(entry.peer, to_host_.datagram(entry), now_);
  }
  to_host_.clear();
  wake_requested_ = false;
  next_wake_ = host_->wake(0);
  udp::Batch replies;
  listener_->flush(now_, replies);
  for (const udp::Batch::Entry& entry : replies.entries) {
    if (const ByteView datagram = replies.datagram(entry); !cut) {
      to_ports_[entry.peer.port].emplace_back(datagram.begin(), datagram.end());
    }
  }
}

Source SimulatedRig::finish() {
  host_->stop();
  run(std::chrono::milliseconds(300));
  return Source::memory(disk_.only_file());
}

}  // namespace reprise::test
