#pragma once

#include <thread>

#include "io/files.hpp"
#include "service/server.hpp"
#include "support/http_call.hpp"
#include "support/programs.hpp"
#include "tally_game.hpp"
#include "wire/messages.hpp"

namespace reprise::test {

/// A blocking TCP socket on loopback. A read that outlasts `patience` throws.
class RawSocket {
 public:
  /// `receive_bytes` shrinks the kernel's buffer.
  explicit RawSocket(const Address& server, int receive_bytes = 0);
  explicit RawSocket(Descriptor accepted);

  void write(ByteView bytes) const;
  /// Fewer only at the end of the stream.
  Bytes read(std::size_t count) const;
  /// Up to and with the blank line that ends HTTP's headers.
  std::string read_headers() const;

  /// Asks to go on as a WebSocket at /ws, and gives the answer's headers.
  std::string upgrade(const std::string& more_headers = {});
  /// One wire message, in a frame if this is a WebSocket.
  void write_message(ByteView message) const;
  /// Empty at the end of the stream.
  Bytes read_message() const;

  template <class Message>
  void send(const Message& message) const {
    write_message(wire::Encoder().encode(message));
  }
  /// Skips messages until one of this kind comes.
  template <class Message>
  Message await() const {
    wire::ServerMessage message;
    do {
      wire::decode(read_message(), message);
    } while (!std::holds_alternative<Message>(message));
    return std::get<Message>(message);
  }

 private:
  Descriptor socket_;
  bool framed_ = false;
};

/// A Server on free loopback ports, on a thread of this process.
class LiveServer {
 public:
  explicit LiveServer(ServerConfig config = {}, std::span<const Game> games = tally_games());
  ~LiveServer();

  Address listen() const { return server_.listen_address(); }
  Address http() const { return *server_.http_address(); }
  HttpResponse call(const std::string& method, const std::string& target,
                    const std::string& body = {},
                    std::vector<std::pair<std::string, std::string>> headers = {}) const;
  /// The value of one line of /metrics.
  double metric(const std::string& name) const;
  /// Waits until the server stops by itself.
  void join() { thread_.join(); }

 private:
  Server server_;
  std::thread thread_;
};

}  // namespace reprise::test
