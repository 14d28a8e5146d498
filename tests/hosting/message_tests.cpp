// Commands, events and chat at the server, as a client of the protocol meets them.

#include "replication/shared_layout.hpp"
#include "rig.hpp"
#include "session/inbox.hpp"
#include "sockets.hpp"

namespace reprise::test {
namespace {

using Numbers = std::vector<std::int32_t>;
using Lines = std::vector<std::string>;

Probe listener_at(Rig& rig, SeatId seat) {
  return rig.greet({.seats = {{"P" + std::to_string(seat), seat}}, .listening = wire::Listening{}});
}

wire::Command shout_of(SeatId seat, const std::string& fields, std::uint32_t sequence = 0) {
  return {seat, "Shout " + fields, true, sequence};
}

std::string crowd_of(int count) {
  std::string field = "crowd=[";
  for (int id = 1; id <= count; ++id) {
    field += std::to_string(id) + ' ';
  }
  return field + ']';
}

/// What a client library would make of all that the probe has been sent.
Inbox inbox_of(Probe& probe) {
  Inbox inbox;
  inbox.hear(probe.welcome(), shared_state_layout(probe.welcome().description));
  for (const wire::ServerMessage& message : probe.messages()) {
    if (const auto* snapshot = std::get_if<wire::Snapshot>(&message)) {
      inbox.hear_events(snapshot->events);
    } else if (const auto* events = std::get_if<wire::Events>(&message)) {
      inbox.hear_events(events->batch);
    }
  }
  return inbox;
}

template <class Event = Echo>
Numbers numbers_in(std::span<const Client::Event> events) {
  Numbers numbers;
  for (const Client::Event& event : events) {
    if (const std::optional<Event> found = event.as<Event>()) {
      numbers.push_back(found->number);
    }
  }
  return numbers;
}

template <class Event = Echo>
Numbers heard_by(Probe& probe) {
  return numbers_in<Event>(inbox_of(probe).events());
}

Probe come_back(Rig& rig, Probe& earlier) {
  wire::Hello hello = earlier.reclaim();
  hello.listening = inbox_of(earlier).position();
  return rig.greet(hello);
}

Lines chat_of(Probe& probe) {
  Lines lines;
  for (const wire::Said& said : probe.got<wire::Said>()) {
    lines.push_back(said.refusal.empty() ? said.name + ": " + said.text : "refused");
  }
  return lines;
}

}  // namespace

TEST_CASE("a command that is sent twice applies once, and its receipt follows its tick") {
  Rig rig;
  Probe ada = listener_at(rig, 0);
  for (const std::uint32_t sequence : {1U, 1U, 2U, 1U}) {
    ada.send(shout_of(0, "number=" + std::to_string(sequence), sequence));
  }
  rig.settle();
  CHECK(ada.got<wire::Receipt>().empty());
  rig.run_ticks(7);
  CHECK(ada.got<wire::Receipt>().back().commands == 2);
  CHECK(heard_by(ada) == Numbers{1, 2});
  CHECK(ticks_of(rig.finish(), SeatChange::Verb::send).size() == 2);
}

TEST_CASE("a bad command is refused by name, and reaches neither the game nor the file") {
  const auto [command, reason] = GENERATE(table<wire::Command, std::string>({
      {{0, "Shoot", true}, "unknown command 'Shoot'"},
      {shout_of(0, "volume=11"), "unknown field 'volume'"},
      {shout_of(0, "number=one"), "Shout.number"},
      {shout_of(0, crowd_of(201)), "Shout.crowd: holds at most 200"},
      {shout_of(0, "", 2), "command 2 came before command 1"},
  }));
  Rig rig;
  Probe ada = listener_at(rig, 0);
  Probe bob = listener_at(rig, 1);
  ada.send(command);
  rig.run_ticks(7);
  CHECK(ada.goodbye().code == Farewell::bad_message);
  CHECK_THAT(ada.goodbye().reason, contains(reason));
  CHECK(heard_by(bob).empty());
  CHECK(ticks_of(rig.finish(), SeatChange::Verb::send).empty());
}

TEST_CASE("a seat's commands are applied at a bounded rate, and none is lost") {
  Rig rig;
  Probe ada = listener_at(rig, 0);
  for (std::uint32_t sequence = 1; sequence <= 10; ++sequence) {
    ada.send(shout_of(0, "", sequence));
  }
  rig.run_ticks(7);
  const std::vector<Tick> ticks = ticks_of(rig.finish(), SeatChange::Verb::send);
  REQUIRE(ticks.size() == 10);
  CHECK(ticks.back() == ticks.front() + 2);
}

TEST_CASE("each client is sent the events for it alone, and only their listed fields") {
  Rig rig;
  std::array players{listener_at(rig, 0), listener_at(rig, 1), listener_at(rig, 2)};
  Probe spectator = rig.greet({.listening = wire::Listening{}});
  for (const char* fields : {"number=1 reach=all", "number=2 reach=self", "number=3 reach=team"}) {
    players[0].send(shout_of(0, fields));
  }
  rig.run_ticks(7);
  CHECK(heard_by(players[0]) == Numbers{1, 2, 3});
  CHECK(heard_by(players[1]) == Numbers{1});
  CHECK(heard_by(players[2]) == Numbers{1, 3});
  CHECK(heard_by(spectator) == Numbers{1});
  const Inbox inbox = inbox_of(players[0]);
  CHECK(std::ranges::none_of(inbox.events(),
                             [](const Client::Event& event) { return event.value("reach") > 0; }));
}

TEST_CASE("a client that does not ask for events is sent nothing that it does not know") {
  Rig rig;
  Probe old = rig.join("Old");
  const Probe ada = listener_at(rig, 1);
  ada.send(shout_of(1, "number=1", 1));
  ada.send(wire::Chat{1, "hello"});
  old.send(wire::Command{0, "plain"});
  rig.run_ticks(200);
  const std::vector<wire::Snapshot> snapshots = old.got<wire::Snapshot>();
  CHECK(std::ranges::all_of(snapshots, [](const auto& each) { return each.events.empty(); }));
  CHECK(old.got<wire::Events>().size() + old.got<wire::Said>().size() +
            old.got<wire::Receipt>().size() ==
        0);
  CHECK(ticks_of(rig.finish(), SeatChange::Verb::command).size() == 1);
}

TEST_CASE("a client that comes back gets the reliable events that it missed, even after a crash") {
  const bool crashes = GENERATE(false, true);
  HostConfig config;
  config.limits.timeout = 60s;
  Rig rig(config);
  Probe ada = listener_at(rig, 0);
  Probe bob = listener_at(rig, 1);
  bob.send(shout_of(1, "number=1", 1));
  rig.run_ticks(7);
  ada.hang_up();
  rig.run_ticks(2);
  bob.send(shout_of(1, "number=2", 2));
  rig.run_ticks(700);  // Past a keyframe.
  if (crashes) {
    rig.crash();
    rig.take_over();
  }
  Probe back = come_back(rig, ada);
  Probe bob_again = come_back(rig, bob);
  CHECK(bob_again.welcome().seats.at(0).commands == 2);
  bob_again.send(shout_of(1, "number=2", 2));
  bob_again.send(shout_of(1, "number=3", 3));
  rig.run_ticks(7);
  CHECK(heard_by(ada) == Numbers{1});
  CHECK(heard_by(back) == Numbers{2, 3});
  CHECK(heard_by<Spark>(back) == Numbers{3});
  CHECK(heard_by(bob_again) == Numbers{3});
}

TEST_CASE("a client plays on when a patch gives its game events, or takes them away") {
  Game silent("tally");
  silent.bindings.move_and_look();
  Game telling = silent;
  telling.send_event<ActorSpawned>();
  const std::array builds{silent, telling, silent};
  Rig rig({}, {builds.data(), 1});
  Probe ada = listener_at(rig, 0);
  for (const Game& build : std::span(builds).subspan(1)) {
    rig.run_ticks(800);
    rig.crash();
    rig.games = {&build, 1};
    rig.start();
    ada = come_back(rig, ada);
    rig.run_ticks(4);
    REQUIRE(ada.connected());
  }
}

TEST_CASE("a newcomer cannot ask for the events of its seat's last holder") {
  Rig rig;
  Probe ada = listener_at(rig, 0);
  const Probe bob = listener_at(rig, 1);
  ada.send(shout_of(0, "number=1 reach=self"));
  rig.run_ticks(4);
  ada.send(wire::Leave{0});
  rig.run_ticks(7);
  const wire::Welcome hers = ada.welcome();
  Probe next =
      rig.greet({.seats = {{"Cy", 0}}, .listening = wire::Listening{hers.match_id, hers.epoch, 0}});
  rig.run_ticks(7);
  CHECK(heard_by(ada) == Numbers{1});
  CHECK(heard_by(next).empty());
}

TEST_CASE("a client whose events are no longer kept is told so, and is not skipped forward") {
  Rig rig;
  Probe ada = listener_at(rig, 0);
  Probe bob = rig.join("Bob");
  rig.run_ticks(4);
  ada.hang_up();
  for (int shout = 0; shout < 2; ++shout) {
    bob.send(shout_of(1, "echoes=60000 reach=all"));
    rig.run_ticks(4);
  }
  Probe back = come_back(rig, ada);
  rig.run_ticks(4);
  CHECK(back.goodbye().code == Farewell::missed_events);
  CHECK(heard_by(back).empty());
  CHECK(bob.connected());
}

TEST_CASE("a flood of events is spread over snapshots, and the last come before the result") {
  Rig rig;
  Probe ada = listener_at(rig, 0);
  for (int tick = 0; tick < 6; ++tick) {
    ada.send(shout_of(0, "number=70000 echoes=5000"));
    rig.run_ticks(1);
  }
  ada.send(wire::Command{0, "finish"});
  rig.run_for(1s);
  CHECK(heard_by(ada).size() == 30'000);
  CHECK(heard_by<Spark>(ada).size() < 6);
  CHECK(std::holds_alternative<wire::Result>(ada.messages().rbegin()[1]));
}

TEST_CASE("chat reaches all or a team, and leaves no trace in the replay") {
  const auto replay_with = [](bool chat) {
    Rig rig;
    std::array players{listener_at(rig, 0), listener_at(rig, 1), listener_at(rig, 2)};
    Probe spectator = rig.greet({.listening = wire::Listening{}});
    rig.run_ticks(1);
    if (chat) {
      players[0].send(wire::Chat{0, "<b>hi</b>"});
      players[0].send(wire::Chat{0, "flank", true});
    }
    rig.run_ticks(4);
    if (chat) {
      CHECK(chat_of(players[0]) == Lines{"P0: <b>hi</b>", "P0: flank"});
      CHECK(chat_of(players[2]) == chat_of(players[0]));
      CHECK(chat_of(players[1]) == Lines{"P0: <b>hi</b>"});
      CHECK(chat_of(spectator) == chat_of(players[1]));
    }
    rig.finish();
    return rig.disk.only_file();
  };
  CHECK((replay_with(true) == replay_with(false)));
}

TEST_CASE("chat past its rate goes back to its sender alone, whatever link that is on") {
  Rig rig;
  Probe ada = listener_at(rig, 0);
  Probe bob = listener_at(rig, 1);
  for (int line = 0; line < 6; ++line) {
    ada.send(wire::Chat{0, "spam"});
  }
  rig.run_ticks(2);
  CHECK_THAT(ada.got<wire::Said>().at(5).refusal, contains("30 lines a minute"));
  Probe again = come_back(rig, ada);
  again.send(wire::Chat{0, "soon"});
  rig.run_for(2s);
  again.send(wire::Chat{0, "later"});
  rig.run_ticks(2);
  CHECK(chat_of(again) == Lines{"refused", "P0: later"});
  CHECK(chat_of(bob).size() == 6);
}

TEST_CASE("chat that is not one short line, or is for another's seat, ends the connection") {
  const wire::Chat chat = GENERATE(wire::Chat{0, ""}, wire::Chat{0, "a\nb"}, wire::Chat{0, "\xFF"},
                                   wire::Chat{0, std::string(513, 'a')}, wire::Chat{1, "as Bob"});
  Rig rig;
  Probe ada = listener_at(rig, 0);
  Probe bob = listener_at(rig, 1);
  ada.send(chat);
  rig.run_ticks(2);
  CHECK_FALSE(ada.goodbye().reason.empty());
  CHECK(chat_of(bob).empty());
}

TEST_CASE("commands, events and chat pass between TCP, UDP and WebSocket", "[threads]") {
  const LiveServer server;
  RawSocket browser(server.http());
  browser.upgrade();
  browser.send(wire::Hello{.seats = {{"Web"}}, .listening = wire::Listening{}});
  const auto welcome = browser.await<wire::Welcome>();
  const auto connect = [&](bool udp) {
    return Client::connect({.address = server.listen().text(), .udp = udp, .connect_timeout = 60s});
  };
  std::array clients{connect(false), connect(true)};
  CHECK_THROWS_WITH(clients[0].send_command("Shout volume=11"), contains("unknown field"));
  CHECK_THROWS_WITH(clients[0].say("a\nb"), contains("one line"));
  clients[0].send_command(Shout{.number = 1});
  clients[1].send_command("Shout number=2");
  CHECK(clients[1].commands_waiting() == 1);
  browser.send(shout_of(0, "number=3", 1));
  browser.send(wire::Chat{0, "from the web"});

  std::array<std::vector<Client::Event>, 2> events;
  Lines chat;
  const auto all_has_come = [&] {
    for (std::size_t at = 0; at < 2; ++at) {
      clients[at].poll();
      std::ranges::copy(clients[at].events(), std::back_inserter(events[at]));
      std::ranges::transform(clients[at].chat(), std::back_inserter(chat), &Client::ChatLine::text);
    }
    return numbers_in(events[0]).size() + numbers_in(events[1]).size() + chat.size() >= 8 &&
           clients[1].commands_waiting() == 0;
  };
  REQUIRE(eventually(all_has_come));
  Inbox inbox;
  inbox.hear(welcome, shared_state_layout(welcome.description));
  while (numbers_in(inbox.events()).size() < 3) {
    inbox.hear_events(browser.await<wire::Snapshot>().events);
  }
  const Numbers order = numbers_in(inbox.events());
  CHECK(std::ranges::is_permutation(order, Numbers{1, 2, 3}));
  CHECK(numbers_in(events[0]) == order);
  CHECK(numbers_in(events[1]) == order);
  CHECK(chat == Lines{"from the web", "from the web"});
}

}  // namespace reprise::test
