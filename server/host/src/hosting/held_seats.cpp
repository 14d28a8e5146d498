#include "hosting/held_seats.hpp"

#include <algorithm>

namespace reprise::hosting {

HeldSeats::HeldSeats(const UnfinishedReplay& replay, int seat_count) {
  // A replay with no notes numbers its joins in order.
  for (const ReplaySummary::Stay& stay : replay.players) {
    if (!stay.left) {
      holders[stay.seat] = {stay.name,    stay.joined,   join_count,
                            std::nullopt, stay.commands, stay.user};
    }
    ++join_count;
  }
  using Kind = chunk::Note::Kind;
  chunk::Note identity;
  for (const chunk::Note& note : replay.notes) {
    const auto held = holders.find(note.seat);
    const bool is_held = held != holders.end();
    if (note.kind == Kind::joined && note.seat < seat_count && name_problem(note.text).empty()) {
      join_count = std::max(join_count, note.join_number + 1);
      const std::string user = identity.join_number == note.join_number ? identity.text : "";
      if (note.tick >= replay.point.ticks) {
        holders[note.seat] = {note.text, note.tick, note.join_number, std::nullopt, 0, user};
      } else if (is_held && held->second.joined == note.tick) {
        held->second = {note.text, note.tick, note.join_number, std::nullopt, held->second.commands,
                        user};
      }
    } else if (note.kind == Kind::identified) {
      identity = note;
      join_count = std::max(join_count, note.join_number + 1);
    } else if (note.kind == Kind::banned) {
      banned.push_back(note.text);
    } else if (note.kind == Kind::exited && is_held &&
               held->second.join_number == note.join_number) {
      held->second.exit = note.text;
    } else if (note.kind == Kind::paused || note.kind == Kind::unpaused) {
      paused = note.kind == Kind::paused;
    }
  }
}

}  // namespace reprise::hosting
