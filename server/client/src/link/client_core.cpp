#include "link/client_core.hpp"

#include <algorithm>
#include <utility>

namespace reprise {

ClientCore::ClientCore(const ClientOptions& options, ClientLink::Dial dial, Instant now)
    : session(options, now), link_(options, std::move(dial)) {}

bool ClientCore::poll(Instant now) {
  if (std::exchange(polling_, true)) {
    fail("Client::poll was called from within before_frame");
  }
  const std::unique_ptr<bool, void (*)(bool*)> done(&polling_, [](bool* on) { *on = false; });
  if (!std::exchange(holds_inbox_, false)) {
    session.inbox().clear();
  }
  const std::uint64_t snapshots = session.stats().snapshots;
  link_.poll(session, now);
  if (!screen_ && !session.match().seats.empty()) {
    screen_.emplace(session.match().seats);
  }
  return session.stats().snapshots != snapshots;
}

void ClientCore::flush(Instant now) {
  if (!polling_) {
    link_.flush(session, now);
  }
}

void ClientCore::abandon(Instant now) {
  session.leave();
  link_.abandon(session, now);
}

Instant ClientCore::next_deadline() const {
  return std::min(session.next_deadline(), link_.next_deadline());
}

std::span<const Client::Event> ClientCore::events() const {
  return holds_inbox_ ? std::span<const Client::Event>() : session.inbox().events();
}

std::span<const Client::ChatLine> ClientCore::chat() const {
  return holds_inbox_ ? std::span<const Client::ChatLine>() : session.inbox().chat();
}

SceneView ClientCore::view(std::span<const Pose> scene, double seconds, std::size_t player) {
  const ControlRotation facing = session.aim(player);  // rejects a player that this client lacks
  const SeatId seat = screen_ ? session.match().seats[player] : no_seat;
  if (seat == no_seat) {
    return {};
  }
  const Replica& replica = session.predicted();
  const ControllerId controller = replica.player(seat).value_or(PlayerView{}).controller;
  SceneView shown = follow_scene(directors_[player], {replica, scene, controller, facing}, seconds);
  shown.view.viewport = viewport(player);
  return shown;
}

Viewport ClientCore::viewport(std::size_t player) const {
  return screen_ ? screen_->viewport(session.match().seats[player]) : Viewport{};
}

}  // namespace reprise
