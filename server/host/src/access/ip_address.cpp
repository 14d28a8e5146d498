#include "access/ip_address.hpp"

#include <arpa/inet.h>

#include <bit>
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

IpRange IpRange::parse(std::string_view text) {
  const std::string_view host = text.substr(0, text.find('/'));
  const unsigned most = host.find(':') == std::string_view::npos ? 32 : 128;
  unsigned bits = most;
  const char* const end = text.data() + text.size();
  const std::optional<in6_addr> six = as_ipv6(host);
  if (!six ||
      (host.size() != text.size() && std::from_chars(text.data() + host.size() + 1, end, bits) !=
                                         std::from_chars_result{end, std::errc()}) ||
      bits > most) {
    reject("expected an IP address, or a range such as 10.0.0.0/8, but got " + in_quotes(text));
  }
  IpRange range;
  range.start_ = std::bit_cast<decltype(start_)>(*six);
  range.bits_ = 128 - most + bits;
  return range;
}

bool IpRange::holds(std::string_view host) const {
  const std::optional<in6_addr> six = as_ipv6(host);
  for (unsigned bit = 0; six && bit < bits_; ++bit) {
    if (((six->s6_addr[bit / 8] ^ start_[bit / 8]) & (0x80U >> (bit % 8))) != 0) {
      return false;
    }
  }
  return six.has_value();
}

}  // namespace reprise
