#include "file/reader.hpp"

namespace reprise {

ReplaySummary summarise(ReplayReader& reader) {
  ReplaySummary summary;
  std::vector<std::optional<std::size_t>> stay_at(max_seats);
  reader.seek(0);
  while (reader.next()) {
    const Tick tick = reader.ticks() - 1;
    summary.entries += reader.record().changes.size() + reader.record().events.size();
    for (const SeatChange& change : reader.record().changes) {
      if (change.verb == SeatChange::Verb::join) {
        stay_at[change.seat] = summary.players.size();
        summary.players.push_back({change.seat, change.text, tick, std::nullopt});
      } else if (change.verb == SeatChange::Verb::leave && stay_at[change.seat]) {
        summary.players[*stay_at[change.seat]].left = tick;
        stay_at[change.seat].reset();
      } else if (change.is_command() && change.seat != no_seat && stay_at[change.seat]) {
        ++summary.players[*stay_at[change.seat]].commands;
      } else if (change.verb == SeatChange::Verb::stand_in ||
                 change.verb == SeatChange::Verb::take_back) {
        summary.last_absence = tick;
      }
    }
  }
  summary.status = reader.status();
  summary.problem = reader.problem();
  summary.ticks = reader.ticks();
  return summary;
}

}  // namespace reprise
