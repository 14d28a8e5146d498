#include "http/router.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <boost/url/url.hpp>
#include <ctime>
#include <iomanip>
#include <sstream>

#include "access/ip_address.hpp"
#include "json/json_writer.hpp"
#include "reprise/error.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

/// Not parse_authority, which in Boost 1.81 refuses a name that starts as an IPv4 address does.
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
  // Not parse_origin_form: browsers and curl leave '|', '[' and more unescaped, which it refuses.
  const std::size_t mark = std::min(target.find('?'), target.size());
  const auto path = boost::urls::make_pct_string_view(target.substr(0, mark));
  const auto query =
      boost::urls::make_pct_string_view(target.substr(std::min(mark + 1, target.size())));
  if (!target.starts_with('/') || !path || !query) {
    return false;
  }
  request.path = path->decode();
  if (!query->empty()) {
    boost::urls::encoding_opts form;
    form.space_as_plus = true;
    boost::urls::url url;
    for (const auto& parameter : url.set_encoded_query(*query).encoded_params()) {
      request.query[parameter.key.decode(form)] = parameter.value.decode(form);
    }
  }
  return true;
}

std::optional<std::string> take_authority(std::string& target) {
  const std::size_t scheme_end = target.find("://");
  const std::string scheme = target.substr(0, scheme_end);
  if (scheme_end == std::string::npos ||
      !(same_word(scheme, "http") || same_word(scheme, "https"))) {
    return std::nullopt;
  }
  target.erase(0, scheme_end + 3);
  std::string authority = target.substr(0, target.find_first_of("/?"));
  target.erase(0, authority.size());
  target.insert(0, target.starts_with('/') ? "" : "/");
  return authority;
}

bool is_trusted_proxy(const HttpOptions& options, std::string_view address) {
  return std::ranges::any_of(options.trusted_proxies,
                             [&](const IpRange& range) { return range.holds(address); });
}

std::string client_address(const HttpOptions& options, std::string peer,
                           std::string_view forwarded_for) {
  // Each proxy adds to the end, so what comes before the last trusted one's word may be made up.
  while (!forwarded_for.empty() && is_trusted_proxy(options, peer)) {
    const std::size_t comma = forwarded_for.rfind(',');
    const std::string last = boost::trim_copy(std::string(forwarded_for.substr(comma + 1)));
    const std::string_view host = is_ip_address(last) ? last : without_port(last);
    if (!is_ip_address(host)) {
      break;
    }
    peer = host;
    forwarded_for = forwarded_for.substr(0, comma == std::string_view::npos ? 0 : comma);
  }
  return peer;
}

std::string http_date() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  gmtime_r(&now, &utc);
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::put_time(&utc, "%a, %d %b %Y %H:%M:%S GMT");
  return text.str();
}

std::optional<std::string> caller_problem(const HttpOptions& options, std::string_view host,
                                          std::string_view origin) {
  const std::string_view name = without_port(host);
  if (!host.empty() && !is_ip_address(name) && !same_word(name, "localhost") &&
      !is_listed(options.hosts, name)) {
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
           .headers = {
               {"Access-Control-Allow-Methods", allowed},
               {"Access-Control-Allow-Headers", "Authorization, Content-Type, Idempotency-Key"}}});
  } else {
    HttpResponse response = HttpResponse::error(405, in_quotes(request.path) + " takes " + allowed);
    response.headers = {{"Allow", allowed}};
    reply(std::move(response));
  }
}

}  // namespace reprise
