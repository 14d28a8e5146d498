#include "network/socket_rig.hpp"

#include <netinet/in.h>
#include <unistd.h>

#include "network/scenarios.hpp"
#include "reprise/io_error.hpp"
#include "support/programs.hpp"

namespace reprise::test {
namespace {

Instant real_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

sockaddr* as_sockaddr(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

}  // namespace

LossyRelay::LossyRelay(const Address& server, const LinkConditions& conditions)
    : near_(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)),
      far_(dial_server({.address = server.text(), .udp = true})()),
      up_(conditions, true, 0),
      down_(conditions, true, 1) {
  sockaddr_in any_port{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (bind(near_, as_sockaddr(any_port), sizeof any_port) != 0) {
    throw IoError("cannot open the relay", errno);
  }
}

LossyRelay::~LossyRelay() { close(near_); }

std::string LossyRelay::address() const {
  sockaddr_in bound{};
  socklen_t size = sizeof bound;
  getsockname(near_, reinterpret_cast<sockaddr*>(&bound), &size);
  return Address{.port = ntohs(bound.sin_port)}.text();
}

void LossyRelay::pump(Instant now) {
  const auto to_server = [&](ByteView datagram) { far_->write(datagram); };
  const auto to_client = [&](ByteView datagram) {
    sendto(near_, datagram.data(), datagram.size(), 0, as_sockaddr(client_), sizeof client_);
  };
  std::array<std::byte, 2048> buffer{};
  socklen_t client_size = sizeof client_;
  for (ssize_t size = 0; (size = recvfrom(near_, buffer.data(), buffer.size(), 0,
                                          as_sockaddr(client_), &client_size)) >= 0;) {
    up_.put(ByteView(buffer).first(static_cast<std::size_t>(size)), now, to_server);
  }
  far_->read([&](ByteView datagram) { down_.put(datagram, now, to_client); });
  up_.release(now, to_server);
  down_.release(now, to_client);
}

SocketRig::SocketRig(HostConfig config)
    : server_(arena_only(), {.host = std::move(config),
                             .listen = {"127.0.0.1", 0},
                             .record = folder_.path(),
                             .threads = 2}),
      thread_([this] { server_.run(); }) {}

SocketRig::~SocketRig() {
  if (thread_.joinable()) {
    server_.stop();
    thread_.join();
  }
}

Client& SocketRig::join(ClientOptions options, const LinkConditions& link) {
  options.address =
      options.udp ? relays_.emplace_back(server_.listen_address(), link).address() : address();
  options.connect_timeout = std::chrono::seconds(static_cast<int>(patience));
  Client& client = clients_.emplace_back(std::move(options));
  run_until([&] { return !client.match().name.empty() || !client.active(); });
  return client;
}

void SocketRig::run(Instant time, const std::function<void()>& frame) {
  for (const Instant end = real_now() + time; real_now() < end;) {
    for (Client& client : clients_) {
      client.poll();
    }
    for (LossyRelay& relay : relays_) {
      relay.pump(real_now());
    }
    if (frame && real_now() >= next_frame_) {
      next_frame_ = real_now() + display_period;
      frame();
    }
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

void SocketRig::run_until(const std::function<bool()>& condition) {
  for (const auto end = real_now() + std::chrono::duration<double>(patience); !condition();) {
    if (real_now() > end) {
      throw std::runtime_error("the clients did not get there in time");
    }
    run(std::chrono::milliseconds(1));
  }
}

Source SocketRig::finish() {
  server_.stop();
  const auto playing = [](const Client& client) {
    return client.status() == ClientStatus::playing;
  };
  run_until([&] { return std::ranges::none_of(clients_, playing); });
  thread_.join();
  return Source::file(folder_.files(".rpl").at(0));
}

}  // namespace reprise::test
