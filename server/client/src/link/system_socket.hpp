#pragma once

#include <sys/socket.h>

#include <vector>

#include "link/link.hpp"
#include "transport/address.hpp"

namespace reprise {

struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t size = 0;
};

/// Never empty. It blocks while a name is looked up, and throws IoError if that fails.
std::vector<SocketAddress> resolve_server(const Address& address);

/// A real TCP or UDP socket to one server.
class SystemSocket final : public ClientSocket {
 public:
  /// Starts to connect. Throws IoError.
  SystemSocket(const SocketAddress& server, bool udp);
  SystemSocket(const SystemSocket&) = delete;
  SystemSocket& operator=(const SystemSocket&) = delete;
  ~SystemSocket() override;

  std::optional<std::string> read(const udp::Emit& deliver) override;
  void write(ByteView bytes) override;

  int descriptor() const { return descriptor_; }
  /// Whether bytes are waiting for the socket to take them. `read` tries them again.
  bool backlogged() const { return !unsent_.empty(); }

 private:
  SystemSocket(int descriptor, bool udp) : descriptor_(descriptor), udp_(udp) {}
  void write_unsent();
  void note(int error_number);

  int descriptor_;
  bool udp_;
  Bytes unsent_;
  std::optional<std::string> fault_;
};

}  // namespace reprise
