#include "text/line_words.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "reprise/error.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

/// Beside ASCII's: what text pasted from a web page or a document holds, and a byte-order mark
/// left where two files were joined.
constexpr std::array<std::string_view, 6> wide_spaces{"\u00A0", "\u2009", "\u202F",
                                                      "\u3000", "\u200B", "\uFEFF"};

struct Quotes {
  std::string_view open;
  std::string_view close;
};
constexpr std::array<Quotes, 3> quote_pairs{{{"\"", "\""}, {"'", "'"}, {"\u201C", "\u201D"}}};

/// The size of the space that `text` starts with, or 0.
std::size_t space_size(std::string_view text) {
  if (text.empty() || (text.front() > ' ' && text.front() <= '~')) {
    return 0;
  }
  if (std::string_view(" \t\r\n\v\f\x1A").find(text.front()) != std::string_view::npos) {
    return 1;
  }
  for (const std::string_view space : wide_spaces) {
    if (text.starts_with(space)) {
      return space.size();
    }
  }
  return 0;
}

/// Moves one character from the front of `text`, or one of \" \\ and \xNN, to `out`.
void take_character(std::string_view& text, std::string& out) {
  unsigned char code = 0;
  if (text.starts_with("\\x") && text.size() >= 4 &&
      std::from_chars(text.data() + 2, text.data() + 4, code, 16).ptr == text.data() + 4) {
    out += static_cast<char>(code);
    text.remove_prefix(4);
    return;
  }
  if (text.starts_with("\\\"") || text.starts_with("\\\\")) {
    text.remove_prefix(1);
  }
  out += text.front();
  text.remove_prefix(1);
}

std::string in_script_quotes(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string out = "\"";
  while (!text.empty()) {
    const std::string_view character =
        text.substr(0, std::max<std::size_t>(utf8_character_size(text), 1));
    if (printable(character) == character) {
      out += character == "\"" || character == "\\" ? "\\" : "";
      out += character;
    } else {
      for (const char letter : character) {
        const auto code = static_cast<unsigned char>(letter);
        out += {'\\', 'x', digits[code >> 4U], digits[code & 0xFU]};
      }
    }
    text.remove_prefix(character.size());
  }
  return out + '"';
}

bool opens_quotes(std::string_view text) {
  return std::any_of(quote_pairs.begin(), quote_pairs.end(),
                     [&](const Quotes& quotes) { return text.starts_with(quotes.open); });
}

}  // namespace

void LineWords::skip_spaces() {
  while (const std::size_t size = space_size(rest_)) {
    rest_.remove_prefix(size);
  }
}

std::string_view LineWords::word(std::string_view marks) {
  std::size_t size = 0;
  while (size < rest_.size() && rest_[size] != '#' && space_size(rest_.substr(size)) == 0 &&
         marks.find(rest_[size]) == std::string_view::npos) {
    ++size;
  }
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  skip_spaces();
  return taken;
}

bool LineWords::take_quoted(std::string& text) {
  for (const Quotes& quotes : quote_pairs) {
    if (!rest_.starts_with(quotes.open)) {
      continue;
    }
    std::string_view inside = rest_.substr(quotes.open.size());
    while (!inside.empty() && !inside.starts_with(quotes.close)) {
      take_character(inside, text);
    }
    if (!inside.empty()) {
      rest_ = inside.substr(quotes.close.size());
      skip_spaces();
      return true;
    }
    if (quotes.open != "'") {  // which may be an apostrophe
      reject("the quote in " + in_quotes(rest_) + " is never closed");
    }
  }
  return false;
}

std::string LineWords::name(std::string_view marks) {
  std::string text;
  return take_quoted(text) ? text : std::string(word(marks));
}

bool LineWords::take(char mark) {
  if (!rest_.starts_with(mark)) {
    return false;
  }
  rest_.remove_prefix(1);
  skip_spaces();
  return true;
}

std::string LineWords::rest() {
  const std::string_view whole = rest_;
  if (std::string text; take_quoted(text) && done()) {
    return text;
  }
  rest_ = whole;
  std::size_t end = 0;
  while (!done()) {
    const std::string_view last = word();
    end = static_cast<std::size_t>(last.data() - whole.data()) + last.size();
  }
  return std::string(whole.substr(0, end));
}

std::string with_plain_minus(std::string_view number) {
  constexpr std::string_view typeset = "\u2212";
  return number.starts_with(typeset) ? '-' + std::string(number.substr(typeset.size()))
                                     : std::string(number);
}

std::string spell_rest(std::string_view text) {
  const bool plain = !opens_quotes(text) && printable(text) == text && space_size(text) == 0 &&
                     LineWords(text).rest() == text;
  return plain ? std::string(text) : in_script_quotes(text);
}

std::string spell_name(std::string_view text, std::string_view marks) {
  return !text.empty() && LineWords(text).word(marks) == text ? spell_rest(text)
                                                              : in_script_quotes(text);
}

}  // namespace reprise
