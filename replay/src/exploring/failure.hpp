#pragma once

#include "checks/watch.hpp"
#include "codec/bytes.hpp"

namespace reprise::exploring {

/// How a tick went wrong.
struct Failure {
  enum class Kind : std::uint8_t {
    broke,  ///< it was played, and `Watch` objects
    threw,
    crashed,
    hung,
  };

  /// Equal for failures that differ only in the numbers of their messages.
  std::string signature() const;

  void pack(ByteWriter& out) const;
  static Failure unpack(ByteReader& in);

  Kind kind = Kind::broke;
  std::string message;
  Tick tick = 0;
};

std::optional<Failure> play_tick(Simulation& simulation, const TickRecord& record, Watch& watch);

}  // namespace reprise::exploring
