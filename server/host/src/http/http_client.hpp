#pragma once

#include <chrono>

#include "http/http_server.hpp"

namespace reprise {

struct HttpCall {
  std::string method = "GET";
  std::string target = "/";
  std::string body;  ///< JSON, if any
  std::vector<std::pair<std::string, std::string>> headers;
  std::chrono::milliseconds timeout{2'000};
};

/// Makes one request of a numeric address, and waits for the answer. Throws IoError.
HttpResponse http_call(const Address& address, const HttpCall& call);

}  // namespace reprise
