#include "text/utf8.hpp"

#include <array>
#include <cstdint>

namespace reprise {
namespace {

// UTF-8 sorts as its code points do.
bool is_control_code(std::string_view character) {
  return character < " " || (character >= "\x7F" && character <= "\u009F");
}

}  // namespace

std::size_t utf8_character_size(std::string_view text) {
  if (text.empty()) {
    return 0;
  }
  const auto lead = static_cast<std::uint8_t>(text[0]);
  if (lead < 0x80) {
    return 1;
  }
  const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < size) {
    return 0;
  }
  std::uint32_t code = lead & (0x7FU >> size);
  for (const char letter : text.substr(1, size - 1)) {
    const auto byte = static_cast<std::uint8_t>(letter);
    if ((byte & 0xC0U) != 0x80) {
      return 0;
    }
    code = (code << 6U) | (byte & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= least[size] && code <= 0x10FFFF && !surrogate ? size : 0;
}

bool is_utf8(std::string_view text) {
  while (const std::size_t size = utf8_character_size(text)) {
    text.remove_prefix(size);
  }
  return text.empty();
}

bool disturbs_line(std::string_view character) {
  // U+2028 to U+202E and U+2066 to U+2069, by their last byte: compilers warn of them in a literal.
  const int last = character.size() == 3 ? static_cast<std::uint8_t>(character[2]) : 0;
  return is_control_code(character) ||
         (character.starts_with("\xE2\x80") && last >= 0xA8 && last <= 0xAE) ||
         (character.starts_with("\xE2\x81") && last >= 0xA6 && last <= 0xA9);
}

std::string printable(std::string_view text, std::size_t max_bytes) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t size = utf8_character_size(text);
    std::string_view character = text.substr(0, size);
    if (is_control_code(character) || character == "\uFFFE" || character == "\uFFFF") {
      character = "\uFFFD";
    }
    if (shown.size() + character.size() > max_bytes) {
      break;
    }
    shown += character;
    text.remove_prefix(size == 0 ? 1 : size);
  }
  return shown;
}

}  // namespace reprise
