#include "hosting/outbox.hpp"

#include "platform/profile.hpp"

namespace reprise::hosting {

void Outbox::seal(std::uint64_t needed, Instant now) {
  for (; sealed_ < entries_.size(); ++sealed_) {
    entries_[sealed_].needed = needed;
    entries_[sealed_].sealed_at = now;
  }
}

void Outbox::release(std::uint64_t written) {
  const Profile::Lap lap("sending");
  std::size_t count = 0;
  std::size_t offset = 0;
  for (; count < sealed_ && entries_[count].needed <= written; ++count) {
    const Entry& entry = entries_[count];
    if (entry.peer != nullptr) {
      entry.peer->send_bytes(ByteView(bytes_).subspan(offset, entry.size), entry.delivery);
      offset += entry.size;
    } else {
      entry.work();
    }
  }
  entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(count));
  bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(offset));
  sealed_ -= count;
}

}  // namespace reprise::hosting
