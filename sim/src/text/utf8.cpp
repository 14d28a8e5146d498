#include "text/utf8.hpp"

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>

namespace reprise {
namespace {

using Utf8 = boost::nowide::utf::utf_traits<char>;

/// Past the last code point, if `character` is not well formed.
char32_t code_point_of(std::string_view character) {
  auto at = character.begin();
  return Utf8::decode(at, character.end());
}

bool is_control_code(char32_t code) { return code < 0x20 || (code >= 0x7F && code <= 0x9F); }

}  // namespace

std::size_t utf8_character_size(std::string_view text) {
  const char32_t code = code_point_of(text);
  return boost::nowide::utf::is_valid_codepoint(code) ? Utf8::width(code) : 0;
}

bool is_utf8(std::string_view text) {
  while (const std::size_t size = utf8_character_size(text)) {
    text.remove_prefix(size);
  }
  return text.empty();
}

bool starts_utf8_character(char byte) { return Utf8::is_lead(byte); }

std::string_view utf8_prefix(std::string_view text, std::size_t max_bytes) {
  std::size_t end = std::min(text.size(), max_bytes);
  while (end > 0 && end < text.size() && Utf8::is_trail(text[end])) {
    --end;
  }
  return text.substr(0, end);
}

bool disturbs_line(std::string_view character) {
  const char32_t code = code_point_of(character);
  return is_control_code(code) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string printable(std::string_view text, std::size_t max_bytes) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t size = utf8_character_size(text);
    const char32_t code = code_point_of(text);
    const bool unfit = size == 0 || is_control_code(code) || code == 0xFFFE || code == 0xFFFF;
    const std::string_view character = unfit ? "\uFFFD" : text.substr(0, size);
    if (shown.size() + character.size() > max_bytes) {
      break;
    }
    shown += character;
    text.remove_prefix(size == 0 ? 1 : size);
  }
  return shown;
}

}  // namespace reprise
