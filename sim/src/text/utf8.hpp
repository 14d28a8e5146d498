#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace reprise {

/// The size of the well-formed UTF-8 character that `text` starts with, or 0 if there is none.
/// Overlong forms and surrogates are not well formed.
std::size_t utf8_character_size(std::string_view text);
bool is_utf8(std::string_view text);
bool starts_utf8_character(char byte);

/// As much of `text` as fits in `max_bytes` with no character cut in two.
std::string_view utf8_prefix(std::string_view text, std::size_t max_bytes);

/// Whether one character is a control, breaks a line, or reverses the text around it.
bool disturbs_line(std::string_view character);

/// `text` made safe for one line of a terminal, a log or XML, and cut to `max_bytes`: each control
/// character and malformed byte becomes U+FFFD.
std::string printable(std::string_view text, std::size_t max_bytes = std::string::npos);

}  // namespace reprise
