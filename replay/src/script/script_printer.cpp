#include "script/script.hpp"
#include "script/script_verbs.hpp"
#include "text/line_words.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

std::string line_start(Tick tick, SeatId seat) {
  return std::to_string(tick) + ' ' + (seat == no_seat ? "-" : std::to_string(seat)) + ' ';
}

}  // namespace

std::string format_change(const SeatChange& change) {
  const std::string verb(change_verbs[static_cast<std::size_t>(change.verb)]);
  if (change.verb == SeatChange::Verb::send || change.verb == SeatChange::Verb::user) {
    return verb + ' ' + printable(change.text);  // It has its own quotes.
  }
  return change.text.empty() || !takes_text(change.verb) ? verb
                                                         : verb + ' ' + spell_rest(change.text);
}

std::vector<std::string> format_lines(Tick tick, const TickRecord& record,
                                      const Bindings& bindings) {
  std::vector<std::string> lines;
  lines.reserve(record.changes.size() + record.events.size());
  for (const SeatChange& change : record.changes) {
    lines.push_back(line_start(tick, change.seat) + format_change(change));
  }
  for (const SeatEvent& entry : record.events) {
    lines.push_back(line_start(tick, entry.seat) + format_event(entry.event, bindings));
  }
  return lines;
}

void ScriptPrinter::print(std::string& out, Tick tick, const TickRecord& record) {
  const std::vector<std::string> lines = format_lines(tick, record, *bindings_);
  auto line = lines.begin();
  const auto print_line = [&](bool counts) {
    out += counts ? "" : "# ";
    out += *line++;
    out += '\n';
  };
  for (const SeatChange& change : record.changes) {
    if (change.verb == SeatChange::Verb::join) {
      taken_[change.seat] = true;
    }
    print_line(change.seat == no_seat || taken_[change.seat]);
    if (change.verb == SeatChange::Verb::leave) {
      taken_[change.seat] = false;
    }
  }
  for (const SeatEvent& entry : record.events) {
    print_line(taken_[entry.seat]);
  }
}

void ScriptPrinter::print_end(std::string& out, Tick last_tick) {
  out += line_start(last_tick, no_seat) + "end\n";
}

}  // namespace reprise
