#pragma once

#include <memory>

#include "sockets/accept_options.hpp"

namespace reprise {

struct TcpOptions {
  AcceptOptions accept;
  std::size_t send_queue_bytes = std::size_t{1} << 20;
  /// Left alone, the kernel would queue megabytes for a client that has stopped reading.
  int kernel_send_bytes = 64 << 10;
};

/// Accepts TCP clients. It must outlive their connections, and its context must outlive it.
class TcpTransport {
 public:
  /// Throws IoError.
  TcpTransport(boost::asio::io_context& context, const TcpOptions& options);
  ~TcpTransport();

  /// In numbers, with the port that was picked.
  Address address() const;
  void start(ConnectionHandler& handler);
  /// Stops listening, and runs the context until closed connections have sent their last words,
  /// for so long at most. No other thread may be running it.
  void finish(Instant patience = std::chrono::seconds(1));

  struct Shared;

 private:
  std::unique_ptr<Shared> shared_;
};

}  // namespace reprise
