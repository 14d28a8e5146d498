#pragma once

#include <memory>

#include "io/files.hpp"
#include "transport/address.hpp"

namespace reprise {

/// A bound socket that no thread or event loop owns, so that it can outlast those that serve it.
/// Copies share it.
class Port {
 public:
  /// These wait a moment for a port that is in use, since its last server may be on its way out.
  /// They throw IoError.
  static Port tcp(const Address& address);
  /// `address` is a numeric one.
  static Port udp(const Address& address, bool patient = true);

  /// In numbers, with the port that was picked.
  const Address& address() const { return address_; }
  bool is_ipv6() const { return address_.host.find(':') != std::string::npos; }
  /// A descriptor for the caller to close. Throws IoError.
  int duplicate() const;

 private:
  Port(int descriptor, Address address)
      : socket_(std::make_shared<const Descriptor>(descriptor)), address_(std::move(address)) {}

  std::shared_ptr<const Descriptor> socket_;
  Address address_;
};

}  // namespace reprise
