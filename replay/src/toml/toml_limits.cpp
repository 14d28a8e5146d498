#include "toml/toml_limits.hpp"

#include <algorithm>

namespace reprise {
namespace {

/// Where the string that opens at `at` has its last character.
std::size_t end_of_toml_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const std::string_view triple = quote == '"' ? R"(""")" : "'''";
  const std::string_view closer = triple.substr(0, text.substr(at).starts_with(triple) ? 3 : 1);
  for (at += closer.size(); at < text.size() && !text.substr(at).starts_with(closer); ++at) {
    at += quote == '"' && text[at] == '\\' ? 1 : 0;
  }
  // A long string may end in quotes of its own.
  return closer.size() == 1 ? at : std::min(text.find_first_not_of(quote, at), text.size()) - 1;
}

}  // namespace

std::optional<std::uint32_t> line_with_deep_key(std::string_view text) {
  int dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') {
      at = end_of_toml_string(text, at);
    } else if (letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == '\n' || letter == '=' || letter == ',') {
      dots = 0;
    } else if (letter == '.' && ++dots >= max_key_parts) {
      return 1 + std::count(text.begin(), text.begin() + at, '\n');
    }
  }
  return std::nullopt;
}

}  // namespace reprise
