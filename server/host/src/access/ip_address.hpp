#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace reprise {

/// An IPv6 address as text, or the IPv4 address that is mapped in it.
std::string ip_text(const std::array<std::uint8_t, 16>& ip);

/// Whether a host is "localhost" or a loopback address.
bool is_loopback(std::string_view host);
bool is_ip_address(std::string_view host);
/// What counts as one address for a limit: an IPv4 address, or the /64 of an IPv6 one, since a
/// single subscriber has all of that.
std::string subscriber_of(std::string_view host);

/// An address, or all that begin alike: "10.0.0.0/8".
class IpRange {
 public:
  /// Rejects other text.
  static IpRange parse(std::string_view text);

  bool holds(std::string_view host) const;

 private:
  std::array<std::uint8_t, 16> start_{};
  unsigned bits_ = 0;
};

}  // namespace reprise
