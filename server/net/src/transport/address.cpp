#include "transport/address.hpp"

#include <charconv>

#include "reprise/error.hpp"

namespace reprise {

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

}  // namespace reprise
