#include "console/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "console/terminal.hpp"
#include "io/quantities.hpp"

namespace reprise {
namespace {

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

StatusLine::StatusLine() : enabled_(is_terminal(StandardStream::error)) {}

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

}  // namespace reprise
