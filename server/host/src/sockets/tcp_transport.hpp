#pragma once

#include <memory>

#include "transport/address.hpp"
#include "transport/connection.hpp"

namespace reprise {

struct TcpOptions {
  Address address;
  std::size_t send_queue_bytes = std::size_t{1} << 20;
  /// Left alone, the kernel would queue megabytes for a client that has stopped reading.
  int kernel_send_bytes = 64 << 10;
  Warn warn;
};

/// Accepts TCP clients. It must outlive their connections, and its context must outlive it.
class TcpTransport {
 public:
  /// Binds at once. Throws IoError.
  TcpTransport(boost::asio::io_context& context, const TcpOptions& options);
  ~TcpTransport();

  /// In numbers, with the port that was picked.
  Address address() const;
  void start(ConnectionHandler& handler);
  /// Stops listening, and runs the context until closed connections have sent their last words,
  /// for a second at most. No other thread may be running it.
  void finish();

  struct Shared;

 private:
  std::unique_ptr<Shared> shared_;
};

}  // namespace reprise
