#pragma once

// A network in memory, for a Host on a fake clock.

#include <deque>

#include "transport/connection.hpp"
#include "transport/message_buffer.hpp"

namespace reprise::test {

/// A stream in both directions, as TCP gives.
struct Pipe {
  struct Direction {
    struct Piece {
      Instant arrives;
      Bytes bytes;
    };
    std::deque<Piece> pieces;
    bool ended = false;  ///< the reader learns of it after the last piece
  };

  explicit Pipe(const Instant& clock) : now(clock) {}

  void write(Direction& way, ByteView bytes) const;
  /// Hands over what has arrived. False once no more will.
  bool read(Direction& way, const std::function<void(ByteView)>& deliver) const;

  const Instant& now;
  Direction up;
  Direction down;
  Instant latency{};
  Instant stalled_until{};
  bool cut = false;  ///< what is written goes nowhere
  std::string address = "127.0.0.1";
  bool lossless = true;
  std::function<void()> on_input;  ///< as the host asked for in step mode
};

/// The server's end of a pipe.
std::unique_ptr<Connection> server_end(std::shared_ptr<Pipe> pipe);

}  // namespace reprise::test
