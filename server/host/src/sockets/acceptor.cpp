#include "sockets/acceptor.hpp"

#include "reprise/io_error.hpp"
#include "text/utf8.hpp"

namespace reprise {

Acceptor::Acceptor(boost::asio::io_context& context, const Address& address, Warn warn)
    : socket_(context), timer_(context), warn_(std::move(warn)) {
  using boost::asio::ip::tcp;
  try {
    boost::system::error_code not_numeric;
    tcp::endpoint endpoint(boost::asio::ip::make_address(address.host, not_numeric), address.port);
    if (not_numeric) {
      for (const auto& found : tcp::resolver(context).resolve(address.host, "")) {
        endpoint.address(found.endpoint().address());
        if (endpoint.address().is_v4()) {
          break;
        }
      }
    }
    socket_.open(endpoint.protocol());
    socket_.set_option(tcp::acceptor::reuse_address(true));
    socket_.bind(endpoint);
    socket_.listen();
    address_ = {endpoint.address().to_string(), socket_.local_endpoint().port()};
  } catch (const boost::system::system_error& error) {
    throw IoError("cannot listen on " + printable(address.text()) + ": " + error.code().message());
  }
}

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
    failing_ = false;
    boost::system::error_code gone;  // The first read finds that out again.
    socket.set_option(boost::asio::ip::tcp::no_delay(true), gone);
    socket.set_option(boost::asio::socket_base::keep_alive(true), gone);
    on_socket_(std::move(socket));
    accept_next();
  });
}

void Acceptor::rest(const boost::system::error_code& error) {
  if (!std::exchange(failing_, true) && warn_) {
    warn_("cannot accept connections on " + address_.text() +
          ", and will keep trying: " + error.message());
  }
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
