#pragma once

#include "link/framing.hpp"

namespace reprise {

/// The encrypted UDP channel, from its handshake on. The arguments are `ClientSocket::framing`'s.
std::unique_ptr<Framing> datagram_framing(std::uint64_t attempt, Instant now);

}  // namespace reprise
