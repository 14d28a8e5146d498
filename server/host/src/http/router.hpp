#pragma once

// What the HTTP server decides with no socket: who may ask, and which handler answers.

#include <optional>

#include "http/http_server.hpp"

namespace reprise {

/// Fills `path` and `query`. False if the target is not a path with sound percent-escapes.
bool parse_target(std::string_view target, HttpRequest& request);

/// Makes a target in absolute form a path, and gives its host. Gives none for any other.
std::optional<std::string> take_authority(std::string& target);

bool is_trusted_proxy(const HttpOptions& options, std::string_view address);
/// Who is behind a peer: the last in its X-Forwarded-For that is no trusted proxy, if it is one.
std::string client_address(const HttpOptions& options, std::string peer,
                           std::string_view forwarded_for);

/// Now, as a Date header has it.
std::string http_date();

/// Why a request with these Host and Origin headers is refused, if it is. Browsers always send the
/// first, and the second whenever a page posts or opens a WebSocket.
std::optional<std::string> caller_problem(const HttpOptions& options, std::string_view host,
                                          std::string_view origin);

class Router {
 public:
  using Handler = std::function<void(const HttpRequest&, const HttpReply&)>;

  void add(std::string method, std::string path, Handler handler);
  /// Replies once, now or later.
  void dispatch(const HttpRequest& request, const HttpReply& reply) const;

 private:
  struct Route {
    std::string method;
    std::string path;
    Handler handler;

    bool covers(std::string_view asked) const;
  };

  std::vector<Route> routes_;
};

}  // namespace reprise
