// Real sockets and real time. Nothing here asserts on speed, so it passes on a busy machine.

#include "network/scenarios.hpp"
#include "network/socket_rig.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"

namespace reprise::test {

TEST_CASE("TCP and UDP clients share a match, one through a lossy relay", "[threads]") {
  SocketRig rig(arena_config(1));
  std::deque<MarkedPlayer> players;
  players.emplace_back(rig, LinkConditions{.seed = 1}, false);
  players.emplace_back(rig, bad_link(2));
  Client& watcher = rig.join({.players = {{"Watcher"}}, .udp = true});
  rig.run_until([&] { return players[0].frames() > 150 && players[1].frames() > 150; });
  CHECK(watcher.replica().players().size() == 3);

  std::vector<std::uint64_t> shown;
  for (MarkedPlayer& player : players) {
    player.rest();
    shown.push_back(player.stats().input_delay.samples);
  }
  rig.run_until([&] {
    return players[0].stats().input_delay.samples > shown[0] + 20 &&
           players[1].stats().input_delay.samples > shown[1] + 20;
  });
  const Source replay = rig.finish();
  CHECK(players[0].judge(replay, 0).exactly_once_in_order);
  CHECK(players[1].judge(replay, 1).exactly_once_in_order);
  CHECK(watcher.status() == ClientStatus::ended);
  CHECK(watcher.result().value().standings.size() == 3);
}

TEST_CASE("A step-mode match waits for each answer, on either transport", "[threads]") {
  HostConfig config = arena_config(1);
  config.step = {.enabled = true, .players = 2, .deadline = 100s};
  config.plan.ticks = 41;
  SocketRig rig(config);
  const std::array clients{&rig.join({}), &rig.join({.udp = true}, {0ms, 0ms, 0.1})};
  rig.run_until([&] {
    for (Client* client : clients) {
      if (client->awaiting_answer()) {
        client->send(InputEvent::look(1_deg, 0_deg));
        client->answer();
      }
    }
    return std::ranges::none_of(clients, &Client::active);
  });
  for (const Client* client : clients) {
    CHECK(client->status() == ClientStatus::ended);
    CHECK(client->replica().tick() == 40);
    CHECK(client->replica().player(client->match().seats[0])->aim.yaw == 1_deg * 40);
  }
}

TEST_CASE("A client that is destroyed leaves, and one that is refused hears why") {
  const bool udp = GENERATE(false, true);
  SocketRig rig(arena_config(1));
  const Client& stayer = rig.join({});
  const ClientOptions options{.address = rig.address(), .udp = udp, .connect_timeout = 100s};
  {
    const Client guest = Client::connect(options);
    rig.run_until([&] { return stayer.replica().players().size() == 2; });
  }
  rig.run_until([&] { return stayer.replica().players().size() == 1; });

  ClientOptions taken = options;
  taken.match = stayer.match().name;
  taken.players[0].seat = 0;
  CHECK_THROWS_WITH(Client::connect(taken), contains("refused"));
}

TEST_CASE("A client takes its seat back from a server that was killed and resumed") {
  const bool udp = GENERATE(false, true);
  const TempFolder folder;
  std::optional<Serve> server(std::in_place, Arguments{"--record", folder.path()});
  const std::string address = server->listen();
  Client client = Client::connect(
      {.address = address, .udp = udp, .connect_timeout = 100s, .reconnect_timeout = 100s});
  const auto poll_until = [&](const std::function<bool()>& condition) {
    while (client.active() && !condition()) {
      client.wait(1s);
      client.poll();
    }
    REQUIRE(client.problem().empty());
  };
  poll_until([&] { return client.stats().snapshots > 20; });
  const ActorId pawn = client.replica().player(0)->pawn;

  server.reset();
  poll_until([&] { return client.status() == ClientStatus::reconnecting; });
  CHECK(client.replica().player(0)->pawn == pawn);
  server.emplace(Arguments{"--record", folder.path(), "--listen", address, "--resume"});
  poll_until([&] { return client.status() == ClientStatus::playing; });
  CHECK(client.replica().player(0)->pawn == pawn);
  CHECK(client.stats().reconnects >= 1);
  server->stop().expect(0);
  run_reprise({"verify", folder.path()}).expect(0);
}

TEST_CASE("Each player of a split screen has a view from its own pawn, on its own half") {
  Serve server({"--set", "warmup=0"});
  Client client = Client::connect(
      {.address = server.listen(), .players = {{"Ada"}, {"Bob"}}, .connect_timeout = 100s});
  while (client.active() && client.stats().snapshots < 10) {
    client.wait(1s);
    client.poll();
  }
  for (const std::size_t player : {0, 1}) {
    const View view = client.view(16ms, player);
    const PlayerView self = client.replica().player(client.match().seats.at(player)).value();
    CHECK(distance(flat(view.position), flat(self.transform.value().position)) < 0.1_fx);
    CHECK(view.yaw == client.aim(player).yaw);
    CHECK(view.viewport == Viewport{0, 0.5_fx * player, 1, 0.5_fx});
  }
  CHECK_THROWS_WITH(client.view(16ms, 2), contains("no player 2"));
}

TEST_CASE("The example client is the one in the manual, and draws its own pawn") {
  const std::string manual = contents_of(source_path("docs/client.md"));
  const std::size_t start = manual.find("```cpp\n") + 7;
  CHECK_THAT(contents_of(source_path("docs/examples/radar.cpp")),
             contains(manual.substr(start, manual.find("```", start) - start)));

  Serve server({"--bots", "2", "--set", "damage=0"});
  ProcessOptions radar = reprise_with({server.listen(), "1"});
  radar.arguments.front() = REPRISE_RADAR;
  const Outcome outcome = run_program(radar).expect(0);
  CHECK_THAT(outcome.output, contains("@"));
  CHECK_THAT(outcome.output, contains("Radar: "));
}

}  // namespace reprise::test
