#include "sockets/acceptor.hpp"

#include <utility>

namespace reprise {

Acceptor::Acceptor(boost::asio::io_context& context, AcceptOptions options, std::string refusal)
    : options_(std::move(options)),
      refusal_(std::move(refusal)),
      socket_(context,
              options_.port.is_ipv6() ? boost::asio::ip::tcp::v6() : boost::asio::ip::tcp::v4(),
              options_.port.duplicate()),
      timer_(context) {}

void Acceptor::start(std::function<void(TcpSocket)> on_socket) {
  on_socket_ = std::move(on_socket);
  accept_next();
}

void Acceptor::close() {
  socket_.close();
  timer_.cancel();
}

void Acceptor::accept_next() {
  socket_.async_accept([this](const boost::system::error_code& error, TcpSocket socket) {
    if (error == boost::asio::error::operation_aborted || !socket_.is_open()) {
      return;
    }
    if (error) {
      rest(error);
      return;
    }
    take(std::move(socket));
    accept_next();
  });
}

void Acceptor::take(TcpSocket socket) {
  boost::system::error_code gone;  // The first read finds that out again.
  if (socket.native_handle() >= options_.descriptor_ceiling) {
    warn_once("the descriptors that are left are kept for recordings and monitoring");
    // Closing with input unread would reset the connection, and lose the refusal.
    std::array<char, 4096> unread{};
    socket.non_blocking(true, gone);
    socket.read_some(boost::asio::buffer(unread), gone);
    socket.write_some(boost::asio::buffer(refusal_), gone);
    return;
  }
  socket.set_option(boost::asio::ip::tcp::no_delay(true), gone);
  socket.set_option(boost::asio::socket_base::keep_alive(true), gone);
  on_socket_(std::move(socket));
}

void Acceptor::warn_once(const std::string& reason) {
  if (const Instant now = steady_now();
      options_.warn && (!warned_at_ || now - *warned_at_ > std::chrono::minutes(1))) {
    warned_at_ = now;
    options_.warn("cannot accept connections on " + address().text() + " for now: " + reason);
  }
}

void Acceptor::rest(const boost::system::error_code& error) {
  warn_once(error.message());
  timer_.expires_after(std::chrono::milliseconds(100));
  timer_.async_wait([this](const boost::system::error_code& cancelled) {
    if (!cancelled) {
      accept_next();
    }
  });
}

std::string peer_address(const TcpSocket& socket) {
  boost::system::error_code gone;
  const auto endpoint = socket.remote_endpoint(gone);
  return gone ? std::string() : endpoint.address().to_string();
}

}  // namespace reprise
