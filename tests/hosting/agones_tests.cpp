#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <set>

#include "sockets.hpp"
#include "support/catch.hpp"

namespace reprise::test {
namespace {

/// Stands in for the Agones sidecar, and takes only what the real one does. It holds its port from
/// the start, but refuses connections until it is told to listen.
class Sidecar {
 public:
  Sidecar() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(::bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
    ::getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
    variable = "AGONES_SDK_HTTP_PORT=" + std::to_string(ntohs(address.sin_port));
  }

  void listen() const { REQUIRE(::listen(socket_.get(), 8) == 0); }

  /// Answers requests until one for this path has come.
  void serve_until(const std::string& path) {
    while (serve_one() != path) {
    }
  }

  std::string variable;
  /// What was asked, but for /health and for a request that was made again.
  std::vector<std::string> states;

 private:
  std::string serve_one() {
    pollfd waiting{socket_.get(), POLLIN, 0};
    REQUIRE(::poll(&waiting, 1, static_cast<int>(patience * 1000)) == 1);
    const RawSocket client(Descriptor(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)));
    const std::string headers = client.read_headers();
    REQUIRE(headers.starts_with("POST /"));
    REQUIRE_THAT(headers, contains("\r\nContent-Type: application/json\r\n"));
    REQUIRE_THAT(headers, contains("\r\nContent-Length: 2\r\n"));
    REQUIRE(text_of(client.read(2)) == "{}");
    std::string path = headers.substr(5, headers.find(" HTTP/1.1") - 5);
    REQUIRE(std::set<std::string>{"/ready", "/health", "/allocate", "/shutdown"}.contains(path));
    client.write(bytes_of("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"));
    if (path != "/health" && (states.empty() || states.back() != path)) {
      states.push_back(path);
    }
    return path;
  }

  Descriptor socket_;
};

}  // namespace

TEST_CASE("--agones waits for the sidecar, then reports ready, health, allocation and shutdown") {
  Sidecar sidecar;
  Serve server({"--agones"}, {sidecar.variable});
  server.await_error("cannot report to the Agones sidecar");
  sidecar.listen();
  sidecar.serve_until("/health");
  sidecar.serve_until("/health");
  CHECK(sidecar.states == Arguments{"/ready"});

  const RawSocket ada(Address::parse(server.listen()));
  ada.send(wire::Hello{.match = "m", .seats = {{"Ada"}}});
  sidecar.serve_until("/allocate");
  http_call(Address::parse(server.http()),
            {.method = "POST", .target = "/api/matches/m/end", .timeout = std::chrono::minutes(2)});
  sidecar.serve_until("/shutdown");
  server.finish().expect(0);
  CHECK(sidecar.states == Arguments{"/ready", "/allocate", "/shutdown"});
}

}  // namespace reprise::test
