#include "viewer/replay_viewer.hpp"

#include <algorithm>
#include <filesystem>

#include "checks/verify.hpp"
#include "console/coverage_report.hpp"
#include "input/seat_actions.hpp"
#include "reprise/game.hpp"
#include "script/script.hpp"
#include "viewer/marks.hpp"
#include "world/inspection.hpp"

namespace reprise::viewer {
namespace {

Divergence divergence_of(const Verdict& verdict, Tick tick) {
  Divergence found{.tick = tick,
                   .fields_tick = verdict.evidence == Evidence::none ? tick : verdict.fields_tick,
                   .field_count = static_cast<std::uint32_t>(verdict.difference.total)};
  for (const FieldDifference& field : verdict.difference.fields) {
    found.fields.push_back({field.scope, field.key, field.owner, field.component, field.field,
                            field.expected, field.actual});
  }
  return found;
}

std::string message_of(const Verdict& verdict) {
  std::string message = verdict.message;
  for (const std::string& sentence : cli::not_compared(verdict.coverage)) {
    message += (message.empty() ? "" : message.ends_with('.') ? " " : ". ") + sentence;
  }
  return message;
}

std::vector<ActionReading> action_readings(const Simulation& simulation) {
  std::vector<ActionReading> readings;
  const std::size_t action_count = simulation.game().bindings.actions().size();
  for (int number = 0; number < simulation.seat_count(); ++number) {
    const auto seat = static_cast<SeatId>(number);
    if (!simulation.seat_taken(seat)) {
      continue;
    }
    const SeatActions& actions = inspection::actions(simulation, seat);
    for (std::size_t action = 0; action < action_count; ++action) {
      const ActionReading reading{seat, static_cast<std::uint16_t>(action),
                                  static_cast<std::uint16_t>(actions.presses(action)),
                                  static_cast<std::uint16_t>(actions.releases(action)),
                                  actions.value(action)};
      if (reading.value != 0 || reading.presses != 0 || reading.releases != 0) {
        readings.push_back(reading);
      }
    }
  }
  return readings;
}

EventLine event_line(const Description& description, const EventView& event) {
  const Field& type = description.events[event.type];
  const std::vector<Leaf> all = leaves(type);
  EventLine line{type.name};
  for (const Leaf& leaf : all) {
    if (is_in_use(leaf, event.packed.data())) {
      line.fields += (line.fields.empty() ? "" : ", ") + leaf.path + ' ' +
                     format_leaf(description, leaf, event.packed.data());
    }
  }
  return line;
}

/// As in a script, but with no tick in front.
std::vector<std::string> input_lines(const TickRecord& record, const Bindings& bindings) {
  std::vector<std::string> lines = format_lines(0, record, bindings);
  for (std::string& line : lines) {
    line.erase(0, line.find(' ') + 1);
  }
  return lines;
}

}  // namespace

ReplayViewer::ReplayViewer(const std::string& path, std::span<const Game> games,
                           const PlaybackOptions& options, const std::function<void(Tick)>& on_tick)
    : source_(Source::file(path)), player_(source_, games, options) {
  const auto checking = [&on_tick](Tick tick, std::optional<Tick> /*divergence*/) {
    on_tick(tick);
  };
  const Verdict verdict = verify_replay(source_, games, {.playback = options, .on_tick = checking});
  mark_timeline(on_tick);
  if (outline_.ticks == 0) {
    throw ReplayError(
        verdict.status == ReplayStatus::ok ? ReplayStatus::incomplete : verdict.status,
        "there is no tick to show: " + verdict.message);
  }
  outline_.file_name = std::filesystem::path(path).filename().string();
  outline_.status = name_of(verdict.status);
  outline_.message = message_of(verdict);
  coverage_ = verdict.coverage;
  if (verdict.status == ReplayStatus::diverged && verdict.tick) {
    outline_.divergence = divergence_of(verdict, *verdict.tick);
  }
}

// This pass also shows the player where the replay diverges, so that no seek can jump over it.
void ReplayViewer::mark_timeline(const std::function<void(Tick)>& on_tick) {
  MarkCollector marks;
  for (Tick tick = 0; player_.step(); ++tick) {
    on_tick(tick);
    for (const SeatChange& change : player_.record().changes) {
      const std::string line = format_change(change);
      marks.add("seat:" + line.substr(0, line.find(' ')), tick);
    }
    for (const EventView& event : simulation().events()) {
      marks.add(simulation().description().events[event.type].name, tick);
    }
    outline_.ticks = tick + 1;
  }
  outline_.marks = marks.tracks();
}

std::vector<Still> ReplayViewer::clip(Tick from, Tick count) {
  if (from >= outline_.ticks || !player_.seek(from)) {
    reject("tick " + std::to_string(from) + " is past the last, which is " +
           std::to_string(outline_.ticks - 1));
  }
  count = std::min({count, max_clip_ticks, outline_.ticks - from});

  StateImage shown;
  shown.tables.resize(simulation().description().tables.size());
  std::vector<Still> stills;
  std::size_t bytes = 0;
  do {
    stills.push_back(still(shown));
    for (const TableRows& table : stills.back().tables) {
      bytes += table.image.rows.size();
    }
  } while (stills.size() < count && bytes < max_clip_bytes && player_.step());
  return stills;
}

Still ReplayViewer::still(StateImage& shown) {
  Still next{.tick = player_.ticks() - 1,
             .hash = hash_text(player_.hash()),
             .actions = action_readings(simulation()),
             .inputs = input_lines(player_.record(), player_.header().bindings)};
  StateImage image = simulation().image();
  for (std::size_t index = 0; index < image.tables.size(); ++index) {
    if (image.tables[index] != shown.tables[index]) {
      next.tables.push_back({static_cast<std::uint16_t>(index), image.tables[index]});
    }
  }
  shown = std::move(image);
  for (const EventView& event : simulation().events()) {
    next.events.push_back(event_line(simulation().description(), event));
  }
  return next;
}

}  // namespace reprise::viewer
