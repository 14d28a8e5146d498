#include "codec/gate.hpp"

#include <cstring>

#include "text/utf8.hpp"

namespace reprise {

const std::uint8_t* Gate::admit(ByteView frame) {
  if (frame.size() > max_bytes_) {
    malformed(std::to_string(frame.size()) + " bytes are more than the limit of " +
              std::to_string(max_bytes_));
  }
  ByteReader reader(frame);
  if (reader.left() < sizeof(std::uint32_t) ||
      reader.integer<std::uint32_t>() != frame.size() - sizeof(std::uint32_t)) {
    malformed("the size prefix is not the size of the message");
  }
  if (reinterpret_cast<std::uintptr_t>(frame.data()) % alignof(std::uint64_t) == 0) {
    return reinterpret_cast<const std::uint8_t*>(frame.data());
  }
  aligned_.resize((frame.size() / sizeof(std::uint64_t)) + 1);
  std::memcpy(aligned_.data(), frame.data(), frame.size());
  return reinterpret_cast<const std::uint8_t*>(aligned_.data());
}

std::string_view checked_text(const flatbuffers::String* text, std::size_t max_bytes,
                              std::string_view what) {
  if (text == nullptr) {
    return {};
  }
  const std::string_view view(text->c_str(), text->size());
  if (view.size() > max_bytes) {
    malformed(std::string(what) + " is longer than " + std::to_string(max_bytes) + " bytes");
  }
  if (!is_utf8(view)) {
    malformed(std::string(what) + " is not valid UTF-8");
  }
  return view;
}

}  // namespace reprise
