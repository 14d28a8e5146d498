#include "transport/address.hpp"

#include <arpa/inet.h>

#include <charconv>
#include <optional>

#include "reprise/error.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

/// An IPv4 address comes mapped.
std::optional<in6_addr> as_ipv6(std::string_view host) {
  const std::string text =
      (host.find(':') == std::string_view::npos ? "::ffff:" : "") + std::string(host);
  in6_addr six{};
  const bool dotted_or_six = host.find_first_of(".:") != std::string_view::npos;
  if (dotted_or_six && inet_pton(AF_INET6, text.c_str(), &six) == 1) {
    return six;
  }
  return std::nullopt;
}

}  // namespace

Address Address::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const bool has_host = colon != std::string_view::npos;
  std::string_view host = has_host ? text.substr(0, colon) : std::string_view();
  const std::string_view port = has_host ? text.substr(colon + 1) : text;

  const bool bracketed = host.size() > 2 && host.front() == '[' && host.back() == ']';
  if (bracketed) {
    host = host.substr(1, host.size() - 2);
  }
  Address address;
  const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), address.port);
  if (error != std::errc() || end != port.data() + port.size() ||
      host.find_first_of(bracketed ? "[]/ " : "[]/ :") != std::string_view::npos) {
    reject(in_quotes(text) +
           " is not an address; write HOST:PORT with a port up to 65535, such as 127.0.0.1:7777 "
           "or [::1]:7777");
  }
  if (!host.empty()) {
    address.host = host;
  }
  return address;
}

std::string Address::text() const {
  const bool six = host.find(':') != std::string::npos;
  return (six ? '[' + host + ']' : host) + ':' + std::to_string(port);
}

bool is_loopback(std::string_view host) {
  constexpr std::uint8_t loopback_net = 127;
  if (const std::optional<in6_addr> six = as_ipv6(host)) {
    return IN6_IS_ADDR_LOOPBACK(&*six) ||
           (IN6_IS_ADDR_V4MAPPED(&*six) && six->s6_addr[12] == loopback_net);
  }
  return same_word(host, "localhost");
}

bool is_ip_address(std::string_view host) { return as_ipv6(host).has_value(); }

std::string subscriber_of(std::string_view host) {
  const std::optional<in6_addr> six = as_ipv6(host);
  if (!six) {
    return std::string(host);
  }
  return {six->s6_addr, six->s6_addr + (IN6_IS_ADDR_V4MAPPED(&*six) ? 16 : 8)};
}

}  // namespace reprise
