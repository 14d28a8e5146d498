#include "viewer/clips.hpp"

#include <algorithm>

#include "reprise/game.hpp"
#include "script/script.hpp"
#include "viewer/event_lines.hpp"
#include "world/inspection.hpp"

namespace reprise::viewer {
namespace {

constexpr std::size_t most_events_of_a_tick = 100;

/// Those that are held, or had an edge.
void write_actions(JsonWriter& json, const Simulation& simulation) {
  const std::span<const ActionInfo> declared = simulation.game().bindings.actions();
  for (int number = 0; number < simulation.seat_count(); ++number) {
    const auto seat = static_cast<SeatId>(number);
    if (!simulation.seat_taken(seat)) {
      continue;
    }
    const SeatActions& actions = inspection::actions(simulation, seat);
    for (std::size_t at = 0; at < declared.size(); ++at) {
      if (actions.value(at) != 0 || actions.presses(at) != 0 || actions.releases(at) != 0) {
        json.begin_object().field("seat", seat).field("name", declared[at].name);
        json.field("value", actions.value(at)).field("presses", actions.presses(at));
        json.field("releases", actions.releases(at)).end_object();
      }
    }
  }
}

std::vector<EventView> events_for(const Simulation* simulation, std::optional<SeatId> seat) {
  std::vector<EventView> events;
  if (simulation != nullptr && !seat) {
    events.assign(simulation->events().begin(), simulation->events().end());
  } else if (simulation != nullptr) {
    for (const SentEvent& sent : inspection::sent_events(*simulation)) {
      if (sent.reaches({&*seat, *seat == no_seat ? 0U : 1U})) {
        events.push_back(sent.event);
      }
    }
  }
  return events;
}

std::string notes_of(const Run& run, std::optional<SeatId> seat) {
  std::string notes;
  JsonWriter json(notes);
  json.begin_object().field("hash", hash_text(run.hash())).field("stateTick", run.state_tick());
  json.key("inputs").begin_array();
  for (const std::string& line : format_lines(0, run.record(), run.header().bindings)) {
    json.value(std::string_view(line).substr(line.find(' ') + 1));
  }
  json.end_array().key("actions").begin_array();
  if (run.simulation() != nullptr) {
    write_actions(json, *run.simulation());
  }
  const std::vector<EventView> events = events_for(run.simulation(), seat);
  json.end_array().field("eventCount", events.size()).key("events").begin_array();
  for (std::size_t at = 0; at < std::min(events.size(), most_events_of_a_tick); ++at) {
    EventLine(run, events[at]).write(json);
  }
  json.end_array().end_object();
  return notes;
}

TableImage rows_for(const Run& run, std::size_t index, std::optional<SeatId> seat) {
  const auto [keys, rows] = run.table(index);
  const Simulation* simulation = run.simulation();
  const TableDescription& table = run.description().tables[index];
  const bool is_sent = std::ranges::any_of(
      table.row.children, [](const Field& field) { return field.audience != Audience::nobody; });
  if (!seat || simulation == nullptr || !is_sent || keys.empty()) {
    return {{keys.begin(), keys.end()}, {rows.begin(), rows.end()}};
  }
  // A game is asked only about a seat that is taken. Any other was sent nothing.
  const bool is_there = *seat == no_seat || simulation->seat_taken(*seat);
  const std::size_t size = rows.size() / keys.size();
  TableImage image;
  for (std::size_t row = 0; is_there && row < keys.size(); ++row) {
    if (inspection::visible(*simulation, *seat, {keys[row]}, index)) {
      image.keys.push_back(keys[row]);
      std::ranges::copy(rows.subspan(row * size, size), std::back_inserter(image.rows));
    }
  }
  return image;
}

}  // namespace

std::vector<Still> clip_of(Run& run, Tick from, Tick count, std::optional<SeatId> seat) {
  if (from >= run.ticks) {
    reject("tick " + std::to_string(from) + " is past the last, which is " +
           std::to_string(run.ticks - 1));
  }
  count = std::clamp(count, Tick{1}, std::min(max_clip_ticks, run.ticks - from));

  std::vector<TableImage> shown(run.description().tables.size());
  std::vector<Still> stills;
  for (std::size_t bytes = 0; stills.size() < count && bytes < max_clip_bytes;) {
    Still& still = stills.emplace_back(Still{from++});
    run.seek(still.tick, &still.sketch);
    still.notes = notes_of(run, seat);
    bytes += still.notes.size() + (still.sketch.lines.size() * sizeof(Sketch::Line));
    for (std::size_t index = 0; index < shown.size(); ++index) {
      if (TableImage rows = rows_for(run, index, seat); rows != shown[index]) {
        bytes += rows.rows.size();
        shown[index] = rows;
        still.tables.push_back({static_cast<std::uint16_t>(index), std::move(rows)});
      }
    }
  }
  return stills;
}

}  // namespace reprise::viewer
