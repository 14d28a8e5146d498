#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace reprise {

/// A host and a port, as in "127.0.0.1:7777", "[::1]:7777" or "example.org:7777".
struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;

  /// ":7777" and "7777" mean loopback. Throws InputError.
  static Address parse(std::string_view text);
  std::string text() const;

  friend bool operator==(const Address&, const Address&) = default;
};

}  // namespace reprise
