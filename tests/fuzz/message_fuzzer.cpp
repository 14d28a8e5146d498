// A typed command from a client, a user as it is recorded, and a batch of events from a server. A
// command that is accepted must reach its handler, and what is recorded must read back the same.

#include <cstdlib>
#include <reprise/pointing.hpp>
#include <reprise/testing.hpp>

#include "game/user_text.hpp"
#include "replication/shared_layout.hpp"
#include "session/inbox.hpp"
#include "state/command_text.hpp"

namespace reprise::test {
namespace {

struct Everything {
  List<Pointing, 3> goals;
  std::optional<Text<12>> label;
  std::array<Angle, 2> turns{};
  Name kind;
  std::uint64_t wide = 0;
  Phase phase = Phase::playing;
  bool flag = false;
};
REPRISE_COMMAND(Everything, goals, label, turns, kind, wide, phase, flag)

TestMatch& echoing_match() {
  static TestMatch match = [] {
    Game game("echo");
    game.bindings.move_and_look();
    game.send_event<Everything>().on_command<Everything>(
        [](World& world, SeatId /*seat*/, const Everything& order) { world.emit(order); });
    return TestMatch(game);
  }();
  return match;
}

void pass_command(std::string_view text) {
  TestMatch& match = echoing_match();
  const Description& description = match.simulation().description();
  std::string recorded;
  try {
    recorded = checked_command(description, text);
  } catch (const InputError&) {
    return;
  }
  match.send({SeatChange::Verb::send, no_seat, recorded}).step();
  if (checked_command(description, recorded) != recorded ||
      match.events<Everything>().size() != 1) {
    std::abort();
  }
}

void pass_user(std::string_view text) {
  User user;
  try {
    user = read_user(text);
  } catch (const InputError&) {
    return;
  }
  const std::string recorded = spell_user(user);
  if (recorded.size() > max_typed_command_bytes || read_user(recorded) != user) {
    std::abort();
  }
}

void pass_events(ByteView batch) {
  Inbox inbox;
  inbox.hear({}, shared_state_layout(echoing_match().simulation().description()));
  try {
    inbox.hear_events(batch);
    for (const Client::Event& event : inbox.events()) {
      event.text("label");
      event.as<Everything>();
    }
  } catch (const DecodeError&) {
    return;
  } catch (const InputError&) {
    return;  // A list that claims more than it holds.
  }
}

}  // namespace
}  // namespace reprise::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const reprise::ByteView given = std::as_bytes(std::span(data, size));
  reprise::test::pass_command(reprise::text_of(given));
  reprise::test::pass_user(reprise::text_of(given));
  reprise::test::pass_events(given);
  return 0;
}
