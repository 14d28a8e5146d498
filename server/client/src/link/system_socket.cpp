#include "link/system_socket.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "reprise/io_error.hpp"

namespace reprise {
namespace {

constexpr std::size_t max_unsent_bytes = std::size_t{1} << 20;
/// So that `Client::poll` returns however fast the server sends.
constexpr int max_reads_per_poll = 512;

int open_socket(int family, bool udp) {
  const int descriptor =
      ::socket(family, (udp ? SOCK_DGRAM : SOCK_STREAM) | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0) {
    throw IoError("cannot open a socket", errno);
  }
  return descriptor;
}

}  // namespace

std::vector<SocketAddress> resolve_server(const Address& address) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error =
          getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found);
      error != 0) {
    throw IoError("cannot find " + in_quotes(address.host) + ": " + gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  std::vector<SocketAddress> addresses;
  for (; found != nullptr; found = found->ai_next) {
    addresses.push_back({.size = found->ai_addrlen});
    std::memcpy(&addresses.back().storage, found->ai_addr, found->ai_addrlen);
  }
  return addresses;
}

// It delegates, so that the destructor closes the socket if this throws.
SystemSocket::SystemSocket(const SocketAddress& server, bool udp)
    : SystemSocket(open_socket(server.storage.ss_family, udp), udp) {
  if (const int on = 1; !udp) {
    setsockopt(descriptor(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  }
  if (::connect(descriptor(), reinterpret_cast<const sockaddr*>(&server.storage), server.size) !=
          0 &&
      errno != EINPROGRESS) {
    throw IoError(std::generic_category().message(errno));
  }
}

SystemSocket::~SystemSocket() {
  // Closing a stream with bytes unread resets it, which would throw away those not yet sent.
  if (!udp_) {
    read([](ByteView) {});
  }
  ::close(descriptor_);
}

std::optional<std::string> SystemSocket::read(const udp::Emit& deliver) {
  write_unsent();
  std::array<std::byte, 16384> buffer;
  // What came before a failure is read first, since it may say why.
  for (int reads = 0; reads < max_reads_per_poll; ++reads) {
    const ssize_t size = ::recv(descriptor(), buffer.data(), buffer.size(), 0);
    if (size < 0 && errno == EAGAIN) {
      return fault_;
    }
    if (size < 0) {
      note(errno);
    } else if (size == 0 && !udp_) {
      return fault_.value_or("the server closed the connection");
    } else {
      deliver(ByteView(buffer).first(static_cast<std::size_t>(size)));
    }
    if (size < 0 && !udp_) {
      return fault_;
    }
  }
  return std::nullopt;
}

void SystemSocket::write(ByteView bytes) {
  if (udp_) {
    if (::send(descriptor(), bytes.data(), bytes.size(), 0) < 0) {
      note(errno);
    }
  } else if (unsent_.size() > max_unsent_bytes) {
    fault_ = fault_.value_or("the server stopped reading");
  } else {
    ByteWriter(unsent_).bytes(bytes);
    write_unsent();
  }
}

void SystemSocket::write_unsent() {
  if (unsent_.empty()) {
    return;
  }
  const ssize_t size = ::send(descriptor(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL);
  if (size < 0) {
    note(errno);
  } else {
    unsent_.erase(unsent_.begin(), unsent_.begin() + size);
  }
}

void SystemSocket::note(int error_number) {
  const bool passing = error_number == EAGAIN || error_number == EINTR || error_number == ENOBUFS;
  if (!passing && !fault_) {
    fault_ = std::generic_category().message(error_number);
  }
}

}  // namespace reprise
