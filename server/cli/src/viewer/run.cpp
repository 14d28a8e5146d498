#include "viewer/run.hpp"

#include "script/script.hpp"

namespace reprise::viewer {

StateView Run::state() const {
  std::vector<TableView> tables(description().tables.size());
  for (std::size_t index = 0; index < tables.size(); ++index) {
    tables[index] = table(index);
  }
  return {description(), std::move(tables)};
}

void Run::mark(std::string_view kind, Tick tick) {
  const auto known = marks.find(kind);
  std::vector<std::uint8_t>& bits = known != marks.end() ? known->second : marks[std::string(kind)];
  bits.resize((tick / 8) + 1);
  bits.back() |= static_cast<std::uint8_t>(1U << (tick % 8));
}

void Run::mark_seat_changes(Tick tick) {
  for (const SeatChange& change : record().changes) {
    const std::string line = format_change(change);
    mark("seat:" + line.substr(0, line.find(' ')), tick);
  }
}

}  // namespace reprise::viewer
