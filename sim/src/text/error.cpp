#include "reprise/error.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "text/utf8.hpp"

namespace reprise {
namespace {

constexpr std::size_t longest_quote = 80;

template <class Error>
[[noreturn]] void raise_error(std::string_view message) {
#ifdef __cpp_exceptions
  throw Error(std::string(message));
#else
  std::fprintf(stderr, "reprise: %.*s\n", static_cast<int>(message.size()), message.data());
  std::abort();
#endif
}

}  // namespace

void fail(std::string_view message) { raise_error<ContractError>(message); }

void reject(std::string_view message) { raise_error<InputError>(message); }

std::string in_quotes(std::string_view text) {
  std::string quoted = "'";
  while (!text.empty() && quoted.size() <= longest_quote) {
    const std::size_t size = utf8_character_size(text);
    const std::string_view character = text.substr(0, std::max<std::size_t>(size, 1));
    if (size != 0 && !disturbs_line(character)) {
      quoted += character;
    } else {
      for (const char letter : character) {
        std::array<char, 5> escape{};
        std::snprintf(escape.data(), escape.size(), "\\x%02x", static_cast<unsigned char>(letter));
        quoted += escape.data();
      }
    }
    text.remove_prefix(character.size());
  }
  return quoted + (text.empty() ? "'" : "...'");
}

}  // namespace reprise
