// The traffic of a game server with no game: what the kernel alone charges for it. On loopback,
// each client sends 40 bytes 60 times a second, and is sent 200 bytes 20 times a second.
//
//   socket_baseline serve tcp|udp CLIENTS         prints its port, and serves until it is killed
//   socket_baseline play tcp|udp CLIENTS PORT     prints its totals for each line that it reads
//
// The server is as cheap as we know how to make one: it wakes once a tick, and batches UDP calls.

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;
using Input = std::array<std::uint32_t, 10>;  ///< the first number says who sent it

constexpr std::chrono::nanoseconds tick_length(1'000'000'000 / 60);
constexpr std::size_t ticks_between_states = 3;
std::array<char, 200> state;

int checked(int result, const char* call) {
  if (result < 0) {
    throw std::system_error(errno, std::generic_category(), call);
  }
  return result;
}

void set_option(int socket, int level, int name, int value) {
  checked(setsockopt(socket, level, name, &value, sizeof value), "setsockopt");
}

struct Loopback {
  explicit Loopback(int port) {
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address.sin_port = htons(static_cast<std::uint16_t>(port));
  }
  sockaddr* get() { return reinterpret_cast<sockaddr*>(&address); }

  sockaddr_in address{};
  socklen_t size = sizeof address;
};

int open_port(int type) {
  Loopback local(0);
  const int port = checked(socket(AF_INET, type, 0), "socket");
  checked(bind(port, local.get(), local.size), "bind");
  if (type == SOCK_STREAM) {
    checked(listen(port, SOMAXCONN), "listen");
  }
  checked(getsockname(port, local.get(), &local.size), "getsockname");
  std::printf("%d\n", ntohs(local.address.sin_port));
  std::fflush(stdout);
  return port;
}

/// Calls `tick` with the first of the clients whose turn it is to be sent the state.
template <class Tick>
[[noreturn]] void every_tick(Tick tick) {
  Clock::time_point due = Clock::now();
  for (std::size_t count = 0;; ++count) {
    std::this_thread::sleep_until(due += tick_length);
    tick(count % ticks_between_states);
  }
}

[[noreturn]] void serve_tcp(std::size_t clients) {
  const int port = open_port(SOCK_STREAM);
  const int readable = checked(epoll_create1(0), "epoll_create1");
  std::vector<int> peers(clients);
  for (int& peer : peers) {
    peer = checked(accept4(port, nullptr, nullptr, SOCK_NONBLOCK), "accept");
    set_option(peer, IPPROTO_TCP, TCP_NODELAY, 1);
    epoll_event interest{.events = EPOLLIN, .data = {.fd = peer}};
    checked(epoll_ctl(readable, EPOLL_CTL_ADD, peer, &interest), "epoll_ctl");
  }
  std::vector<epoll_event> ready(clients);
  std::array<Input, 32> inputs{};
  every_tick([&](std::size_t first) {
    const int count = epoll_wait(readable, ready.data(), static_cast<int>(clients), 0);
    for (int index = 0; index < count; ++index) {
      recv(ready[static_cast<std::size_t>(index)].data.fd, &inputs, sizeof inputs, 0);
    }
    for (std::size_t client = first; client < clients; client += ticks_between_states) {
      send(peers[client], &state, sizeof state, MSG_NOSIGNAL);
    }
  });
}

mmsghdr datagram(Loopback& peer, iovec& bytes) {
  mmsghdr message{};
  message.msg_hdr.msg_name = peer.get();
  message.msg_hdr.msg_namelen = peer.size;
  message.msg_hdr.msg_iov = &bytes;
  message.msg_hdr.msg_iovlen = 1;
  return message;
}

[[noreturn]] void serve_udp(std::size_t clients) {
  constexpr int batch = 256;
  struct Slot {
    Input input{};
    iovec bytes{&input, sizeof input};
    Loopback sender{0};
  };
  const int port = open_port(SOCK_DGRAM);
  set_option(port, SOL_SOCKET, SO_RCVBUF, 4 << 20);
  std::vector<Slot> slots(batch);
  std::vector<mmsghdr> incoming;
  incoming.reserve(batch);
  for (Slot& slot : slots) {
    incoming.push_back(datagram(slot.sender, slot.bytes));
  }
  std::vector<Loopback> peers(clients, Loopback(0));
  std::vector<mmsghdr> outgoing;
  iovec state_bytes{&state, sizeof state};

  every_tick([&](std::size_t first) {
    int count = 0;
    do {
      count = recvmmsg(port, incoming.data(), batch, MSG_DONTWAIT, nullptr);
      for (int index = 0; index < count; ++index) {
        const Slot& slot = slots[static_cast<std::size_t>(index)];
        peers[slot.input[0] % clients] = slot.sender;
      }
    } while (count == batch);
    outgoing.clear();
    for (std::size_t client = first; client < clients; client += ticks_between_states) {
      if (peers[client].address.sin_port != 0) {
        outgoing.push_back(datagram(peers[client], state_bytes));
      }
    }
    for (std::size_t sent = 0; sent < outgoing.size();) {
      const auto left = static_cast<unsigned>(outgoing.size() - sent);
      sent += static_cast<std::size_t>(checked(sendmmsg(port, &outgoing[sent], left, 0), "send"));
    }
  });
}

/// The clients take turns, evenly through each tick, until standard input ends.
void play(int type, std::size_t clients, int port) {
  Loopback server(port);
  std::vector<int> links(clients);
  for (int& link : links) {
    link = checked(socket(AF_INET, type, 0), "socket");
    checked(connect(link, server.get(), server.size), "connect");
    if (type == SOCK_STREAM) {
      set_option(link, IPPROTO_TCP, TCP_NODELAY, 1);
    }
  }
  std::size_t inputs = 0;
  std::size_t bytes_down = 0;
  std::array<char, 4096> received{};
  for (Clock::time_point began = Clock::now();; began += tick_length) {
    for (std::uint32_t client = 0; client < clients; ++client) {
      std::this_thread::sleep_until(began + (tick_length * client / clients));
      const Input input{client};
      inputs += send(links[client], &input, sizeof input, MSG_DONTWAIT) > 0 ? 1 : 0;
      const ssize_t size = recv(links[client], &received, sizeof received, MSG_DONTWAIT);
      bytes_down += size > 0 ? static_cast<std::size_t>(size) : 0;
    }
    if (pollfd question{STDIN_FILENO, POLLIN, 0}; poll(&question, 1, 0) > 0) {
      if (read(STDIN_FILENO, &received, sizeof received) <= 0) {
        return;
      }
      std::printf("{\"inputs\": %zu, \"states\": %zu, \"bytes_down\": %zu}\n", inputs,
                  bytes_down / sizeof state, bytes_down);
      std::fflush(stdout);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 3 && words[0] == "serve") {
    (words[1] == "udp" ? serve_udp : serve_tcp)(std::stoul(words[2]));
  } else if (words.size() == 4 && words[0] == "play") {
    play(words[1] == "udp" ? SOCK_DGRAM : SOCK_STREAM, std::stoul(words[2]), std::stoi(words[3]));
    return 0;
  }
  std::fputs("usage: socket_baseline serve tcp|udp CLIENTS | play tcp|udp CLIENTS PORT\n", stderr);
  return 2;
}
