#include "script/script_events.hpp"

#include <algorithm>
#include <charconv>

#include "json/json_writer.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

using EventVerb = InputEvent::Verb;

/// An action that the binding table lacks has only its hash: this, then eight hex digits.
constexpr char hash_mark = '@';
constexpr std::size_t hash_digits = 8;
constexpr int largest_value = 32767;

std::string_view example_of(EventVerb verb) {
  constexpr std::array<std::string_view, event_verbs.size()> examples{
      "down KeyW",        "up KeyW",
      "repeat KeyW",      "axis LeftStickX 0.5",
      "set fire 1",       "look 1.5 -0.25",
      "aim 90 0",         "release",
      "rewind 6",         "repeat-axis LeftStickX 0.5",
      "repeat-set fire 1"};
  return examples[static_cast<std::size_t>(verb)];
}

/// The words after one verb.
class Operands {
 public:
  Operands(EventVerb verb, LineWords& words) : verb_(verb), words_(&words) {}

  Control button() {
    const Control found = control(next("a key or button"));
    if (is_axis(found)) {
      reject(std::string(name_of(found)) + " is an axis; write `axis " +
             std::string(name_of(found)) + " 1`");
    }
    return found;
  }

  Control axis() {
    const Control found = control(next("an axis"));
    if (!is_axis(found)) {
      reject(std::string(name_of(found)) + " is not an axis; write `down " +
             std::string(name_of(found)) + '`');
    }
    return found;
  }

  Name action(const Bindings& bindings) {
    require("an action");
    const std::string word = words_->name();
    if (bindings.find(Name(word)) >= 0) {
      return Name(word);
    }
    std::vector<std::string_view> names;
    for (const ActionInfo& known : bindings.actions()) {
      if (same_word(known.name, word)) {
        return known.id;
      }
      names.push_back(known.name);
    }
    std::uint32_t hash = 0;
    const char* end = word.data() + word.size();
    if (word.size() == 1 + hash_digits && word.front() == hash_mark &&
        std::from_chars(word.data() + 1, end, hash, 16).ptr == end) {
      return Name::from_hash(hash);
    }
    reject(unknown_word("action", word, names));
  }

  Fixed number(std::string_view what) {
    const std::string_view word = next(what);
    const std::optional<Fixed> value = parse_fixed(with_plain_minus(word));
    if (!value) {
      reject(in_quotes(word) + " is not a number" +
             (word.find(',') == std::string_view::npos
                  ? " within 2^31, as in `" + std::string(example_of(verb_)) + '`'
                  : "; write a point for decimals, and a space between numbers"));
    }
    return *value;
  }

  Fixed number(std::string_view what, int low, int high) {
    const Fixed value = number(what);
    if (value < low || value > high) {
      reject(std::string(what) + " of " + to_string(value) + " is not from " + std::to_string(low) +
             " to " + std::to_string(high));
    }
    return value;
  }

 private:
  void require(std::string_view what) const {
    if (words_->done()) {
      reject(std::string(what) + " is missing, as in `" + std::string(example_of(verb_)) + '`');
    }
  }
  std::string_view next(std::string_view what) {
    require(what);
    return words_->word();
  }

  EventVerb verb_;
  LineWords* words_;
};

std::string action_text(Name action, const Bindings& bindings) {
  const int index = bindings.find(action);
  return index >= 0 ? spell_name(bindings.actions()[static_cast<std::size_t>(index)].name)
                    : hash_mark + hash_text(action.hash).substr(hash_digits);
}

}  // namespace

InputEvent read_event(InputEvent::Verb verb, LineWords& words, const Bindings& bindings) {
  Operands operands(verb, words);
  switch (verb) {
    case EventVerb::down:
      return InputEvent::down(operands.button());
    case EventVerb::up:
      return InputEvent::up(operands.button());
    case EventVerb::repeat:
      return InputEvent::repeat(operands.button());
    case EventVerb::axis:
    case EventVerb::repeat_axis: {
      const Control axis = operands.axis();
      const Fixed value = operands.number("a value", -1, 1);
      return verb == EventVerb::axis ? InputEvent::axis(axis, value)
                                     : InputEvent::repeat_axis(axis, value);
    }
    case EventVerb::set:
    case EventVerb::repeat_set: {
      const Name action = operands.action(bindings);
      const Fixed value = operands.number("a value", -largest_value, largest_value);
      return verb == EventVerb::set ? InputEvent::set(action, value)
                                    : InputEvent::repeat_set(action, value);
    }
    case EventVerb::look:
    case EventVerb::aim: {
      const Angle yaw = Angle::from_degrees(operands.number("a yaw"));
      const Angle pitch = Angle::from_degrees(operands.number("a pitch", -180, 180));
      return verb == EventVerb::look ? InputEvent::look(yaw, pitch) : InputEvent::aim(yaw, pitch);
    }
    case EventVerb::rewind:
      return InputEvent::rewind(operands.number("a count of ticks", 0, largest_value));
    case EventVerb::release:
      break;
  }
  return InputEvent::release();
}

void expect_line_end(LineWords& words) {
  if (!words.done()) {
    reject("unexpected " + in_quotes(words.word()) +
           " after the event; put one event on a line, and start a comment with #");
  }
}

std::optional<std::size_t> find_verb(std::string_view word,
                                     std::span<const std::string_view> verbs) {
  const auto found = std::find_if(verbs.begin(), verbs.end(), [&](std::string_view verb) {
    return verb.size() == word.size() && same_word(verb, word);
  });
  return found == verbs.end() ? std::nullopt : std::optional<std::size_t>(found - verbs.begin());
}

InputEvent parse_event(std::string_view text, const Bindings& bindings) {
  LineWords words(text);
  const std::string_view word = words.word();
  const std::optional<std::size_t> verb = find_verb(word, event_verbs);
  if (!verb) {
    reject(unknown_word("event", word, event_verbs));
  }
  const InputEvent event = read_event(static_cast<EventVerb>(*verb), words, bindings);
  expect_line_end(words);
  return event;
}

std::string format_event(const InputEvent& event, const Bindings& bindings) {
  std::string text(event_verbs[static_cast<std::size_t>(event.verb)]);
  if (event.verb <= EventVerb::axis || event.verb == EventVerb::repeat_axis) {
    text += ' ';
    text += name_of(static_cast<Control>(event.target));
  } else if (event.names_action()) {
    text += ' ' + action_text(Name::from_hash(event.target), bindings);
  }
  if (event.verb == EventVerb::look || event.verb == EventVerb::aim) {
    text += ' ' + to_string(Angle::from_steps(event.x));
    text += ' ' + to_string(Angle::from_steps(event.y));
  } else if (event.verb >= EventVerb::axis && event.verb != EventVerb::release) {
    text += ' ' + to_string(Fixed::from_raw(event.x));
  }
  return text;
}

}  // namespace reprise
