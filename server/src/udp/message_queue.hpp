#pragma once

#include "codec/bytes.hpp"
#include "reprise/schema/wire.hpp"

namespace reprise {

/// Takes size-prefixed messages in pieces of any length, and gives them back whole.
class MessageQueue {
 public:
  /// Ends the life of the messages that `next` gave.
  void append(ByteView bytes) {
    bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(taken_));
    taken_ = 0;
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }
  /// Empty if no whole message is there.
  ByteView next() {
    if (announced() > size()) {
      return {};
    }
    const ByteView message = rest().first(announced());
    taken_ += message.size();
    return message;
  }
  /// The length that the next message claims, or 0 if its prefix has not come.
  std::size_t announced() const { return wire::message_size(rest()).value_or(0); }
  std::size_t size() const { return bytes_.size() - taken_; }

 private:
  ByteView rest() const { return ByteView(bytes_).subspan(taken_); }

  Bytes bytes_;
  std::size_t taken_ = 0;
};

}  // namespace reprise
