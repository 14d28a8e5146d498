#pragma once

#include <span>

#include "link/client_core.hpp"

namespace reprise {

/// Opens real TCP or UDP sockets, to each of the server's addresses in turn. It blocks while a name
/// is looked up, and if that fails, each try says so. Throws InputError for a wrong address.
ClientLink::Dial dial_server(const ClientOptions& options);

/// Sleeps until one of the clients has something for `poll` to do, or for `limit` at most. They
/// must all dial with `dial_server`.
void wait_for_clients(std::span<const ClientCore* const> clients, std::chrono::microseconds limit);

}  // namespace reprise
