#include "sockets/port.hpp"

#include <fcntl.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>

#include "process/patience.hpp"
#include "reprise/io_error.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

/// Of a name's addresses, an IPv4 one if there is any.
boost::asio::ip::address resolved(boost::asio::io_context& context, const std::string& host) {
  boost::system::error_code not_numeric;
  boost::asio::ip::address address = boost::asio::ip::make_address(host, not_numeric);
  if (not_numeric) {
    for (const auto& found : boost::asio::ip::tcp::resolver(context).resolve(host, "")) {
      address = found.endpoint().address();
      if (address.is_v4()) {
        break;
      }
    }
  }
  return address;
}

template <class Socket>
void bind_socket(Socket& socket, const typename Socket::endpoint_type& endpoint, bool patient) {
  boost::system::error_code error;
  wait_for_predecessor([&] {
    socket.bind(endpoint, error);
    return !patient || error != boost::asio::error::address_in_use;
  });
  if (error) {
    throw boost::system::system_error(error);
  }
  ::fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
}

}  // namespace

Port Port::tcp(const Address& address) {
  using Tcp = boost::asio::ip::tcp;
  try {
    boost::asio::io_context context;
    const Tcp::endpoint endpoint(resolved(context, address.host), address.port);
    Tcp::acceptor socket(context, endpoint.protocol());
    socket.set_option(Tcp::acceptor::reuse_address(true));
    bind_socket(socket, endpoint, true);
    socket.listen();
    Address bound{endpoint.address().to_string(), socket.local_endpoint().port()};
    return {socket.release(), std::move(bound)};
  } catch (const boost::system::system_error& error) {
    throw IoError("cannot listen on " + printable(address.text()) + ": " + error.code().message());
  }
}

Port Port::udp(const Address& address, bool patient) {
  using Udp = boost::asio::ip::udp;
  try {
    boost::asio::io_context context;
    const Udp::endpoint endpoint(boost::asio::ip::make_address(address.host), address.port);
    Udp::socket socket(context, endpoint.protocol());
    if (const int on = 1;
        endpoint.address().is_unspecified()) {  // See DatagramVector::take_target.
      const bool is_v4 = endpoint.address().is_v4();
      ::setsockopt(socket.native_handle(), is_v4 ? IPPROTO_IP : IPPROTO_IPV6,
                   is_v4 ? IP_PKTINFO : IPV6_RECVPKTINFO, &on, sizeof on);
    }
    bind_socket(socket, endpoint, patient);
    Address bound{address.host, socket.local_endpoint().port()};
    return {socket.release(), std::move(bound)};
  } catch (const boost::system::system_error& error) {
    throw IoError("cannot listen on UDP " + address.text() + ": " + error.code().message());
  }
}

int Port::duplicate() const {
  const int descriptor = ::fcntl(socket_->get(), F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) {
    throw IoError("cannot listen on " + address_.text(), errno);
  }
  return descriptor;
}

}  // namespace reprise
