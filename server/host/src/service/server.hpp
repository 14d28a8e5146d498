#pragma once

#include <memory>
#include <optional>
#include <span>

#include "hosting/events.hpp"
#include "reprise/game.hpp"
#include "service/resources.hpp"

namespace reprise {

class HttpServer;
class Supervised;

/// A Host with real threads, clock, sockets and disk.
class Server {
 public:
  /// Takes up the configuration's matches, or those of the process that died before this one.
  /// Throws InputError or IoError. The games must outlive it.
  Server(std::span<const Game> games, ServerConfig config, const ServerResources& resources,
         HostObserver observer = {}, Supervised* supervised = nullptr);
  /// With resources of its own.
  Server(std::span<const Game> games, const ServerConfig& config, HostObserver observer = {})
      : Server(games, config, ServerResources::take(config, games), std::move(observer)) {}
  ~Server();

  /// How many of its threads may run game code.
  static std::size_t game_threads(const ServerConfig& config);

  /// With the ports that were picked.
  Address listen_address() const;
  std::optional<Address> http_address() const;
  /// For more routes, before `run`. Null if there is no HTTP port.
  HttpServer* http();

  /// Serves until it is stopped, suspended or drained, or has hosted `matches`. By then every
  /// recording is closed. False if one of them failed, or a result is lost. It heeds the signals
  /// that `catch_server_signals` has caught, if asked to.
  bool run(bool heeds_signals = false);
  /// Ends every match and tells its clients. Call it from any thread.
  void stop();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace reprise
