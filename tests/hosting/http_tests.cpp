#include <ctime>

#include "access/tokens.hpp"
#include "checks/verify.hpp"
#include "rig.hpp"
#include "sockets.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {
namespace {

JsonValue json_of(const HttpResponse& response, int status = 200) {
  INFO(response.body);
  REQUIRE(response.status == status);
  return JsonValue::parse(response.body);
}

std::string error_of(const HttpResponse& response, int status) {
  return json_of(response, status)["error"].text();
}

}  // namespace

TEST_CASE("the admin API creates, lists, pauses, resumes, kicks, ends, fetches and drains",
          "[threads]") {
  const TempFolder folder;
  LiveServer server({.record = folder.path(), .threads = 2});
  const std::string path = "/api/matches/a%2Fb%20%3Ci%3E";
  const JsonValue made = json_of(
      server.call("POST", "/api/matches",
                  R"({"name": "a/b <i>", "seed": 7, "engine_rules": 1, "settings": {"seats": 2}})"),
      201);
  const std::string replay = "/api/replays/" + made["id"].text();
  CHECK(made["seats"].integer() == 2);
  CHECK(server.call("POST", "/api/matches", R"({"name": "a/b <i>"})").status == 409);

  const RawSocket ada(server.listen());
  ada.send(wire::Hello{.seats = {{"\"Ada\""}}});
  ada.await<wire::Snapshot>();
  const JsonValue listed = json_of(server.call("GET", "/api/matches"))["matches"].items().at(0);
  CHECK(listed["free_seats"].integer() == 1);
  CHECK(listed["players"].items().at(0)["name"].text() == "\"Ada\"");

  const JsonValue paused = json_of(server.call("POST", path + "/pause"));
  CHECK(paused["paused"].boolean());
  CHECK(ada.await<wire::Pause>().tick == paused["ticks"].integer());
  CHECK(json_of(server.call("GET", path))["ticks"] == paused["ticks"]);
  CHECK_FALSE(json_of(server.call("POST", path + "/resume"))["paused"].boolean());

  CHECK(server.call("POST", path + "/kick", R"({"seat": 1})").status == 404);
  json_of(server.call("POST", path + "/kick", R"({"seat": 0, "reason": "rude"})"));
  CHECK(ada.await<wire::Goodbye>().reason == "kicked by the operator: rude");

  const RawSocket watcher(server.listen());
  watcher.send(wire::Hello{});
  watcher.await<wire::Welcome>();
  CHECK(server.call("GET", replay).status != 200);
  CHECK(json_of(server.call("GET", "/api/replays"))["replays"].size() == 0);
  json_of(server.call("POST", path + "/end"));
  CHECK(watcher.await<wire::Goodbye>().reason == "the operator ended the match");
  CHECK(server.call("POST", path + "/end").status == 404);

  REQUIRE(eventually([&] { return server.call("GET", replay).status == 200; }));
  CHECK(json_of(server.call("GET", "/api/replays"))["replays"].items().at(0)["id"] == made["id"]);
  const std::string body = server.call("GET", replay).body;
  const Source fetched = Source::memory(Bytes(bytes_of(body).begin(), bytes_of(body).end()));
  CHECK(verify_replay(fetched, tally_games()).status == ReplayStatus::ok);
  CHECK(ReplayReader(fetched).header().setup.seed == 7);
  CHECK(ReplayReader(fetched).header().setup.engine_rules == 1);
  CHECK(server.call("GET", "/api/replays/.seat-key").status == 404);
  CHECK(server.call("GET", "/api/replays/..%2F" + made["id"].text()).status == 404);

  CHECK(json_of(server.call("POST", "/api/drain"))["draining"].boolean());
  server.join();
}

TEST_CASE("a wrong request is told what is wrong", "[threads]") {
  const LiveServer server;
  const auto create = [&](const std::string& body) {
    return error_of(server.call("POST", "/api/matches", body), 400);
  };
  CHECK_THAT(create(R"({"nmae": "x"})"), contains("did you mean 'name'"));
  CHECK_THAT(create(R"({"settings": {"seets": 1}})"), contains("did you mean 'seats'"));
  CHECK_THAT(create(R"({"game": "telly"})"), contains("did you mean 'tally'"));
  CHECK_THAT(create(R"({"name": "a\nb"})"), contains("control"));
  CHECK_THAT(create(R"({"ticks": -1})"), contains("must be from 1"));
  CHECK_THAT(create(R"({"engine_rules": 9})"), contains("this build has versions 1 to 2"));
  CHECK_THAT(create("{"), contains("JSON"));
  CHECK(server.call("POST", "/api/matches", std::string(70'000, ' ')).status == 413);
  CHECK(server.call("GET", "/" + std::string(20'000, 'a')).status == 431);
  CHECK(server.call("GET", "/%zz").status == 400);
  CHECK(server.call("GET", "/nothing").status == 404);
  CHECK(server.call("PUT", "/healthz").status == 405);
  CHECK(server.call("GET", "/ws").status == 426);
  CHECK_THAT(error_of(server.call("GET", "/api/replays"), 404), contains("--record"));

  const RawSocket stranger(server.http());
  stranger.send(wire::Hello{.match = "sent to the wrong port\r\n\r\n"});
  CHECK_THAT(stranger.read_headers(), contains("400 Bad Request"));
  CHECK(json_of(server.call("GET", "/api/matches"))["matches"].size() == 0);
}

TEST_CASE("a web page from elsewhere cannot drive a local server", "[threads]") {
  const LiveServer server(
      {.http_hosts = {"play.example.org"}, .http_origins = {"https://portal.example.org"}});
  const auto status = [&](const std::string& header, const std::string& value) {
    return server.call("POST", "/api/matches", "{}", {{header, value}}).status;
  };
  CHECK(status("Origin", "https://elsewhere.example") == 403);
  CHECK(status("Origin", "null") == 403);
  CHECK(status("Origin", "http://127.0.0.1:1") == 403);
  CHECK(status("Host", "rebound.example") == 403);
  CHECK(status("X-Forwarded-For", "192.0.2.1") == 403);
  CHECK_THAT(RawSocket(server.http()).upgrade("Origin: https://elsewhere.example\r\n"),
             contains("403 Forbidden"));
  CHECK(server.metric("reprise_matches") == 0);

  CHECK(status("Origin", "http://" + server.http().text()) == 201);
  CHECK(status("Origin", "https://portal.example.org") == 201);
  CHECK(status("Host", "PLAY.example.org:443") == 201);
  CHECK(server.call("OPTIONS", "/api/matches", "", {{"Origin", "https://portal.example.org"}})
            .status == 204);
}

TEST_CASE("with a secret, the admin API needs an admin token and the lobby any", "[threads]") {
  ServerConfig config;
  config.host.secret = "sixteen bytes or more";
  config.host.start = {"a", "b"};
  const LiveServer server(config);
  const auto call = [&](const std::string& method, const std::string& target, Claims claims) {
    claims.expires += std::time(nullptr) + 3600;
    return server.call(method, target, "",
                       {{"Authorization", "Bearer " + mint_token(config.host.secret, claims)}});
  };
  CHECK(server.call("GET", "/api/matches").status == 401);
  CHECK(server.call("POST", "/api/drain").status == 401);
  CHECK(call("POST", "/api/matches/a/end", {}).status == 403);
  CHECK(call("GET", "/api/replays", {}).status == 403);
  CHECK(call("POST", "/api/matches/a/end", {.expires = -7200, .admin = true}).status == 401);
  CHECK(json_of(call("GET", "/api/matches", {}))["matches"].size() == 2);
  CHECK(json_of(call("GET", "/api/matches", {.match = "b"}))["matches"].size() == 1);
  CHECK(call("POST", "/api/matches/a/end", {.admin = true}).status == 200);

  RawSocket page(server.http());
  page.upgrade();
  page.send(wire::Hello{.seats = {{"Ada"}}});
  CHECK(page.await<wire::Goodbye>().code == Farewell::bad_token);
}

TEST_CASE("health and metrics follow what the server does", "[threads]") {
  const LiveServer server;
  CHECK(server.call("HEAD", "/healthz").body.empty());
  CHECK(server.call("GET", "/").content_type.starts_with("text/html"));
  const RawSocket ada(server.listen());
  ada.send(wire::Hello{.seats = {{"Ada"}}});
  const std::uint32_t epoch = ada.await<wire::Welcome>().epoch;
  ada.await<wire::Snapshot>();
  ada.send(wire::Actions{epoch, {}, {{1, 1, 0, 0}}, {}});
  ada.send(wire::Ping{});
  ada.await<wire::Pong>();

  CHECK(json_of(server.call("GET", "/healthz"))["status"].text() == "ok");
  CHECK(server.metric("reprise_players") == 1);
  CHECK(server.metric("reprise_late_input_frames_total") == 1);
  CHECK(server.metric("reprise_tick_duration_seconds_bucket{le=\"+Inf\"}") >= 3);
  CHECK(server.metric("reprise_tick_lateness_seconds_count") >= 3);
  CHECK(server.metric("reprise_sent_bytes_total") > server.metric("reprise_received_bytes_total"));
  CHECK(server.metric("reprise_recorder_errors_total") == 0);
}

TEST_CASE("with --profile alone, the metrics have each phase and system", "[threads]") {
  std::vector<Game> games{tally_games().front()};
  games[0].system("say \"hi\"", [](World& /*world*/) {});
  const bool profile = GENERATE(false, true);
  const LiveServer server({.threads = 2, .profile = profile}, games);
  const RawSocket ada(server.listen());
  ada.send(wire::Hello{.seats = {{"Ada"}}});
  for (int snapshot = 0; snapshot < 3; ++snapshot) {
    ada.await<wire::Snapshot>();
  }
  if (!profile) {
    CHECK(server.call("GET", "/metrics").body.find("reprise_phase") == std::string::npos);
    return;
  }
  CHECK(server.metric(R"(reprise_phase_seconds_total{phase="snapshots"})") > 0);
  CHECK(server.metric("reprise_system_seconds_total{game=\"" + games[0].name +
                      R"(",system="say \"hi\""})") > 0);
}

TEST_CASE("requests are answered as the RFCs for HTTP say", "[threads]") {
  const LiveServer server;
  const auto answer_to = [&](const std::string& request) {
    const RawSocket socket(server.http());
    socket.write(bytes_of(request + "\r\n\r\n"));
    return socket.read_headers();
  };
  CHECK_THAT(answer_to("GET http://localhost:1/api/matches?a=b HTTP/1.1\r\nHost: other.example"),
             contains("200 OK") && contains("\r\nDate: ") && contains(" GMT\r\n"));
  CHECK_THAT(answer_to("GET http://other.example/api/matches HTTP/1.1\r\nHost: localhost"),
             contains("403"));
  CHECK_THAT(answer_to("GET /ws HTTP/1.1\r\nHost: localhost"),
             contains("426") && contains("Upgrade: websocket") && contains("Connection: Upgrade"));
  for (const std::string path : {"/metrics", "/healthz"}) {
    CHECK_THAT(answer_to("GET " + path + " HTTP/1.1\r\nHost: reprise:8080"), contains("200 OK"));
  }

  const std::string head = "POST /api/matches HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue";
  CHECK_THAT(answer_to(head + "\r\nContent-Length: 99999"), contains("413"));
  const RawSocket socket(server.http());
  socket.write(bytes_of(head + "\r\nContent-Length: 2\r\n\r\n"));
  CHECK(socket.read_headers() == "HTTP/1.1 100 Continue\r\n\r\n");
  socket.write(bytes_of("{}"));
  CHECK_THAT(socket.read_headers(), contains("201 Created"));
}

TEST_CASE("a WebSocket closes with a code that says why", "[threads]") {
  ServerConfig config;
  config.host.plan.ticks = 2;
  const LiveServer server(config);
  const auto code_after = [&](ByteView message) {
    RawSocket page(server.http());
    page.upgrade();
    page.write_message(message);
    page.await<wire::Goodbye>();
    const Bytes frame = page.read(4);
    REQUIRE(frame.at(0) == std::byte{0x88});
    return (std::to_integer<int>(frame.at(2)) * 256) + std::to_integer<int>(frame.at(3));
  };
  wire::Encoder encoder;
  CHECK(code_after(encoder.encode(wire::Hello{.seats = {{"Ada"}}})) == 1000);
  CHECK(code_after(encoder.encode(wire::Ping{})) == 1002);
  CHECK(code_after(encoder.encode(wire::Hello{.seats = {{"a\nb"}}})) == 1008);
  CHECK(code_after(bytes_of("too large a size")) == 1009);
}

TEST_CASE("a matchmaker's request is checked, made once, and shown only to the operator",
          "[threads]") {
  ServerConfig config;
  config.host.secret = "sixteen bytes or more";
  config.host.open = true;
  const LiveServer server(config);
  const std::string admin =
      "Bearer " + mint_token(config.host.secret, {.expires = INT32_MAX, .admin = true});
  const auto post = [&](const std::string& path, const std::string& body,
                        const std::string& key = {}) {
    return server.call("POST", "/api/matches" + path, body,
                       {{"Authorization", admin}, {"Idempotency-Key", key}});
  };
  const auto refusal = [&](const std::string& body) { return error_of(post("", body), 400); };
  CHECK_THAT(refusal(R"({"users": ["a", "b", "c"], "settings": {"seats": 2}})"),
             contains("roster of 3 is larger than the match's 2 seats"));
  CHECK_THAT(refusal(R"({"users": ["a", {"user": "a"}]})"), contains("'a' is in the roster twice"));
  CHECK_THAT(refusal(R"({"users": [{"user": "a", "team": "red"}]})"), contains("'team'"));
  CHECK_THAT(refusal(R"({"wait": 5})"), contains("no 'users'"));
  CHECK_THAT(refusal(R"({"metadata": {"a": 1}})"), contains("'a' must be text"));
  CHECK_THAT(refusal(R"({"metadata": {"a": ")" + std::string(5000, 'x') + "\"}}"),
             contains("metadata's 'a' is longer"));

  const std::string body = R"({"users": ["ada", "bob"], "wait": 600, "metadata": {"t": "<1>"}})";
  const JsonValue made = json_of(post("", body, "k1"), 201);
  CHECK(made["waiting"].boolean());
  CHECK(made["metadata"]["t"].text() == "<1>");
  CHECK(json_of(post("", body, "k1"))["id"] == made["id"]);
  CHECK_THAT(error_of(post("", "{}", "k1"), 422), contains("another body"));
  const std::string listed = server.call("GET", "/api/matches").body;
  CHECK_THAT(listed, contains(made["id"].text()) && !contains("ada") && !contains("<1>"));

  const std::string path = '/' + made["id"].text();
  CHECK(post(path + "/kick", R"({"user": "bob"})").status == 404);
  CHECK(post(path + "/kick", R"({"seat": 1, "ban": true})").status == 409);
  CHECK(json_of(post(path + "/kick", R"({"user": "bob", "ban": true})"))["free_seats"].integer() ==
        made["free_seats"].integer() + 1);
  json_of(post(path + "/end", ""));
  CHECK(json_of(post("", body, "k1"))["ended"].boolean());
  CHECK(server.metric("reprise_started_matches_total") == 1);
}

TEST_CASE("an HTTP connection past the limit is told so", "[threads]") {
  HttpServer http({.max_connections = 1});
  http.start();
  const RawSocket first(http.address());
  CHECK_THAT(RawSocket(http.address()).read_headers(), contains("503 Service Unavailable"));
  first.write(bytes_of("GET / HTTP/1.1\r\n\r\n"));
  CHECK_THAT(first.read_headers(), contains("404 Not Found"));
}

TEST_CASE("a histogram counts a duration in the first bucket that holds it") {
  hosting::Histogram histogram;
  for (const Instant duration : std::initializer_list<Instant>{1us, 1001ns, 1500ns, 1h}) {
    histogram.add(duration);
  }
  CHECK(histogram.bucket(0) == 1);
  CHECK(histogram.bucket(1) == 2);
  CHECK(histogram.bucket(hosting::Histogram::bounded_buckets) == 1);
}

}  // namespace reprise::test
