#include "checks/last_inputs.hpp"

#include <deque>

#include "script/script.hpp"

namespace reprise {

std::vector<std::string> inputs_before(const Source& source, Tick tick) {
  constexpr std::size_t usual_lines = 6;
  constexpr std::size_t most_lines = 32;

  ReplayReader reader(source);
  std::deque<std::pair<Tick, TickRecord>> recent;
  const auto remember = [&](Tick when, const TickRecord& record) {
    if (!record.changes.empty() || !record.events.empty()) {
      recent.emplace_back(when, record);
    }
    if (recent.size() > usual_lines) {
      recent.pop_front();
    }
  };
  while (reader.ticks() <= tick && reader.next()) {
    remember(reader.ticks() - 1, reader.record());
  }
  if (reader.ticks() == tick && reader.ending() && reader.ending()->fault) {
    remember(tick, reader.ending()->fault->record);
  }

  // Whole ticks, since any of a tick's lines may be the cause.
  std::vector<std::string> lines;
  for (; !recent.empty() && lines.size() < usual_lines; recent.pop_back()) {
    const std::vector<std::string> more =
        format_lines(recent.back().first, recent.back().second, reader.header().bindings);
    lines.insert(lines.begin(), more.begin(), more.end());
  }
  if (lines.size() > most_lines) {
    lines.erase(lines.begin(), lines.end() - most_lines);
  }
  return lines;
}

}  // namespace reprise
