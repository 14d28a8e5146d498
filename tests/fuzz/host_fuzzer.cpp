// A client's whole stream, into a host that has seated it. Whatever it says, the match goes on.

#include <cstdlib>

#include "hosting/host.hpp"
#include "reprise/games.hpp"
#include "transport/message_buffer.hpp"

namespace reprise::test {
namespace {

/// Gives one message on each wake-up, and then closes.
class ScriptedConnection final : public Connection {
 public:
  ScriptedConnection(bool greets, ByteView stream) {
    if (greets) {
      input_.append(wire::Encoder().encode(wire::Hello{.seats = {{"A"}, {"B", 2}}}));
    }
    input_.append(stream);
  }

  ByteView receive() override {
    resting_ = !resting_;
    const ByteView message = resting_ ? ByteView() : input_.next();
    ended_ |= !resting_ && message.empty();
    return message;
  }
  void send(ByteView /*message*/, Delivery /*delivery*/) override {}
  Status status() const override { return ended_ ? Status::closed : Status::open; }
  std::string address() const override { return "127.0.0.1"; }

 private:
  MessageBuffer input_;
  bool resting_ = true;
  bool ended_ = false;
};

void host_stream(ByteView stream, bool step_mode) {
  static const std::array games{games::arena()};
  HostConfig config;
  config.plan.setup.settings = {{"warmup", "0"}, {"boxes", "1"}};
  config.step = {.enabled = step_mode, .players = 2};
  Instant now{};
  hosting::Host host(games, config,
                     {.now = [&now] { return now; },
                      .unix_time = [] { return 0; },
                      .random = [] { return 1; },  // and so the epoch is 1
                      .request_wake = [](std::size_t) {}});
  host.accept(std::make_unique<ScriptedConnection>(true, stream));
  host.accept(std::make_unique<ScriptedConnection>(false, stream));
  for (int wake = 0; wake < 16; ++wake) {
    now = *host.wake(0);
  }
  if (host.context().metrics.game_errors.value() != 0) {
    std::abort();
  }
}

}  // namespace
}  // namespace reprise::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const bool step_mode : {false, true}) {
    reprise::test::host_stream(std::as_bytes(std::span(data, size)), step_mode);
  }
  return 0;
}
