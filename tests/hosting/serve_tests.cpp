// The built binary, as an operator runs it.

#include <unistd.h>

#include <csignal>
#include <iterator>
#include <sstream>

#include "file/reader.hpp"
#include "rig.hpp"
#include "sockets.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

/// `serve --json` under a limit of the shell's `ulimit`, and the address that it listens on.
struct LimitedServe : Background {
  LimitedServe(const std::string& limit, const Arguments& arguments)
      : Background(command(limit, arguments)),
        listen(JsonValue::parse(read_line())["listen"].text()) {}

  static ProcessOptions command(const std::string& limit, const Arguments& arguments) {
    Arguments words{"/bin/sh", "-c",           "ulimit " + limit + " && exec \"$@\"",
                    "sh",      REPRISE_BINARY, "serve",
                    "--json",  "--listen",     "127.0.0.1:0"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return {.arguments = words};
  }

  std::string listen;
};

double cpu_seconds_of(int process) {
  const std::string stat = contents_of("/proc/" + std::to_string(process) + "/stat");
  std::istringstream fields(stat.substr(stat.rfind(')') + 1));
  const Arguments words(std::istream_iterator<std::string>(fields), {});
  return (std::stod(words.at(11)) + std::stod(words.at(12))) /
         static_cast<double>(::sysconf(_SC_CLK_TCK));
}

/// Of the folder's only replay, as far as it has been written.
ReplaySummary recorded_so_far(const TempFolder& folder) {
  try {
    ReplayReader reader(Source::file(folder.files(".rpl").at(0)));
    return summarise(reader);
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace

TEST_CASE("serve and bot, as separate processes, leave a replay that a third verifies") {
  const TempFolder folder;
  Serve server({"--record", folder / "new", "--matches", "1", "--limit", "empty_match_ms=0"});
  run_reprise({"bot", "--connect", server.listen(), "--count", "8", "--seconds", "1"}).expect(0);
  const JsonValue ended = server.await_event("match_ended");
  server.finish().expect(0);
  const JsonValue verified = run_reprise({"verify", ended["replay"].text(), "--json"})
                                 .expect(0)
                                 .json()["files"]
                                 .items()
                                 .at(0);
  CHECK(verified["ticks"] == ended["ticks"]);
  CHECK(verified["hash"] == ended["hash"]);
  CHECK(recorded_so_far(folder).players.size() == 8);
}

TEST_CASE(
    "killed three times in one match, the server resumes, the bots play on, and it verifies") {
  const TempFolder folder;
  Arguments arguments{"--record", folder.path(), "--resume", "--set", "score_limit=0"};
  std::optional<Serve> server(arguments);
  const std::string address = server->listen();
  arguments.insert(arguments.end(), {"--listen", address});
  Background tcp_bots(reprise_with({"bot", "--connect", address, "--count", "3", "--json"}));
  Background udp_bot(reprise_with({"bot", "--connect", address, "--udp", "--json"}));
  REQUIRE(eventually([&] { return recorded_so_far(folder).players.size() == 4; }));

  for (int kills = 1; kills <= 3; ++kills) {
    server->signal(SIGKILL);
    server->finish().expect(128 + SIGKILL);
    const Tick survived = recorded_so_far(folder).ticks;
    run_reprise({"verify", folder.path()}).expect(3);
    server.emplace(arguments);
    CHECK(server->await_event("match_resumed")["tick"].integer() == survived);
    // Over UDP a dead server takes seconds to notice, so that bot is awaited only once.
    for (int back = 0; back < (kills == 3 ? 4 : 3); ++back) {
      server->await_event("reconnected");
    }
    const ReplaySummary before = recorded_so_far(folder);
    REQUIRE(eventually([&] { return recorded_so_far(folder).entries > before.entries + 30; }));
  }

  server->stop().expect(0);
  CHECK(tcp_bots.finish().expect(0).json()["reconnects"].integer() >= 6);
  CHECK(udp_bot.finish().expect(0).json()["reconnects"].integer() >= 1);
  CHECK(run_reprise({"verify", folder.path(), "--json"}).expect(0).json()["files"].size() == 1);
  CHECK(recorded_so_far(folder).players.size() == 4);
}

TEST_CASE("SIGINT and SIGTERM tell the clients and close the recording as complete") {
  const TempFolder folder;
  Serve server({"--record", folder.path(), "--threads", "2", "--log-json"});
  const RawSocket ada(Address::parse(server.listen()));
  ada.send(wire::Hello{.seats = {{"\" level=error \\n"}}});
  ada.await<wire::Snapshot>();
  server.signal(GENERATE(SIGINT, SIGTERM));
  CHECK(ada.await<wire::Goodbye>().code == Farewell::shutting_down);
  const Outcome outcome = server.finish().expect(0);
  run_reprise({"verify", folder.path()}).expect(0);
  const std::vector<JsonValue> log = Outcome{.output = outcome.errors}.json_lines();
  REQUIRE(log.size() == 3);
  CHECK(log[1]["name"].text() == "\" level=error \\n");
}

TEST_CASE("a server that requires its key takes only clients that have it, and keeps it") {
  const TempFolder folder;
  const Arguments arguments{"--record", folder.path(), "--require-key", "--ticks", "5"};
  const std::string key = Serve(arguments).server_key();
  const Serve server(arguments);
  const auto bot = [&](Arguments more) {
    more.insert(more.begin(), {"bot", "--connect", server.listen()});
    return Background(reprise_with(more));
  };
  // Two of these keep trying until their time is up.
  Background wrong = bot({"--udp", "--server-key", std::string(42, 'B') + 'A'});
  Background keyless = bot({"--udp"});
  bot({"--udp", "--server-key=" + key}).finish().expect(0);
  bot({"--udp", "--token=~" + key}).finish().expect(0);
  CHECK_THAT(bot({}).finish().expect(4).errors, contains("use UDP and have its key"));
  CHECK_THAT(bot({"--token=a~" + key}).finish().expect(2).errors, contains("TCP would show"));
  CHECK_THAT(bot({"--udp", "--token=a~b"}).finish().expect(2).errors, contains("43 characters"));
  CHECK_THAT(wrong.finish().expect(4).errors, contains("does not hold the server's key"));
  CHECK_THAT(keyless.finish().expect(4).errors, contains("have been given its key"));
}

TEST_CASE("on every address, UDP answers from the one that was asked") {
  // In a network namespace, where every address is still only loopback.
  const std::string script = R"(ip link set lo up
    "$0" serve --open --listen "$1:7777" --matches 1 --ticks 5 &
    "$0" bot --udp --connect 127.0.0.2:7777 || { kill $!; exit 1; })";
  const std::string everywhere = GENERATE("0.0.0.0", "[::]");
  const Arguments isolated{"/usr/bin/unshare", "--map-root-user", "--net", "/bin/sh", "-c"};
  const auto run = [&](const std::string& text) {
    Arguments words = isolated;
    words.insert(words.end(), {text, REPRISE_BINARY, everywhere});
    return run_program({.arguments = words});
  };
  if (run("ip link set lo up").exit_code != 0) {
    WARN("not tried: this system lets no network namespace be made");
    return;
  }
  run(script).expect(0);
}

TEST_CASE("two servers can share neither a folder nor a port") {
  const TempFolder folder;
  Serve first({"--record", folder.path()});
  CHECK_THAT(run_reprise({"serve", "--listen", ":0", "--record", folder.path()}).expect(4).errors,
             contains("another server is recording"));
  CHECK_THAT(run_reprise({"serve", "--listen", first.listen()}).expect(4).errors,
             contains("cannot listen on " + first.listen()));
  CHECK(std::filesystem::status(folder / ".seat-key").permissions() ==
        (std::filesystem::perms::owner_read | std::filesystem::perms::owner_write));
  first.stop().expect(0);
}

TEST_CASE("a full disk costs the recording, with one error, and not the match") {
  const TempFolder folder;
  LimitedServe server("-f 24",
                      {"--record", folder.path(), "--matches", "1", "--ticks", "4000", "--step",
                       "--players", "1", "--decide-every", "10", "--deadline", "120"});
  run_reprise({"bot", "--connect", server.listen}).expect(0);
  const std::vector<JsonValue> events = server.finish().expect(4).json_lines();
  CHECK(std::ranges::count_if(events, [](const JsonValue& event) {
          return event["event"].text() == "recorder_failed";
        }) == 1);
  CHECK(events.back()["ticks"].integer() == 4000);
  run_reprise({"verify", folder.path()}).expect(3);
  run_reprise({"verify", folder.path(), "--allow-incomplete"}).expect(0);
}

// The sanitizers themselves need spare descriptors.
TEST_CASE("out of descriptors, the server does not spin, and the next client joins", "[slow]") {
  LimitedServe server("-n 48", {"--limit", "handshake_ms=600000"});
  const Address address = Address::parse(server.listen);
  std::vector<RawSocket> crowd;
  crowd.reserve(40);
  for (int i = 0; i < 40; ++i) {
    crowd.emplace_back(address);
  }
  server.await_error("cannot accept connections");
  const double before = cpu_seconds_of(server.worker_id());
  std::this_thread::sleep_for(1s);
  CHECK(cpu_seconds_of(server.worker_id()) - before < 0.2);

  crowd.clear();
  // It is full until it has noticed that they are gone.
  CHECK(eventually([&] {
    return run_reprise({"bot", "--connect", server.listen, "--seconds", "0.2"}).exit_code == 0;
  }));
}

}  // namespace reprise::test
