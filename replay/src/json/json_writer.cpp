#include "json/json_writer.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "text/utf8.hpp"

namespace reprise {
namespace {

std::string padded_hex(unsigned long long number, int width) {
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%0*llx", width, number);
  return digits.data();
}

void append_escaped(std::string& out, char letter) {
  const auto code = static_cast<unsigned char>(letter);
  if (letter == '"' || letter == '\\') {
    out += {'\\', letter};
  } else if (letter == '\n') {
    out += "\\n";
  } else if (code < 0x20 || code == 0x7F) {
    out += "\\u" + padded_hex(code, 4);
  } else {
    out += letter;
  }
}

}  // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  *out_ += ": ";
  follows_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  raw("\"");
  while (!text.empty()) {
    const std::size_t size = utf8_character_size(text);
    if (size == 1) {
      append_escaped(*out_, text.front());
    } else {
      *out_ += size == 0 ? std::string_view("\uFFFD") : text.substr(0, size);
    }
    text.remove_prefix(size == 0 ? 1 : size);
  }
  *out_ += '"';
  return *this;
}

JsonWriter& JsonWriter::value(double number, int decimals) {
  std::array<char, 400> digits;
  const auto [end, error] = std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                          std::chars_format::fixed, decimals);
  if (!std::isfinite(number) || error != std::errc{}) {
    return null();
  }
  std::string_view text(digits.data(), end);
  if (decimals > 0) {
    text = text.substr(0, text.find_last_not_of('0') + 1);
    text.remove_suffix(text.ends_with('.') ? 1 : 0);
  }
  return raw(text == "-0" ? "0" : text);
}

JsonWriter& JsonWriter::value(Vec3 vector) {
  return begin_array().value(vector.x).value(vector.y).value(vector.z).end_array();
}

JsonWriter& JsonWriter::values(std::span<const std::string> texts) {
  begin_array();
  for (const std::string& text : texts) {
    value(text);
  }
  return end_array();
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (follows_value_) {
    *out_ += ", ";
  }
  *out_ += json;
  follows_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  raw({&bracket, 1});
  follows_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  *out_ += bracket;
  follows_value_ = true;
  return *this;
}

std::string hash_text(std::uint64_t hash) { return padded_hex(hash, 16); }

}  // namespace reprise
