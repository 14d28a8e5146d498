#pragma once

#include "link/framing.hpp"

namespace reprise {

/// The encrypted UDP channel, from its handshake on. The first arguments are
/// `ClientSocket::framing`'s.
std::unique_ptr<Framing> datagram_framing(std::uint64_t attempt, Instant now,
                                          const std::optional<udp::Key>& server_key = {});

/// The key that a client has been given, by itself or beside its token. Rejects a wrong one, and
/// one that its transport could not check.
std::optional<udp::Key> server_key_of(const ClientOptions& options);

}  // namespace reprise
