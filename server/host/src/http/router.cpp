#include "http/router.hpp"

#include <algorithm>
#include <charconv>

#include "json/json_writer.hpp"
#include "reprise/error.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

bool percent_decode(std::string_view text, bool plus_is_space, std::string& out) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      out += plus_is_space && text[at] == '+' ? ' ' : text[at];
      continue;
    }
    const std::string digits(text.substr(at + 1, 2));
    const char* const end = digits.data() + digits.size();
    unsigned char byte = 0;
    if (digits.size() != 2 || std::from_chars(digits.data(), end, byte, 16).ptr != end) {
      return false;
    }
    out += static_cast<char>(byte);
    at += 2;
  }
  return true;
}

/// Takes what comes before `separator` off the front of `text`, and the separator too.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view front = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), front.size() + 1));
  return front;
}

std::string_view without_port(std::string_view host) {
  if (host.starts_with('[')) {
    return host.substr(1, host.find(']') - 1);
  }
  return host.substr(0, host.find(':'));
}

bool is_listed(const std::vector<std::string>& list, std::string_view word) {
  return std::ranges::any_of(list, [&](const std::string& item) { return same_word(item, word); });
}

}  // namespace

HttpResponse HttpResponse::error(int status, std::string_view message) {
  HttpResponse response{.status = status};
  JsonWriter(response.body).begin_object().field("error", message).end_object();
  return response;
}

bool parse_target(std::string_view target, HttpRequest& request) {
  if (!target.starts_with('/') || !percent_decode(take_until(target, '?'), false, request.path)) {
    return false;
  }
  while (!target.empty()) {
    std::string_view pair = take_until(target, '&');
    std::string key;
    std::string value;
    if (!percent_decode(take_until(pair, '='), true, key) || !percent_decode(pair, true, value)) {
      return false;
    }
    request.query[key] = value;
  }
  return true;
}

std::optional<std::string> caller_problem(const HttpOptions& options, std::string_view host,
                                          std::string_view origin) {
  const std::string_view name = without_port(host);
  if (!host.empty() && !is_ip_address(name) && !same_word(name, "localhost") &&
      !same_word(name, options.address.host) && !is_listed(options.hosts, name)) {
    return "this server does not answer to the name " + in_quotes(name) +
           "; allow it with --http-host";
  }
  const bool own_page = same_word(origin, "http://" + std::string(host)) ||
                        same_word(origin, "https://" + std::string(host));
  if (!origin.empty() && !own_page && !is_listed(options.origins, origin)) {
    return "pages from " + in_quotes(origin) +
           " may not call this server; allow them with --http-origin";
  }
  return std::nullopt;
}

bool Router::Route::covers(std::string_view asked) const {
  return path.ends_with('*') ? asked.starts_with(std::string_view(path).substr(0, path.size() - 1))
                             : asked == path;
}

void Router::add(std::string method, std::string path, Handler handler) {
  routes_.push_back({std::move(method), std::move(path), std::move(handler)});
}

void Router::dispatch(const HttpRequest& request, const HttpReply& reply) const {
  std::string allowed;
  for (const Route& route : routes_) {
    if (!route.covers(request.path)) {
      continue;
    }
    if (route.method != request.method) {
      allowed += (allowed.empty() ? "" : ", ") + route.method;
      continue;
    }
    try {
      route.handler(request, reply);
    } catch (const InputError& error) {
      reply(HttpResponse::error(400, error.what()));
    } catch (const std::exception& error) {
      reply(HttpResponse::error(500, error.what()));
    }
    return;
  }
  if (allowed.empty()) {
    reply(HttpResponse::error(404, "there is nothing at " + in_quotes(request.path)));
  } else if (request.method == "OPTIONS") {
    reply({.status = 204,
           .headers = {{"Access-Control-Allow-Methods", allowed},
                       {"Access-Control-Allow-Headers", "Authorization, Content-Type"}}});
  } else {
    HttpResponse response = HttpResponse::error(405, in_quotes(request.path) + " takes " + allowed);
    response.headers = {{"Allow", allowed}};
    reply(std::move(response));
  }
}

}  // namespace reprise
