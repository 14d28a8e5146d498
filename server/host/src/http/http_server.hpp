#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "access/ip_address.hpp"
#include "sockets/accept_options.hpp"

namespace reprise {

struct HttpRequest {
  std::string method;  ///< HEAD comes as GET
  std::string path;    ///< percent-decoded
  std::map<std::string, std::string> query;
  std::string bearer;  ///< the token in the Authorization header
  std::string body;
  bool local = false;  ///< from this machine, and not by way of a proxy that says so
  std::string idempotency_key{};
};

struct HttpResponse {
  int status = 200;
  std::string content_type = "application/json";
  std::string body;
  std::filesystem::path file;  ///< if set, streamed in place of `body`
  std::vector<std::pair<std::string, std::string>> headers;

  /// {"error": message}
  static HttpResponse error(int status, std::string_view message);
};

/// Call it once, from any thread.
using HttpReply = std::function<void(HttpResponse)>;

struct HttpOptions {
  AcceptOptions accept;
  /// Names that the Host header may give besides "localhost" and IP addresses. Any other is
  /// refused, which defeats DNS rebinding.
  std::vector<std::string> hosts;
  /// Pages that may call us besides our own, such as "https://example.org".
  std::vector<std::string> origins;
  std::size_t max_connections = 256;  ///< not counting WebSockets, which the host counts
  std::size_t send_queue_bytes = std::size_t{1} << 20;  ///< for each WebSocket
  int websocket_descriptor_ceiling = INT_MAX;           ///< lower, so that plain requests keep some
  /// Whose X-Forwarded-For says who a client is.
  std::vector<IpRange> trusted_proxies{};
  /// Paths that tell nothing private, and so are served under any name.
  std::vector<std::string> open_paths{};
};

/// HTTP and WebSocket, on a thread of its own, where all handlers run.
class HttpServer {
 public:
  /// Throws IoError.
  explicit HttpServer(HttpOptions options);
  ~HttpServer();

  /// A path that ends in '*' matches all that begin so; the first route to match wins. A handler
  /// that throws InputError answers 400, and anything else 500.
  void route(std::string method, std::string path,
             std::function<HttpResponse(const HttpRequest&)> handler);
  void route_later(std::string method, std::string path,
                   std::function<void(const HttpRequest&, const HttpReply&)> handler);
  /// WebSockets at `path` carry one wire message in each binary frame.
  void websocket(std::string path, ConnectionHandler& handler);

  /// Starts to serve. Add the routes first.
  void start();
  /// Stops serving, and gives WebSockets so long to send their last messages.
  void finish(Instant patience);
  /// With the port that was picked.
  Address address() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace reprise
