#include "script/script.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "game/user_text.hpp"
#include "io/files.hpp"
#include "io/text_format.hpp"
#include "packed/packed_records.hpp"
#include "script/script_events.hpp"
#include "state/command_text.hpp"
#include "text/utf8.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

constexpr std::size_t max_script_line_bytes = 65536;
constexpr std::uint64_t script_format = 1;

using Entries = std::span<const Script::Entry>;

std::optional<std::uint64_t> whole_number(std::string_view word) {
  std::uint64_t value = 0;
  word.remove_prefix(word.starts_with('+') ? 1 : 0);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) {
    return std::nullopt;
  }
  return value;
}

[[noreturn]] void reject_verb(std::string_view word) {
  if (word.empty()) {
    reject("the event is missing; a line reads TICK SEAT EVENT, as in `10 0 down KeyW`");
  }
  std::vector<std::string_view> verbs(event_verbs.begin(), event_verbs.end());
  verbs.insert(verbs.end(), change_verbs.begin(), change_verbs.end());
  verbs.emplace_back("end");
  reject(unknown_word("verb", word, verbs));
}

SeatChange read_change(SeatChange::Verb verb, SeatId seat, LineWords& words,
                       const Description* description) {
  if (verb == SeatChange::Verb::send) {
    static const Description no_commands;
    const std::string_view text = std::exchange(words, LineWords("")).left();
    return {verb, seat, checked_command(description != nullptr ? *description : no_commands, text)};
  }
  if (verb == SeatChange::Verb::user) {
    return {verb, seat, spell_user(read_user(std::exchange(words, LineWords("")).left()))};
  }
  SeatChange change{verb, seat, takes_text(verb) ? words.rest() : ""};
  if (verb == SeatChange::Verb::join) {
    if (const std::string problem = name_problem(change.text); !problem.empty()) {
      reject("cannot join as " + in_quotes(change.text) + ": " + problem);
    }
  } else if (change.text.size() > max_command_bytes) {
    reject("the text is longer than the limit of " + std::to_string(max_command_bytes) + " bytes");
  }
  return change;
}

class ScriptParser {
 public:
  ScriptParser(const Bindings& bindings, const ScriptContext& context)
      : bindings_(&bindings), context_(&context), seats_(max_seats) {
    for (const SeatId seat : context.taken) {
      seats_.at(seat).taken = true;
    }
  }

  /// The line that the last error was on.
  std::uint32_t line() const { return line_; }

  Script parse(std::string_view text) {
    while (!text.empty()) {
      const auto size = static_cast<std::size_t>(
          std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }) -
          text.begin());
      ++line_;
      read_line(text.substr(0, size));
      text.remove_prefix(size);
      text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    }
    std::vector<Script::Entry>& entries = script_.entries;
    const auto by_tick = [](const Script::Entry& a, const Script::Entry& b) {
      return a.tick < b.tick;
    };
    if (!std::is_sorted(entries.begin(), entries.end(), by_tick)) {
      std::sort(entries.begin(), entries.end(), [](const Script::Entry& a, const Script::Entry& b) {
        return std::pair(a.tick, a.line) < std::pair(b.tick, b.line);
      });
    }
    if (context_->seat_zero_implied && !joins_seat_zero()) {
      seats_.front().taken = true;
    }
    for (auto first = entries.begin(); first != entries.end();) {
      const auto last = std::upper_bound(first, entries.end(), *first, by_tick);
      check_tick({first, last});
      first = last;
    }
    return std::move(script_);
  }

 private:
  struct SeatState {
    bool taken = false;
    std::optional<Tick> left;
  };

  void read_line(std::string_view text) {
    if (text.size() > max_script_line_bytes) {
      reject("the line is longer than the limit of " + std::to_string(max_script_line_bytes) +
             " bytes");
    }
    LineWords words(text);
    if (words.done()) {
      return;
    }
    const std::string_view first = words.word();
    if (same_word(first, "format")) {
      check_text_format(whole_number(words.word()), script_format);
      expect_line_end(words);
      return;
    }
    const Tick tick = read_tick(first);
    const SeatId seat = read_seat(words.word());
    const std::string_view verb = words.word();
    if (const std::optional<std::size_t> event = find_verb(verb, event_verbs)) {
      require_seat(seat, verb);
      add(tick,
          SeatEvent{seat, read_event(static_cast<InputEvent::Verb>(*event), words, *bindings_)});
    } else if (const std::optional<std::size_t> change = find_verb(verb, change_verbs)) {
      const auto kind = static_cast<SeatChange::Verb>(*change);
      if (!SeatChange{kind}.is_command()) {
        require_seat(seat, verb);
      }
      add(tick, read_change(kind, seat, words, context_->description));
    } else if (same_word(verb, "end")) {
      set_end(tick);
    } else {
      reject_verb(verb);
    }
    expect_line_end(words);
    script_.ticks = std::max(script_.ticks, tick + 1);
  }

  static Tick read_tick(std::string_view word) {
    const std::optional<std::uint64_t> tick = whole_number(word);
    if (!tick || *tick > max_script_tick) {
      reject(in_quotes(word) + " is not a tick from 0 to " + std::to_string(max_script_tick) +
             "; a line reads TICK SEAT EVENT, as in `10 0 down KeyW`");
    }
    return static_cast<Tick>(*tick);
  }

  SeatId read_seat(std::string_view word) const {
    if (word == "-" || word == "\u2013" || word == "\u2014" || word == "\u2212") {
      return no_seat;
    }
    const std::optional<std::uint64_t> seat = whole_number(word);
    if (!seat) {
      reject((word.empty() ? "the seat is missing" : in_quotes(word) + " is not a seat or '-'") +
             "; a line reads TICK SEAT EVENT, as in `10 0 down KeyW`");
    }
    const int count = std::min(context_->seat_count, max_seats);
    if (*seat >= static_cast<std::uint64_t>(count)) {
      reject("there is no seat " + std::to_string(*seat) + ": the match has " +
             std::to_string(count) + ", counted from 0; `--set seats=N` makes more");
    }
    return static_cast<SeatId>(*seat);
  }

  static void require_seat(SeatId seat, std::string_view verb) {
    if (seat == no_seat) {
      reject(in_quotes(verb) + " needs a seat's number in place of '-'");
    }
  }

  void add(Tick tick, std::variant<SeatEvent, SeatChange> what) {
    if (tick < context_->first_tick) {
      ++script_.skipped;
    } else {
      script_.entries.push_back({tick, line_, std::move(what)});
    }
  }

  void set_end(Tick tick) {
    if (end_ && *end_ != tick) {
      reject("line " + std::to_string(end_line_) + " already ends the script, on tick " +
             std::to_string(*end_));
    }
    end_ = tick;
    end_line_ = line_;
  }

  bool joins_seat_zero() const {
    for (const Script::Entry& entry : script_.entries) {
      const auto* change = std::get_if<SeatChange>(&entry.what);
      if (change != nullptr && change->seat == 0 && change->verb <= SeatChange::Verb::leave) {
        return change->verb == SeatChange::Verb::join;
      }
    }
    return false;
  }

  /// Changes come first, as they do in play, wherever they stand among the tick's lines.
  void check_tick(Entries entries) {
    const Tick tick = entries.front().tick;
    line_ = entries.front().line;
    if (end_ && tick > *end_) {
      reject("tick " + std::to_string(tick) + " comes after the `end` on line " +
             std::to_string(end_line_));
    }
    if (entries.size() > max_tick_changes) {
      reject("tick " + std::to_string(tick) + " has more than the limit of " +
             std::to_string(max_tick_changes) + " lines");
    }
    for (const Script::Entry& entry : entries) {
      if (const auto* change = std::get_if<SeatChange>(&entry.what)) {
        line_ = entry.line;
        check_change(tick, *change);
      }
    }
    for (const Script::Entry& entry : entries) {
      const auto* event = std::get_if<SeatEvent>(&entry.what);
      if (event != nullptr && seats_[event->seat].left != tick) {
        line_ = entry.line;
        require_taken(tick, event->seat);
      }
    }
  }

  void check_change(Tick tick, const SeatChange& change) {
    if (change.seat == no_seat) {
      return;
    }
    SeatState& seat = seats_[change.seat];
    if (change.verb == SeatChange::Verb::join) {
      if (seat.taken) {
        reject("seat " + std::to_string(change.seat) + " is already taken on tick " +
               std::to_string(tick));
      }
      seat.taken = true;
      return;
    }
    require_taken(tick, change.seat);
    if (change.verb == SeatChange::Verb::leave) {
      seat = {false, tick};
    }
  }

  void require_taken(Tick tick, SeatId number) const {
    const SeatState& seat = seats_[number];
    if (!seat.taken) {
      reject("seat " + std::to_string(number) +
             (seat.left ? " left on tick " + std::to_string(*seat.left)
                        : " has not joined by tick " + std::to_string(tick)) +
             "; add `" + std::to_string(tick) + ' ' + std::to_string(number) + " join NAME`");
    }
  }

  const Bindings* bindings_;
  const ScriptContext* context_;
  Script script_;
  std::vector<SeatState> seats_;
  std::uint32_t line_ = 0;
  std::optional<Tick> end_;
  std::uint32_t end_line_ = 0;
};

}  // namespace

void Script::append_to(TickRecord& record, Tick tick) const {
  auto entry = std::partition_point(entries.begin(), entries.end(),
                                    [&](const Entry& other) { return other.tick < tick; });
  for (; entry != entries.end() && entry->tick == tick; ++entry) {
    if (const auto* event = std::get_if<SeatEvent>(&entry->what)) {
      record.events.push_back(*event);
    } else {
      record.changes.push_back(std::get<SeatChange>(entry->what));
    }
  }
}

Script read_script(const std::string& path, const Bindings& bindings,
                   const ScriptContext& context) {
  const std::string text = read_text_file(path, "script", max_script_bytes);
  if (text.starts_with("\x89RPL")) {
    reject(quoted_path(path) + " is a replay; `export --what inputs` makes a script of it");
  }
  return parse_script(text, path, bindings, context);
}

Script parse_script(std::string_view text, std::string_view file_name, const Bindings& bindings,
                    const ScriptContext& context) {
  ScriptParser parser(bindings, context);
  try {
    return parser.parse(text);
  } catch (const InputError& error) {
    reject(printable(file_name) + ':' + std::to_string(parser.line()) + ": " + error.what());
  }
}

}  // namespace reprise
