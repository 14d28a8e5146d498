#include "io/text_encoding.hpp"

#include <boost/endian/conversion.hpp>
#include <boost/nowide/utf/utf.hpp>
#include <iterator>
#include <string_view>

namespace reprise {
namespace {

template <boost::endian::order Order>
std::string from_utf16(std::string_view bytes) {
  namespace utf = boost::nowide::utf;
  std::u16string units;
  for (; bytes.size() >= 2; bytes.remove_prefix(2)) {
    units += boost::endian::endian_load<char16_t, 2, Order>(
        reinterpret_cast<const unsigned char*>(bytes.data()));
  }
  // Not convert_string, which would hide a lone surrogate and swallow a line's end after it. Here
  // it becomes malformed UTF-8, which the reader reports with its line.
  std::string text;
  for (auto at = units.cbegin(); at != units.cend();) {
    auto next = at;
    const utf::code_point code = utf::utf_traits<char16_t>::decode(next, units.cend());
    const bool whole = utf::is_valid_codepoint(code);
    utf::utf_traits<char>::encode(whole ? code : *at, std::back_inserter(text));
    at = whole ? next : at + 1;
  }
  return text;
}

}  // namespace

std::string as_utf8(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE")) {
    return from_utf16<boost::endian::order::little>(std::string_view(bytes).substr(2));
  }
  if (bytes.starts_with("\xFE\xFF")) {
    return from_utf16<boost::endian::order::big>(std::string_view(bytes).substr(2));
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) {
    bytes.erase(0, 3);
  }
  return bytes;
}

}  // namespace reprise
