#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <functional>

#include "transport/address.hpp"
#include "transport/connection.hpp"

namespace reprise {

using TcpSocket = boost::asio::ip::tcp::socket;

/// A listening socket. When accepting fails, as it does with no descriptor left, it rests a moment
/// and goes on. Destroy it only while its context is not running.
class Acceptor {
 public:
  /// Binds at once. Throws IoError.
  Acceptor(boost::asio::io_context& context, const Address& address, Warn warn);

  /// PredictedController over each new socket, on the acceptor's thread.
  void start(std::function<void(TcpSocket)> on_socket);
  void close();
  /// In numbers, with the port that was picked.
  const Address& address() const { return address_; }

 private:
  void accept_next();
  void rest(const boost::system::error_code& error);

  boost::asio::ip::tcp::acceptor socket_;
  boost::asio::steady_timer timer_;
  Warn warn_;
  Address address_;
  std::function<void(TcpSocket)> on_socket_;
  bool failing_ = false;
};

/// The peer's IP address, or nothing if it has gone already.
std::string peer_address(const TcpSocket& socket);

}  // namespace reprise
