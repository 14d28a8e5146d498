// Real servers that are killed, crash, hang and are patched, under real clients.
// REPRISE_KILLS=N kills so many times, in place of 5.

#include <csignal>
#include <random>

#include "file/reader.hpp"
#include "reprise/client.hpp"
#include "rig.hpp"
#include "sockets.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

/// Clients that play beside the test, whenever it waits.
struct Playing {
  Client& add(const Serve& server, const std::string& match, bool udp = false) {
    Client& client = clients.emplace_back(ClientOptions{.address = server.listen(),
                                                        .match = match,
                                                        .udp = udp,
                                                        .connect_timeout = 60s,
                                                        .reconnect_timeout = 120s});
    await([&] { return client.stats().snapshots != 0; });
    return client;
  }
  void poll() {
    for (Client& client : clients) {
      client.poll();
    }
  }
  void await(const std::function<bool()>& condition) {
    REQUIRE(eventually([&] {
      poll();
      return condition();
    }));
  }
  void play_for(Instant time) {
    await([end = steady_now() + time] { return steady_now() >= end; });
  }
  /// Until it has been shown play on a later connection than this many.
  void await_return(Client& client, std::uint64_t reconnects = 0) {
    await([&] { return client.stats().reconnects > reconnects || !client.active(); });
    const std::uint64_t shown = client.stats().snapshots;
    await([&] { return client.stats().snapshots > shown || !client.active(); });
    INFO(client.problem());
    REQUIRE(client.active());
  }

  std::deque<Client> clients;
};

Serve serve_fragile(const TempFolder& folder, Arguments more = {},
                    std::vector<std::string> environment = {}) {
  more.insert(more.end(), {"--record", folder.path(), "--resume"});
  return Serve(more, std::move(environment), FRAGILE_BINARY);
}

JsonValue verdict_of(const std::string& replay, int exit_code) {
  return run_program({.arguments = {FRAGILE_BINARY, "verify", replay, "--json", "--timeout", "1"}})
      .expect(exit_code)
      .json()["files"]
      .items()
      .at(0);
}

HttpResponse post(const Serve& server, const std::string& target, const std::string& body = {}) {
  return http_call(Address::parse(server.http()),
                   {.method = "POST", .target = target, .body = body});
}

std::size_t count_of(const Outcome& outcome, std::string_view event) {
  return static_cast<std::size_t>(std::ranges::count_if(
      outcome.json_lines(), [&](const JsonValue& line) { return line["event"].text() == event; }));
}

}  // namespace

TEST_CASE("kill -9 at random moments loses no tick that a client saw", "[kills]") {
  const char* const asked = std::getenv("REPRISE_KILLS");
  const int kills = asked == nullptr ? 5 : std::stoi(asked);
  const TempFolder folder;
  // A starved test machine is a slow disk, and this is about one that is not.
  Arguments arguments{"--record",     folder.path(),   "--resume",
                      "--set",        "score_limit=0", "--set",
                      "time_limit=0", "--limit",       "disk_wait_ms=60000"};
  std::optional<Serve> server(arguments);
  arguments.insert(arguments.end(), {"--listen", server->listen()});
  Playing playing;
  playing.add(*server, "m");
  playing.add(*server, "m", true);
  std::mt19937 random(1);
  for (int kill = 0; kill < kills; ++kill) {
    playing.clients[0].send(InputEvent::look(Angle::from_steps(kill), {}));
    playing.play_for(std::chrono::milliseconds(random() % 200));
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 50'000));
    server->signal(SIGKILL);
    server->finish().expect(128 + SIGKILL);
    playing.play_for(20ms);
    ReplayReader reader(Source::file(folder.files(".rpl").at(0)));
    const Tick kept = summarise(reader).ticks;
    std::vector<std::uint64_t> reconnects;
    for (const Client& client : playing.clients) {
      REQUIRE(client.replica().tick() < kept);
      reconnects.push_back(client.stats().reconnects);
    }
    server.emplace(arguments);
    for (std::size_t at = 0; at < reconnects.size(); ++at) {
      playing.await_return(playing.clients[at], reconnects[at]);
    }
  }
  server->stop().expect(0);
  CHECK(run_reprise({"verify", folder.path(), "--json"}).expect(0).json()["files"].size() == 1);
  if (asked != nullptr) {
    WARN(kills << " kills lost no tick that a client saw");
  }
}

TEST_CASE("a match whose game fails is named and set aside, and its neighbours play on") {
  const std::string failure = GENERATE("abort", "overflow", "exit", "spin", "sleep",
                                       "abort in visible", "throw in visible");
  INFO(failure);
  const TempFolder folder;
  Serve server = serve_fragile(folder, {"--threads", "2"});
  Playing playing;
  Client& over_tcp = playing.add(server, "good");
  Client& bad = playing.add(server, "bad");
  Client& over_udp = playing.add(server, "also good", true);
  bad.command(failure);
  playing.await([&] { return !bad.active(); });
  CHECK_THAT(bad.problem(), contains("the game's code failed on tick"));
  if (failure != "throw in visible") {
    playing.await_return(over_tcp);
    playing.await_return(over_udp);
  }

  const JsonValue failed = server.await_event("game_failed");
  CHECK(failed["match"].text() == "bad");
  CHECK(server.await_event("match_ended")["replay"] == failed["replay"]);
  const Outcome outcome = server.stop().expect(0);
  CHECK(count_of(outcome, "ready") == 1);
  CHECK(count_of(outcome, "match_ended") == 3);
  const JsonValue verdict = verdict_of(failed["replay"].text(), 1);
  CHECK(verdict["status"].text() == "crashed");
  CHECK(verdict["tick"] == failed["tick"]);
  CHECK(folder.files(".rpl").size() == 3);
  for (const std::string& replay : folder.files(".rpl")) {
    if (replay != failed["replay"].text()) {
      verdict_of(replay, 0);
    }
  }
}

TEST_CASE("a stopped server is not taken for a hang, and a killed worker blames no match") {
  const TempFolder folder;
  Serve server = serve_fragile(folder);
  Playing playing;
  Client& ada = playing.add(server, "m");
  ada.command("dawdle");
  playing.play_for(200ms);
  const int worker = server.worker_id();
  ::kill(worker, SIGSTOP);
  playing.play_for(1500ms);
  CHECK(server.worker_id() == worker);
  const std::uint64_t reconnects = ada.stats().reconnects;
  ::kill(worker, SIGKILL);
  playing.await_return(ada, reconnects);
  CHECK_THAT(server.await_event("warning")["reason"].text(), contains("Killed"));
  CHECK(count_of(server.stop().expect(0), "game_failed") == 0);
  verdict_of(folder.path(), 0);
}

TEST_CASE("SIGTERM ends a server that has a hung match, and closes every replay") {
  const TempFolder folder;
  Serve server = serve_fragile(folder);
  Playing playing;
  playing.add(server, "good");
  playing.add(server, "bad").command("spin");
  playing.play_for(400ms);
  const Outcome outcome = server.stop().expect(0);
  CHECK(count_of(outcome, "match_ended") == 2);
  for (const std::string& replay : folder.files(".rpl")) {
    CHECK(ReplayReader(Source::file(replay)).ending());
  }
}

TEST_CASE("a level that crashes as it is built costs only its own match") {
  const TempFolder folder;
  Serve server = serve_fragile(folder);
  Playing playing;
  Client& ada = playing.add(server, "good");
  CHECK_THROWS(post(server, "/api/matches", R"({"name": "bad", "settings": {"bad_level": true}})"));
  CHECK(server.await_event("game_failed")["match"].text() == "bad");
  playing.await_return(ada);
  CHECK(post(server, "/api/matches", R"({"name": "bad"})").status == 201);
  server.stop().expect(0);
}

TEST_CASE(
    "a suspended server exits, a build that crashes on its files leaves them, and play goes on") {
  const TempFolder folder;
  Serve first = serve_fragile(folder);
  Playing playing;
  Client& over_tcp = playing.add(first, "m");
  Client& over_udp = playing.add(first, "m", true);
  playing.await([&] { return over_tcp.replica().tick() > 10; });
  if (GENERATE(false, true)) {
    first.signal(SIGUSR1);
  } else {
    CHECK(post(first, "/api/suspend").status == 200);
  }
  CHECK(count_of(first.finish().expect(0), "match_suspended") == 1);
  const std::string replay = folder.files(".rpl").at(0);
  const std::string before = contents_of(replay);

  Serve broken = serve_fragile(folder, {}, {"FRAGILE_PATCH=1"});
  CHECK(broken.await_event("resume_failed")["replay"].text() == replay);
  broken.stop().expect(0);
  CHECK(contents_of(replay) == before);

  Serve second = serve_fragile(folder, {"--listen", first.listen()});
  playing.await_return(over_tcp);
  playing.await_return(over_udp);
  second.stop().expect(0);
  verdict_of(replay, 0);
}

TEST_CASE("with no recording a suspension is refused, and a crash leaves the server serving") {
  Serve server({}, {}, FRAGILE_BINARY);
  Playing playing;
  CHECK(post(server, "/api/suspend").status == 409);
  server.signal(SIGUSR1);
  CHECK_THAT(server.await_event("warning")["reason"].text(), contains("--record"));
  Client& bad = playing.add(server, "bad");
  bad.command("abort");
  playing.await([&] { return !bad.active(); });
  playing.add(server, "next");
  server.stop().expect(0);
}

TEST_CASE("a folder that is removed gives one error and exit code 4") {
  const TempFolder folder;
  Serve server({"--record", folder / "gone"});
  Playing playing;
  playing.add(server, "m");
  std::filesystem::remove_all(folder / "gone");
  const Outcome outcome = server.stop().expect(4);
  CHECK(count_of(outcome, "recorder_failed") == 1);
  CHECK_THAT(outcome.errors, contains("removed"));
  CHECK_FALSE(outcome.json_lines().back().has("replay"));
}

TEST_CASE("output that nobody reads does not keep the server from exiting") {
  Serve server({"--log-level", "off", "--set", "seats=4"});
  const std::string name(60, 'x');
  // Their events fill the pipe, which is read only while the test waits on the server.
  for (int visit = 0; visit < 120; ++visit) {
    const RawSocket socket(Address::parse(server.listen()));
    socket.send(wire::Hello{.seats = {{name}, {name}, {name}, {name}}});
    socket.await<wire::Welcome>();
  }
  const std::string worker = "/proc/" + std::to_string(server.worker_id());
  server.signal(SIGTERM);
  CHECK(eventually([&] { return !std::filesystem::exists(worker); }));
  server.finish().expect(0);
}

}  // namespace reprise::test
