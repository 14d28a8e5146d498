#pragma once

#include <functional>
#include <vector>

#include "hosting/peer.hpp"

namespace reprise::hosting {

/// All that a match tells the world, held in order until the disk has what lies behind it. So a
/// crash takes back nothing that anyone has been told.
class Outbox {
 public:
  /// The peer must last until this is sent: destroy it in a later `call`.
  template <class Message>
  void send(Peer& peer, const Message& message,
            Connection::Delivery delivery = Connection::Delivery::reliable) {
    const ByteView bytes = thread_encoder().encode(message);
    entries_.push_back({.peer = &peer, .size = bytes.size(), .delivery = delivery});
    ByteWriter(bytes_).bytes(bytes);
  }
  void call(std::function<void()> work) { entries_.push_back({.work = std::move(work)}); }

  bool empty() const { return entries_.empty(); }
  bool has_unsealed() const { return sealed_ != entries_.size(); }
  /// What came since the last seal may leave once so many bytes of the replay are written.
  void seal(std::uint64_t needed, Instant now);
  /// When the oldest that is held was sealed.
  Instant held_since() const { return entries_.front().sealed_at; }
  /// Lets out all that may leave.
  void release(std::uint64_t written);

 private:
  struct Entry {
    Peer* peer = nullptr;
    std::size_t size = 0;
    Connection::Delivery delivery = Connection::Delivery::reliable;
    std::function<void()> work;
    std::uint64_t needed = 0;
    Instant sealed_at{};
  };

  std::vector<Entry> entries_;
  Bytes bytes_;  ///< of each message in turn
  std::size_t sealed_ = 0;
};

}  // namespace reprise::hosting
