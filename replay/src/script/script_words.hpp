#pragma once

// The words of a script: how a line splits into them, and how text is quoted.

#include <array>
#include <string>
#include <string_view>

#include "reprise/input/record.hpp"

namespace reprise {

/// In the order of InputEvent::Verb, and of SeatChange::Verb.
inline constexpr std::array<std::string_view, 11> event_verbs{
    "down", "up",      "repeat", "axis",        "set",       "look",
    "aim",  "release", "rewind", "repeat-axis", "repeat-set"};
inline constexpr std::array<std::string_view, 6> change_verbs{"join",    "leave",    "command",
                                                              "forfeit", "stand-in", "take-back"};

constexpr bool takes_text(SeatChange::Verb verb) {
  using enum SeatChange::Verb;
  return verb == join || verb == command || verb == forfeit;
}

/// Takes words from the front of one line, up to its comment. Throws InputError.
class LineWords {
 public:
  explicit LineWords(std::string_view line) : rest_(line) { skip_spaces(); }

  bool done() const { return rest_.empty() || rest_.front() == '#'; }
  /// Empty at the end of the line.
  std::string_view word();
  /// A word, or text in quotes.
  std::string name();
  /// All that is left, or what is within quotes if they enclose all of it.
  std::string rest();

 private:
  void skip_spaces();
  bool take_quoted(std::string& text);

  std::string_view rest_;
};

/// `text` as `LineWords::rest` or `LineWords::name` reads it back, in quotes only if it needs them.
std::string spell_rest(std::string_view text);
std::string spell_name(std::string_view text);

}  // namespace reprise
