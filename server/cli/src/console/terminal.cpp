#include "console/terminal.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "reprise/io_error.hpp"

namespace reprise {

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  bool in_escape = false;
  for (const char byte : text) {
    in_escape = in_escape || byte == '\x1b';
    width += !in_escape && starts_utf8_character(byte) ? 1 : 0;
    in_escape = in_escape && byte != 'm';
  }
  return width;
}

void write_error_stream(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool is_terminal(StandardStream stream) {
  const char* kind = std::getenv("TERM");
  return isatty(stream == StandardStream::output ? STDOUT_FILENO : STDERR_FILENO) != 0 &&
         (kind == nullptr || std::string_view(kind) != "dumb");
}

bool has_colour(StandardStream stream) {
  const char* refusal = std::getenv("NO_COLOR");
  return (refusal == nullptr || *refusal == '\0') && is_terminal(stream);
}

std::string styled(Style style, std::string_view text, StandardStream stream) {
  constexpr std::array codes{"\x1b[1m", "\x1b[2m", "\x1b[31m", "\x1b[32m", "\x1b[33m", "\x1b[36m"};
  return has_colour(stream) ? codes[static_cast<std::size_t>(style)] + std::string(text) + "\x1b[0m"
                            : std::string(text);
}

void print(std::string_view text) {
  if (text.empty()) {
    return;
  }
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw IoError("cannot write to standard output", errno);
  }
}

void print_line(std::string_view text) { print(std::string(text) + '\n'); }

void print_error(std::string_view message) {
  std::string text(is_terminal(StandardStream::error) ? wipe_line : "");
  text += styled(Style::red, "error:", StandardStream::error) + ' ';
  for (std::size_t end = 0; (end = message.find('\n')) != std::string_view::npos;) {
    text += printable(message.substr(0, end)) + "\n  ";
    message.remove_prefix(end + 1);
  }
  write_error_stream(text + printable(message) + '\n');
}

}  // namespace reprise
