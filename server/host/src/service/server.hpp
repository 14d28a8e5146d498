#pragma once

#include <memory>
#include <optional>
#include <span>

#include "hosting/config.hpp"
#include "hosting/events.hpp"
#include "reprise/game.hpp"

namespace reprise {

class HttpServer;

/// A Host with real threads, clock, sockets and disk.
class Server {
 public:
  /// Checks the configuration, locks the folder and binds the ports. Throws InputError or IoError.
  /// The games must outlive it.
  Server(std::span<const Game> games, ServerConfig config, HostObserver observer = {});
  ~Server();

  /// With the ports that were picked.
  Address listen_address() const;
  std::optional<Address> http_address() const;
  /// For more routes, before `run`. Null if there is no HTTP port.
  HttpServer* http();

  /// Serves until it is stopped, is drained, or has hosted `matches`. By then every recording is
  /// closed. False if one of them failed.
  bool run();
  /// Ends every match and tells its clients. Call it from any thread.
  void stop();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace reprise
