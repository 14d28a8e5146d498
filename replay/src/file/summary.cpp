#include "file/reader.hpp"
#include "game/user_text.hpp"

namespace reprise {

User recorded_user(std::string_view text) {
  try {
    return text.empty() ? User() : read_user(text);
  } catch (const InputError&) {
    return {};
  }
}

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
      } else if (change.verb == SeatChange::Verb::user && stay_at[change.seat]) {
        summary.players[*stay_at[change.seat]].user = change.text;
      } else if (change.verb == SeatChange::Verb::forfeit && stay_at[change.seat]) {
        summary.players[*stay_at[change.seat]].forfeited = true;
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
