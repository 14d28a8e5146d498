#pragma once

#include <random>

#include "fake_network.hpp"
#include "hosting/host.hpp"
#include "process/shared_memory.hpp"
#include "support/catch.hpp"
#include "support/fake_disk.hpp"
#include "tally_game.hpp"

namespace reprise::wire {
std::ostream& operator<<(std::ostream& stream, Farewell code);
}

namespace reprise::test {

using namespace std::chrono_literals;
using wire::Farewell;

/// A client that says exactly what a test tells it to.
class Probe {
 public:
  explicit Probe(std::shared_ptr<Pipe> line) : pipe(std::move(line)) {}

  void send_bytes(ByteView bytes) const;
  template <class Message>
  void send(const Message& message) const {
    send_bytes(wire::Encoder().encode(message));
  }
  /// Sends the next frame of its first seat, and gives the message.
  wire::Actions frame(std::vector<InputEvent> events = {}, Tick tick = 0);
  void hang_up() const;

  const std::vector<wire::ServerMessage>& messages();
  /// All of this kind that has come so far.
  template <class Message>
  std::vector<Message> got() {
    std::vector<Message> found;
    for (const wire::ServerMessage& message : messages()) {
      if (const auto* wanted = std::get_if<Message>(&message)) {
        found.push_back(*wanted);
      }
    }
    return found;
  }
  /// These two throw if there has been none.
  wire::Welcome welcome();
  wire::Goodbye goodbye();
  bool connected() const { return !pipe->down.ended; }
  /// The Hello that takes its seats back.
  wire::Hello reclaim();

  std::shared_ptr<Pipe> pipe;
  std::uint32_t sequence = 0;

 private:
  std::vector<wire::ServerMessage> messages_;
};

/// A Host on a fake clock, network and disk. Its threads take turns.
class Rig {
 public:
  explicit Rig(HostConfig given = {}, std::span<const Game> played = tally_games(),
               std::size_t threads = 1);

  void run_for(Instant time);
  /// Runs until the first match has played so many more ticks.
  void run_ticks(Tick count);
  /// Does all that is due now.
  void settle() { run_for(0s); }

  Probe connect(const std::string& address = "127.0.0.1");
  /// Connects, says this, and waits for the answer. No time passes.
  Probe greet(const wire::Hello& hello);
  Probe join(const std::string& name = "Ada", const std::string& match = {}, SeatId seat = no_seat);
  /// Has a match do something at once.
  void order(const std::string& match, const std::function<void(hosting::Match&)>& work);

  /// As kill -9 does.
  void crash();
  void start(bool resume = true) { start(resume, {}); }
  /// Starts as a supervisor's next worker does, after a death that `activity` is to blame for.
  void take_over(Bytes activity = {});
  /// What the supervisor would find if the process died now.
  Bytes activity() const { return activity_->description(); }
  /// Stops the host, and gives the records of its only replay, which must verify.
  std::vector<TickRecord> finish();

  /// The next tick of the first match.
  Tick tick() const { return host->listings().at(0)->tick; }
  std::vector<HostEvent> reported(HostEvent::Kind kind) const;
  const hosting::Metrics& metrics() const { return host->context().metrics; }

  HostConfig config;
  std::span<const Game> games;
  Instant now = 1000s;
  Instant oversleep{};  ///< how late each wake-up is
  hosting::ThreadUsage usage;
  FakeDisk disk{now};
  bool records = true;
  bool finished = false;
  std::string key = "the key that seat secrets derive from";
  std::vector<HostEvent> events;
  std::optional<hosting::Host> host;

 private:
  void start(bool resume, const Inheritance& inherited);

  SharedArray<Activity> memory_{1};
  Activity* activity_ = memory_.data();
  std::map<std::string, std::string> remembered_;
  std::mt19937_64 random_;
  std::vector<Instant> alarms_;
};

inline constexpr std::int64_t rig_unix_time = 1'800'000'000;

InputEvent key_down(std::string_view key = "Space");
InputEvent key_up(std::string_view key = "Space");

std::vector<TickRecord> records_of(const Source& replay);
/// The ticks on which such a thing was recorded, once for each.
std::vector<Tick> ticks_of(const std::vector<TickRecord>& records, const InputEvent& event);
std::vector<Tick> ticks_of(const std::vector<TickRecord>& records, SeatChange::Verb verb);

}  // namespace reprise::test
