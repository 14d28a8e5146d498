#pragma once

#include <algorithm>

#include "codec/bytes.hpp"
#include "platform/compiler.hpp"
#include "wire/messages.hpp"

namespace reprise {

/// Cuts a stream of bytes into size-prefixed messages, however it was split on the way.
class MessageBuffer {
 public:
  explicit MessageBuffer(std::size_t max_message_bytes = wire::max_client_message_bytes)
      : max_message_bytes_(max_message_bytes) {}

  /// Where the next bytes go. It is never empty, and it ends the life of the last message.
  std::span<std::byte> space();
  /// So many bytes were put at the start of `space`.
  void filled(std::size_t count) { end_ += count; }
  void append(ByteView bytes);

  /// The next whole message, or nothing.
  ByteView next();
  /// Whether the next message claims more than the limit. No room is made for it.
  bool oversized() const;
  /// How many bytes `next` has not yet given.
  std::size_t size() const { return end_ - begin_; }

  void prefetch() const {
    for (std::size_t at = 0; at < std::min(usual_bytes, bytes_.size());
         at += detail::cache_line_bytes) {
      detail::prefetch(bytes_[at]);
    }
  }

 private:
  static constexpr std::size_t usual_bytes = 192;

  ByteView unread() const { return ByteView(bytes_).subspan(begin_, end_ - begin_); }

  std::size_t max_message_bytes_;
  Bytes bytes_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace reprise
