#pragma once

// Text for people. Colour appears only on a terminal, and NO_COLOR is obeyed.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "text/utf8.hpp"

namespace reprise {

enum class StandardStream : std::uint8_t { output, error };
enum class Style : std::uint8_t { bold, dim, red, green, yellow, cyan };

bool is_terminal(StandardStream stream);
bool has_colour(StandardStream stream);
std::string styled(Style style, std::string_view text,
                   StandardStream stream = StandardStream::output);

/// Counts characters, and skips what `styled` adds.
std::size_t width_of(std::string_view text);

/// Takes a terminal back to the start of an empty line.
inline constexpr std::string_view wipe_line = "\r\x1b[K";

/// Writes to standard output and flushes it, from any thread. Throws IoError if that fails.
void print(std::string_view text);
/// As `print`, with a newline after it.
void print_line(std::string_view text = {});
void write_error_stream(std::string_view text);
/// Writes "error: " and the message to standard error. The message may have several lines.
void print_error(std::string_view message);

}  // namespace reprise
