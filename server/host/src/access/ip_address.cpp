#include "access/ip_address.hpp"

#include <arpa/inet.h>

#include <bit>
#include <optional>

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

std::string ip_text(const std::array<std::uint8_t, 16>& ip) {
  constexpr std::size_t mapped_prefix_bytes = 12;
  const auto six = std::bit_cast<in6_addr>(ip);
  std::array<char, INET6_ADDRSTRLEN> text{};
  return IN6_IS_ADDR_V4MAPPED(&six)
             ? inet_ntop(AF_INET, ip.data() + mapped_prefix_bytes, text.data(), text.size())
             : inet_ntop(AF_INET6, ip.data(), text.data(), text.size());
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
