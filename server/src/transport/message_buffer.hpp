#pragma once

#include "codec/bytes.hpp"

namespace reprise {

/// Cuts a client's stream of bytes into size-prefixed messages, however it was split on the way.
class MessageBuffer {
 public:
  /// Where the next bytes go. It is never empty, and it ends the life of the last message.
  std::span<std::byte> space();
  /// So many bytes were put at the start of `space`.
  void filled(std::size_t count) { end_ += count; }
  void append(ByteView bytes);

  /// The next whole message, or nothing.
  ByteView next();
  /// Whether the next message claims more than a client may send. No room is made for it.
  bool oversized() const;

 private:
  ByteView unread() const { return ByteView(bytes_).subspan(begin_, end_ - begin_); }

  Bytes bytes_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace reprise
