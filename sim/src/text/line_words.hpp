#pragma once

// How a line that people type splits into words, and how text in it is quoted.

#include <string>
#include <string_view>

namespace reprise {

/// Takes words from the front of one line, up to its comment. Throws InputError.
class LineWords {
 public:
  explicit LineWords(std::string_view line) : rest_(line) { skip_spaces(); }

  bool done() const { return rest_.empty() || rest_.front() == '#'; }
  /// Empty at the end of the line. A word also ends before any of `marks`.
  std::string_view word(std::string_view marks = {});
  /// A word, or text in quotes.
  std::string name(std::string_view marks = {});
  /// Takes this mark, if it comes next.
  bool take(char mark);
  /// All that has not been taken.
  std::string_view left() const { return rest_; }
  /// All that is left, or what is within quotes if they enclose all of it.
  std::string rest();

 private:
  void skip_spaces();
  bool take_quoted(std::string& text);

  std::string_view rest_;
};

/// `text` as `LineWords::rest` or `LineWords::name` reads it back, in quotes only if it needs them.
std::string spell_rest(std::string_view text);
std::string spell_name(std::string_view text, std::string_view marks = {});

/// A number with an ASCII minus, where pasted text has a typeset one.
std::string with_plain_minus(std::string_view number);

}  // namespace reprise
