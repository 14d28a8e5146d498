#include "editing/script_edits.hpp"

#include <algorithm>

namespace reprise {

const InputEvent* event_of(const Script::Entry& entry) {
  const auto* found = std::get_if<SeatEvent>(&entry.what);
  return found == nullptr ? nullptr : &found->event;
}

std::optional<EventKind> kind_of(const Script::Entry& entry) {
  const InputEvent* event = event_of(entry);
  if (event == nullptr) {
    return std::nullopt;
  }
  const bool key = event->verb <= InputEvent::Verb::repeat;
  return EventKind(entry.seat(), key ? InputEvent::Verb::down : event->verb, event->target);
}

bool is_join(const Script::Entry& entry) {
  const auto* change = std::get_if<SeatChange>(&entry.what);
  return change != nullptr && change->verb == SeatChange::Verb::join;
}

std::vector<std::size_t> looks_of(const Script& script, SeatId seat) {
  std::vector<std::size_t> looks;
  for (std::size_t index = 0; index < script.entries.size(); ++index) {
    if (kind_of(script.entries[index]) == EventKind(seat, InputEvent::Verb::look, 0)) {
      looks.push_back(index);
    }
  }
  return looks;
}

Script without(
    const Script& script,
    const std::function<bool(std::size_t index, const Script::Entry& entry)>& is_dropped) {
  Script rest{{}, script.ticks};
  std::vector<bool> taken(max_seats);
  for (std::size_t index = 0; index < script.entries.size(); ++index) {
    const Script::Entry& entry = script.entries[index];
    const SeatId seat = entry.seat();
    if (is_dropped(index, entry) || (seat != no_seat && taken[seat] == is_join(entry))) {
      continue;
    }
    if (const auto* change = std::get_if<SeatChange>(&entry.what);
        change != nullptr && seat != no_seat) {
      taken[seat] = change->verb != SeatChange::Verb::leave;
    }
    rest.entries.push_back(entry);
  }
  return rest;
}

Script first_ticks(const Script& script, Tick count) {
  const auto end =
      std::partition_point(script.entries.begin(), script.entries.end(),
                           [&](const Script::Entry& entry) { return entry.tick < count; });
  return {{script.entries.begin(), end}, count};
}

Script without_ticks(const Script& script, Tick from, Tick count) {
  Script rest = without(script, [&](std::size_t, const Script::Entry& entry) {
    return entry.tick >= from && entry.tick - from < count && event_of(entry) != nullptr;
  });
  for (Script::Entry& entry : rest.entries) {
    entry.tick -= std::min(count, std::max(entry.tick, from) - from);
  }
  rest.ticks -= std::min(count, rest.ticks);
  return rest;
}

Script with_looks_merged(const Script& script, std::span<const std::size_t> looks,
                         std::size_t kept) {
  Angle yaw;
  Angle pitch;
  for (const std::size_t index : looks) {
    yaw += Angle::from_steps(event_of(script.entries[index])->x);
    pitch += Angle::from_steps(event_of(script.entries[index])->y);
  }
  Script merged = script;
  std::get<SeatEvent>(merged.entries[kept].what).event = InputEvent::look(yaw, pitch);
  return without(merged, [&](std::size_t index, const Script::Entry&) {
    return index != kept && std::binary_search(looks.begin(), looks.end(), index);
  });
}

}  // namespace reprise
