#pragma once

#include <optional>

#include "hosting/config.hpp"
#include "service/folder_lock.hpp"
#include "sockets/port.hpp"
#include "udp/packet.hpp"

namespace reprise {

/// What a server holds against others: its folder and its ports. Taking them starts no thread, so
/// a supervisor can keep them across the processes that serve them.
struct ServerResources {
  /// Checks the configuration first. Throws InputError or IoError.
  static ServerResources take(const ServerConfig& config, std::span<const Game> games);

  std::shared_ptr<const hosting::FolderLock> folder;  ///< null if nothing is recorded
  Port tcp;
  Port udp;
  std::optional<Port> http;
  udp::KeyPair keys;  ///< by which it proves itself over UDP
};

/// How a server's descriptors are shared out, so that connections cannot take them all.
struct DescriptorBudget {
  DescriptorBudget(const ServerConfig& config, int limit, int in_use);

  int game_ceiling;  ///< see AcceptOptions
  int http_ceiling;
  std::size_t matches;  ///< that there are descriptors to record
  std::string warning;  ///< empty if there are enough for the configured limits
};

}  // namespace reprise
