#include "udp/reassembly.hpp"

#include <algorithm>

namespace reprise::udp {

Reassembly::Reassembly(std::size_t max_message_bytes)
    : max_message_bytes_(std::min(max_message_bytes, max_fragments * piece_bytes)) {}

ByteView Reassembly::take(const Fragment& fragment) {
  if (fragment.total_bytes > max_message_bytes_) {
    malformed("a split message is too large");
  }
  const std::size_t count = (fragment.total_bytes + piece_bytes - 1) / piece_bytes;
  const std::size_t offset = fragment.index * piece_bytes;
  if (fragment.index >= count ||
      fragment.bytes.size() != std::min<std::size_t>(piece_bytes, fragment.total_bytes - offset)) {
    malformed("a fragment does not fit its message");
  }

  Slot& slot = slots_[fragment.message % slots_.size()];
  if (fragment.message > slot.message) {
    slot.message = fragment.message;
    slot.arrived.reset();
    slot.bytes.resize(fragment.total_bytes);
  }
  if (fragment.message < slot.message || slot.arrived[fragment.index]) {
    return {};
  }
  if (slot.bytes.size() != fragment.total_bytes) {
    malformed("the fragments of a message disagree on its size");
  }
  slot.arrived[fragment.index] = true;
  std::ranges::copy(fragment.bytes, slot.bytes.data() + offset);
  return slot.arrived.count() == count ? ByteView(slot.bytes) : ByteView();
}

}  // namespace reprise::udp
