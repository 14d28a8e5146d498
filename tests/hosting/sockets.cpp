#include "sockets.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>

#include "embedded/page.hpp"
#include "reprise/io_error.hpp"

namespace reprise::test {
namespace {

/// Silence means nothing on a loaded machine, and the fake clock's tests cover it.
ServerConfig on_free_ports(ServerConfig config) {
  config.listen.port = 0;
  config.http = Address();
  Limits& limits = config.host.limits;
  limits.handshake = limits.silence = limits.timeout = std::chrono::minutes(10);
  config.host.step.deadline = std::chrono::minutes(10);
  return config;
}

}  // namespace

RawSocket::RawSocket(Descriptor accepted) : socket_(std::move(accepted)) {
  const timeval limit{static_cast<time_t>(patience), 0};
  const int on = 1;
  ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  ::setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

RawSocket::RawSocket(const Address& server, int receive_bytes)
    : RawSocket(Descriptor(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0))) {
  if (receive_bytes != 0) {
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVBUF, &receive_bytes, sizeof receive_bytes);
  }
  const sockaddr_in to{AF_INET, htons(server.port), {htonl(INADDR_LOOPBACK)}};
  if (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&to), sizeof to) != 0) {
    throw IoError("cannot connect", errno);
  }
}

void RawSocket::write(ByteView bytes) const {
  if (::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes)) {
    throw IoError("cannot send", errno);
  }
}

Bytes RawSocket::read(std::size_t count) const {
  Bytes bytes(count);
  const ssize_t got = count == 0 ? 0 : ::recv(socket_.get(), bytes.data(), count, MSG_WAITALL);
  if (got < 0) {
    throw IoError("cannot receive", errno);
  }
  bytes.resize(static_cast<std::size_t>(got));
  return bytes;
}

std::string RawSocket::read_headers() const {
  std::string text;
  for (Bytes next; !text.ends_with("\r\n\r\n") && !(next = read(1)).empty();) {
    text += text_of(next);
  }
  return text;
}

std::string RawSocket::upgrade(const std::string& more_headers) {
  write(
      bytes_of("GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
               "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
               "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n" +
               more_headers + "\r\n"));
  framed_ = true;
  return read_headers();
}

void RawSocket::write_message(ByteView message) const {
  Bytes bytes;
  ByteWriter out(bytes);
  if (framed_) {
    out.integer(std::uint8_t{0x82});
    if (message.size() < 126) {
      out.integer(static_cast<std::uint8_t>(0x80 | message.size()));
    } else {
      out.integer(std::uint8_t{0x80 | 126});
      out.integer(htons(static_cast<std::uint16_t>(message.size())));
    }
    out.integer(std::uint32_t{0});  // a mask that changes nothing
  }
  out.bytes(message);
  write(bytes);
}

Bytes RawSocket::read_message() const {
  if (!framed_) {
    Bytes message = read(wire::prefix_bytes);
    if (const std::optional<std::size_t> size = wire::message_size(message)) {
      ByteWriter(message).bytes(read(*size - wire::prefix_bytes));
    }
    return message;
  }
  const Bytes head = read(2);
  if (head.size() < 2 || head[0] != std::byte{0x82}) {
    return {};
  }
  auto size = std::to_integer<std::size_t>(head[1]);
  if (size == 126) {
    size = ntohs(ByteReader(read(2)).integer<std::uint16_t>());
  }
  return read(size);
}

LiveServer::LiveServer(ServerConfig config, std::span<const Game> games)
    : server_(games, on_free_ports(std::move(config))) {
  serve_page(*server_.http(), PageMode::lobby, {});
  thread_ = std::thread([this] { server_.run(); });
}

LiveServer::~LiveServer() {
  server_.stop();
  if (thread_.joinable()) {
    thread_.join();
  }
}

HttpResponse LiveServer::call(const std::string& method, const std::string& target,
                              const std::string& body,
                              std::vector<std::pair<std::string, std::string>> headers) const {
  return http_call(http(), {method, target, body, std::move(headers), std::chrono::minutes(2)});
}

double LiveServer::metric(const std::string& name) const {
  const std::string text = call("GET", "/metrics").body;
  const std::size_t line = text.find('\n' + name + ' ');
  if (line == std::string::npos) {
    throw std::runtime_error("there is no metric " + name + " in:\n" + text);
  }
  return std::stod(text.substr(line + name.size() + 2));
}

}  // namespace reprise::test
