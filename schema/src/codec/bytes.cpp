#include "codec/bytes.hpp"

#include <string>

namespace reprise {

void malformed(std::string_view why) { throw DecodeError(std::string(why)); }

std::uint64_t ByteReader::long_varint() {
  std::uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const std::uint64_t byte = integer<std::uint8_t>();
    if (shift == 63 && byte > 1) {
      malformed("a packed number exceeds 64 bits");
    }
    value |= (byte & 0x7FU) << shift;
    if (byte < 0x80) {
      return value;
    }
  }
}

}  // namespace reprise
