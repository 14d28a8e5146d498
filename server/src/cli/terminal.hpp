#pragma once

// Text for people. Colour and lines that redraw appear only on a terminal, and NO_COLOR is obeyed.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "codec/utf8.hpp"

namespace reprise::cli {

enum class Stream : std::uint8_t { out, error };
enum class Style : std::uint8_t { bold, dim, red, green, yellow, cyan };

bool is_terminal(Stream stream);
bool has_colour(Stream stream);
std::string styled(Style style, std::string_view text, Stream stream = Stream::out);

using reprise::printable;

/// Writes to standard output and flushes it, from any thread. Throws IoError if that fails.
void print(std::string_view text);
/// As `print`, with a newline after it.
void print_line(std::string_view text = {});
/// Writes "error: " and the message to standard error. The message may have several lines.
void print_error(std::string_view message);

std::string with_decimals(double value, int decimals);  ///< "3.14"
std::string with_commas(std::uint64_t count);           ///< "12,345"
std::string as_bytes(double bytes);                     ///< "1.5 kB"
std::string as_duration(double seconds);                ///< "250 ms", "4.2 s", "3 min 05 s"
/// "1 tick", "1,200 ticks". The plural is the noun and an s, unless it is given.
std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});

/// Columns that line up. Cells are printed as given, so pass users' text through `printable`.
class TextTable {
 public:
  /// A heading that starts with '>' makes a column that is aligned to the right.
  explicit TextTable(std::vector<std::string> headings);

  void add(std::vector<std::string> cells);
  /// Every line starts with `indent`, and ends with a newline.
  std::string text(std::string_view indent = {}) const;

 private:
  std::vector<bool> to_right_;
  std::vector<std::vector<std::string>> rows_;
};

/// One line on standard error that is drawn over and over, and is wiped at the end.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  /// Whether it is time to draw again: ten times a second on a terminal, and never elsewhere.
  bool due() const;
  void show(std::string_view text);
  void clear();

 private:
  bool enabled_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_;
};

/// A bar with a count and the time left. Any thread may advance it.
class ProgressBar {
 public:
  ProgressBar(std::string label, std::uint64_t total);

  void advance(std::uint64_t steps = 1);
  /// Wipes the bar, so that a result can be printed. It returns with the next `advance`.
  void clear();

 private:
  std::mutex mutex_;
  StatusLine line_;
  std::string label_;
  std::uint64_t total_;
  std::uint64_t done_ = 0;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace reprise::cli
