#pragma once

#include <climits>

#include "sockets/port.hpp"
#include "transport/connection.hpp"

namespace reprise {

struct AcceptOptions {
  Port port = Port::tcp({});
  /// A socket with a descriptor of this number or more is refused at once. The system hands out
  /// the lowest that is free, so that keeps all above it for other uses.
  int descriptor_ceiling = INT_MAX;
  /// Takes a line for the operator.
  std::function<void(const std::string&)> warn;
};

}  // namespace reprise
