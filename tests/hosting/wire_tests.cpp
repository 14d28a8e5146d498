// tests/golden/wire holds one message of each kind as released, made by flatc from the schema of
// that day. The "newer" ones come from a schema with more in it. They must always read the same.

#include "rig.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

/// The golden message, or what it comes back as from today's encoder.
template <class Body, class Message>
Body golden(const std::string& name, bool encode_again) {
  Message message;
  wire::decode(bytes_of(contents_of(source_path("tests/golden/wire/" + name + ".bin"))), message);
  if constexpr (!std::is_same_v<Body, wire::Unknown>) {
    if (encode_again) {
      wire::decode(wire::Encoder().encode(std::get<Body>(message)), message);
    }
  }
  return std::get<Body>(message);
}

template <class Body>
Body from_client(const std::string& name, bool encode_again = false) {
  return golden<Body, wire::ClientMessage>(name, encode_again);
}

template <class Body>
Body from_server(const std::string& name, bool encode_again = false) {
  return golden<Body, wire::ServerMessage>(name, encode_again);
}

}  // namespace

TEST_CASE("the released messages of clients still read the same") {
  using namespace wire;
  const bool again = GENERATE(false, true);
  CHECK(from_client<Hello>("client-hello", again) ==
        Hello{1, "final", "t", {{"Ada"}, {"Bob", 3, {1, 2, 3}}}});
  CHECK(
      from_client<Actions>("client-actions", again) ==
      Actions{1,
              42,
              {{1, 45, 0, 2}, {2, 0, 0, 1}},
              {key_down("Mouse0"), InputEvent::look(Angle::from_steps(-300), Angle::from_steps(20)),
               InputEvent::axis(control("LeftStickY"), -0.5_fx)}});
  CHECK(from_client<Command>("client-command", again) == Command{2, "ready"});
  CHECK(from_client<Leave>("client-leave", again) == Leave{2, "bored"});
  CHECK(from_client<Ping>("client-ping", again) == Ping{std::uint64_t{1} << 40U});
}

TEST_CASE("the released messages of servers still read the same") {
  using namespace wire;
  const bool again = GENERATE(false, true);
  CHECK(from_server<wire::Snapshot>("server-snapshot", again) ==
        wire::Snapshot{300, 297, {{9, -2}, {0, std::nullopt}}, {std::byte{7}, std::byte{8}}});
  const auto pong = from_server<Pong>("server-pong", again);
  CHECK((pong.stamp == 5 && pong.tick == 6 && pong.late == 7));
  const auto pause = from_server<Pause>("server-pause", again);
  CHECK((pause.paused && pause.tick == 6));
  CHECK(from_server<Released>("server-released", again).seat == 4);
  const auto result = from_server<Result>("server-result", again);
  CHECK(result.ticks == 600);
  CHECK(result.result ==
        MatchResult{true, {{1, 0, "Ada", 20, true}, {2, std::nullopt, "Bot", -1, false, true}}});
  const auto goodbye = from_server<Goodbye>("server-goodbye", again);
  CHECK((goodbye.code == Farewell::game_error && goodbye.reason == "why"));

  const auto welcome = from_server<Welcome>("server-welcome", again);
  CHECK((welcome.match == "final" && welcome.match_id == "id" && welcome.game == "tally"));
  CHECK((welcome.epoch == 2 && welcome.rules_version == 3 && welcome.tick_rate == 30));
  CHECK(welcome.engine_rules == 1);
  CHECK((welcome.tick == 4 && welcome.snapshot_interval == 5 && welcome.seat_count == 8));
  CHECK((welcome.step_mode && welcome.paused && welcome.silence_ms == 6 && welcome.grace_ms == 7));
  CHECK(welcome.seats == std::vector<SeatGrant>{{1, "Ada", {9}, 10}});
  CHECK(welcome.settings == std::vector<SettingValue>{{"seats", "8"}});
  CHECK(welcome.bindings.find(Name("fire")) == 0);
  CHECK(std::ranges::any_of(welcome.bindings.bindings(), [](const Binding& binding) {
    return binding.control == control("Mouse0") && binding.action == 0;
  }));
  const Field& points = welcome.description.tables.at(0).row.children.at(0);
  CHECK((points.name == "points" && points.kind == Kind::int32 &&
         points.audience == Audience::owner));
}

TEST_CASE("a command whose text is there but empty is refused, like one with none") {
  const std::string found = contents_of(source_path("tests/fuzz/seeds/wire/empty-command.bin"));
  wire::ClientMessage message;
  CHECK_THROWS_WITH(wire::decode(bytes_of(found), message), contains("text is missing"));
}

TEST_CASE("what a newer peer has added is skipped") {
  CHECK(from_client<wire::Hello>("newer-client-hello") == wire::Hello{.seats = {{"Ada"}}});
  CHECK_NOTHROW(from_server<wire::Unknown>("newer-server-body"));
  const auto goodbye = from_server<wire::Goodbye>("newer-server-goodbye");
  CHECK((goodbye.code == Farewell::other && goodbye.reason == "the sun has gone"));
}

}  // namespace reprise::test
