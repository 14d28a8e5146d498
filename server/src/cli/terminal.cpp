#include "cli/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "reprise/io_error.hpp"

namespace reprise::cli {
namespace {

constexpr std::string_view wipe_line = "\r\x1b[K";

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// Counts characters, and skips what `styled` adds.
std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  bool in_escape = false;
  for (const char byte : text) {
    in_escape = in_escape || byte == '\x1b';
    width += in_escape || continues_character(byte) ? 0 : 1;
    in_escape = in_escape && byte != 'm';
  }
  return width;
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void write_error_stream(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

bool is_terminal(Stream stream) {
  const char* kind = std::getenv("TERM");
  return isatty(stream == Stream::out ? STDOUT_FILENO : STDERR_FILENO) != 0 &&
         (kind == nullptr || std::string_view(kind) != "dumb");
}

bool has_colour(Stream stream) {
  const char* refusal = std::getenv("NO_COLOR");
  return (refusal == nullptr || *refusal == '\0') && is_terminal(stream);
}

std::string styled(Style style, std::string_view text, Stream stream) {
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
  std::string text(is_terminal(Stream::error) ? wipe_line : "");
  text += styled(Style::red, "error:", Stream::error) + ' ';
  for (std::size_t end = 0; (end = message.find('\n')) != std::string_view::npos;) {
    text += printable(message.substr(0, end)) + "\n  ";
    message.remove_prefix(end + 1);
  }
  write_error_stream(text + printable(message) + '\n');
}

std::string with_decimals(double value, int decimals) {
  std::array<char, 64> digits{};
  std::snprintf(digits.data(), digits.size(), "%.*f", decimals, value);
  return digits.data();
}

std::string with_commas(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

std::string as_bytes(double bytes) {
  constexpr std::array units{" B", " kB", " MB", " GB", " TB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) {
    bytes /= 1000;
  }
  return with_decimals(bytes, unit == 0 ? 0 : 1) + units[unit];
}

std::string as_duration(double seconds) {
  if (seconds < 1) {
    return with_decimals(seconds * 1000, seconds < 0.01 ? 1 : 0) + " ms";
  }
  if (seconds < 60) {
    return with_decimals(seconds, 1) + " s";
  }
  const auto whole = static_cast<std::uint64_t>(seconds);
  return with_commas(whole / 60) + (whole % 60 < 10 ? " min 0" : " min ") +
         std::to_string(whole % 60) + " s";
}

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural) {
  if (count != 1 && !plural.empty()) {
    return with_commas(count) + ' ' + std::string(plural);
  }
  return with_commas(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

TextTable::TextTable(std::vector<std::string> headings) {
  for (std::string& heading : headings) {
    to_right_.push_back(heading.starts_with('>'));
    heading = styled(Style::bold, heading.substr(to_right_.back() ? 1 : 0));
  }
  rows_.push_back(std::move(headings));
}

void TextTable::add(std::vector<std::string> cells) {
  cells.resize(to_right_.size());
  rows_.push_back(std::move(cells));
}

std::string TextTable::text(std::string_view indent) const {
  std::vector<std::size_t> widths(to_right_.size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], width_of(row[column]));
    }
  }
  std::string table;
  for (const auto& row : rows_) {
    std::string line(indent);
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - width_of(row[column]), ' ');
      line += (to_right_[column] ? padding + row[column] : row[column] + padding) + "  ";
    }
    table += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return table;
}

StatusLine::StatusLine() : enabled_(is_terminal(Stream::error)) {}

bool StatusLine::due() const { return enabled_ && std::chrono::steady_clock::now() >= next_; }

void StatusLine::show(std::string_view text) {
  if (!enabled_) {
    return;
  }
  // A line that wraps could not be wiped again.
  const std::size_t columns = terminal_columns();
  while (width_of(text) >= columns) {
    text.remove_suffix(1);
  }
  write_error_stream(std::string(wipe_line) + std::string(text));
  drawn_ = true;
  next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
}

void StatusLine::clear() {
  if (drawn_) {
    write_error_stream(wipe_line);
    drawn_ = false;
  }
}

ProgressBar::ProgressBar(std::string label, std::uint64_t total)
    : label_(std::move(label)), total_(std::max<std::uint64_t>(total, 1)) {}

void ProgressBar::advance(std::uint64_t steps) {
  const std::lock_guard lock(mutex_);
  done_ = std::min(done_ + steps, total_);
  if (!line_.due()) {
    return;
  }
  constexpr std::uint64_t cells = 24;
  std::string text = label_ + ' ';
  for (std::uint64_t cell = 0; cell < cells; ++cell) {
    text += cell < done_ * cells / total_ ? "█" : "░";
  }
  text += ' ' + with_commas(done_) + '/' + with_commas(total_);
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began_;
  if (done_ > 0 && spent.count() > 1) {
    const double left = static_cast<double>(total_ - done_) / static_cast<double>(done_);
    text += ", " + as_duration(spent.count() * left) + " left";
  }
  line_.show(text);
}

void ProgressBar::clear() {
  const std::lock_guard lock(mutex_);
  line_.clear();
}

}  // namespace reprise::cli
