#include "transport/message_buffer.hpp"

#include <algorithm>
#include <cstring>

namespace reprise {

std::span<std::byte> MessageBuffer::space() {
  // Several ticks of ordinary input, so that one read takes all there is.
  constexpr std::size_t least_space = 512;
  if (begin_ == end_) {
    begin_ = end_ = 0;
  } else if (begin_ != 0) {
    std::memmove(bytes_.data(), bytes_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
  }
  if (bytes_.size() - end_ < least_space) {
    bytes_.resize(2 * std::max(bytes_.size(), least_space));
  }
  return std::span(bytes_).subspan(end_);
}

void MessageBuffer::append(ByteView bytes) {
  while (!bytes.empty()) {
    const std::span<std::byte> room = space();
    const std::size_t count = std::min(room.size(), bytes.size());
    std::memcpy(room.data(), bytes.data(), count);
    filled(count);
    bytes = bytes.subspan(count);
  }
}

ByteView MessageBuffer::next() {
  const ByteView bytes = unread();
  const std::optional<std::size_t> size = wire::message_size(bytes);
  if (!size || *size > std::min(bytes.size(), max_message_bytes_)) {
    return {};
  }
  begin_ += *size;
  return bytes.first(*size);
}

bool MessageBuffer::oversized() const {
  return wire::message_size(unread()).value_or(0) > max_message_bytes_;
}

}  // namespace reprise
