#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <optional>

#include "sockets/accept_options.hpp"

namespace reprise {

using TcpSocket = boost::asio::ip::tcp::socket;

/// Accepts from a port. When that fails, as it does with no descriptor left, it rests a moment and
/// goes on. Destroy it only while its context is not running.
class Acceptor {
 public:
  /// `refusal` is what a socket past the options' ceiling is sent. Throws IoError.
  Acceptor(boost::asio::io_context& context, AcceptOptions options, std::string refusal);

  /// Hands over each new socket, on the acceptor's thread.
  void start(std::function<void(TcpSocket)> on_socket);
  void close();
  const Address& address() const { return options_.port.address(); }

 private:
  void accept_next();
  void take(TcpSocket socket);
  void rest(const boost::system::error_code& error);
  void warn_once(const std::string& reason);

  AcceptOptions options_;
  std::string refusal_;
  boost::asio::ip::tcp::acceptor socket_;
  boost::asio::steady_timer timer_;
  std::function<void(TcpSocket)> on_socket_;
  std::optional<Instant> warned_at_;
};

/// The peer's IP address, or nothing if it has gone already.
std::string peer_address(const TcpSocket& socket);

}  // namespace reprise
