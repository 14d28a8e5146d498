#pragma once

#include "fake_network.hpp"
#include "link/link.hpp"
#include "native/datagram_framing.hpp"

namespace reprise::test {

/// A client's end of a pipe, which carries either a stream or datagrams.
class PipeSocket final : public ClientSocket {
 public:
  PipeSocket(std::shared_ptr<Pipe> pipe, bool udp) : pipe_(std::move(pipe)), udp_(udp) {}
  ~PipeSocket() override { pipe_->up.ended |= !pipe_->cut; }

  std::optional<std::string> read(const udp::Emit& deliver) override {
    return pipe_->read(pipe_->down, deliver) ? std::nullopt : std::optional<std::string>("reset");
  }
  void write(ByteView bytes) override { pipe_->write(pipe_->up, bytes); }
  std::unique_ptr<Framing> framing(std::uint64_t attempt, Instant now) const override {
    return udp_ ? datagram_framing(attempt, now) : ClientSocket::framing(attempt, now);
  }

 private:
  std::shared_ptr<Pipe> pipe_;
  bool udp_;
};

/// Presses each control once, in order, and numbers its commands, so that a replay shows which of
/// them it holds.
struct SimulatedPlayer {
  SimulatedPlayer(ClientOptions given, Instant now, ClientLink::Dial dial)
      : options(std::move(given)), session(options, now), link(options, std::move(dial)) {}

  ClientOptions options;
  ClientSession session;
  ClientLink link;
  std::shared_ptr<Pipe> pipe;
  std::vector<Control> pressed;
  int commands = 0;
  int commands_in_time = 0;  ///< later ones may be on their way as the match ends
  std::vector<Client::Event> events;
  bool holding = false;
  bool done = false;
  bool struck_unseated = false;  ///< by a fault, before its first Welcome

  void press() {
    let_go();
    pressed.push_back(static_cast<Control>(axis_count + pressed.size()));
    session.send(InputEvent::down(pressed.back()));
    holding = true;
  }
  void command(bool typed) {
    const std::string number = std::to_string(++commands);
    if (typed) {
      session.send_command("Shout reach=" + std::to_string(commands % 3) + " number=" + number);
    } else {
      session.command("number=" + number);
    }
  }
  void poll(Instant now) {
    link.poll(session, now);
    const std::span<const Client::Event> brought = session.inbox().events();
    events.insert(events.end(), brought.begin(), brought.end());
    session.inbox().clear();
  }
  void let_go() {
    if (std::exchange(holding, false)) {
      session.send(InputEvent::up(pressed.back()));
    }
  }
};

}  // namespace reprise::test
