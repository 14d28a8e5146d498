#pragma once

#include <chrono>
#include <stop_token>

#include "http/http_server.hpp"

namespace reprise {

struct HttpCall {
  std::string method = "GET";
  std::string target;  ///< as it is to be sent; empty for the URL's own
  std::string body;    ///< JSON, if any
  std::vector<std::pair<std::string, std::string>> headers;
  std::chrono::milliseconds timeout{2'000};
  /// Takes the answer's body as it comes, in place of the response. False ends the call.
  std::function<bool(std::string_view)> on_body{};
  /// The answer is a stream, which `timeout` ends only if none of it has come by then.
  bool endless = false;
};

/// Makes one request at a time, over HTTP or HTTPS, and keeps its connection for the next.
/// It follows no redirect.
class HttpClient {
 public:
  /// `ca_file` holds the authorities to trust in place of the system's. Rejects a wrong URL. No
  /// error quotes it, since it may hold a password.
  explicit HttpClient(const std::string& url, std::string ca_file = {});
  ~HttpClient();

  /// Waits for the answer, or until it is stopped. Throws IoError.
  HttpResponse call(const HttpCall& call, const std::stop_token& stop = {});

 private:
  struct Handles;

  std::unique_ptr<Handles> handles_;
  std::string ca_file_;
};

/// Rejects what `HttpClient` would. Unlike that, it may come before a fork.
void check_url(const std::string& url);

}  // namespace reprise
