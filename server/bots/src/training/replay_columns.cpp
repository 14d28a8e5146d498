#include "training/replay_columns.hpp"

#include <algorithm>

#include "described/table_rows.hpp"
#include "json/state_sheet.hpp"
#include "script/script_verbs.hpp"
#include "text/words.hpp"

namespace reprise::training {
namespace {

void require_whole(const ReplayReader& reader) {
  if (reader.status() != ReplayStatus::ok) {
    throw ReplayError(reader.status(), reader.problem());
  }
}

template <class Visit>
void each_tick(ReplayPlayer& player, Visit visit) {
  while (player.step() && !player.divergence()) {
    visit(std::int64_t{player.ticks() - 1});
  }
  // A replay that ends on its game's error is whole, and the way to look into that error.
  if (player.divergence() || !player.played_fault()) {
    player.require_faithful();
  }
  require_whole(player.reader());
}

std::string target_of(const InputEvent& event, const Bindings& bindings) {
  using enum InputEvent::Verb;
  if (event.names_action()) {
    const int action = bindings.find(Name::from_hash(event.target));
    return action < 0 ? "" : bindings.actions()[static_cast<std::size_t>(action)].name;
  }
  const bool has_control = event.verb <= axis || event.verb == repeat_axis;
  return has_control ? std::string(name_of(static_cast<Control>(event.target))) : "";
}

}  // namespace

Columns state_columns(ReplayPlayer& player, std::span<const std::string> fields, Tick every) {
  const Description& description = player.simulation().description();
  const StateSheet sheet(description, fields, StateSheet::Form::json_lines);
  Columns columns{{"tick", "int64"}, {"entity", "int64"}, {"class", "text"}, {"player", "text"}};
  std::vector<LeafColumns> parts;
  std::vector<Column*> presences;
  for (const FieldChoice& choice : sheet.choices()) {
    parts.emplace_back(description, choice.parts, columns);
    presences.push_back(&columns.emplace_back(Column{"has " + choice.name, "bool"}));
  }
  each_tick(player, [&](std::int64_t tick) {
    if (tick % every != 0) {
      return;
    }
    sheet.each_line(player.simulation(), [&](const StateSheet::Line& line) {
      columns[0].add(tick);
      columns[1].add(std::int64_t{line.entity.value_or(0)});
      columns[2].add_text(line.type.value_or(""));
      columns[3].add_text(line.player.value_or(""));
      for (std::size_t index = 0; index < parts.size(); ++index) {
        parts[index].add(line.rows[index]);
        presences[index]->add(line.rows[index] != nullptr);
      }
    });
  });
  return columns;
}

Columns event_columns(ReplayPlayer& player, const std::string& name) {
  const Description& description = player.simulation().description();
  Columns columns{{"tick", "int64"}, {"event", "text"}};
  const auto wanted = std::ranges::find(description.events, name, &Field::name);
  if (!name.empty() && wanted == description.events.end()) {
    std::vector<std::string_view> names(description.events.size());
    std::ranges::transform(description.events, names.begin(), &Field::name);
    reject(unknown_word("event", name, names));
  }
  std::vector<Leaf> own = name.empty() ? std::vector<Leaf>{} : leaves(*wanted);
  for (Leaf& leaf : own) {
    leaf.path.insert(0, leaf.path == "tick" || leaf.path == "event" ? "fields." : "");
  }
  LeafColumns fields(description, std::move(own), columns);
  each_tick(player, [&](std::int64_t tick) {
    for (const EventView& event : player.simulation().events()) {
      if (const std::string& type = description.events[event.type].name;
          name.empty() || type == name) {
        columns[0].add(tick);
        columns[1].add_text(type);
        fields.add(event.packed.data());
      }
    }
  });
  return columns;
}

Columns input_columns(ReplayReader& reader) {
  Columns columns{{"tick", "int64"}, {"seat", "int64"},    {"verb", "text"},
                  {"text", "text"},  {"value", "float64"}, {"pitch", "float64"}};
  const auto add = [&](SeatId seat, std::string_view verb, std::string_view text, Fixed value,
                       Fixed pitch) {
    columns[0].add(std::int64_t{reader.ticks() - 1});
    columns[1].add(seat == no_seat ? -1 : std::int64_t{seat});
    columns[2].add_text(verb);
    columns[3].add_text(text);
    columns[4].add(static_cast<double>(value.raw()) / Fixed::raw_one);
    columns[5].add(static_cast<double>(pitch.raw()) / Fixed::raw_one);
  };
  while (reader.next()) {
    for (const auto& [verb, seat, text] : reader.record().changes) {
      add(seat, change_verbs[static_cast<std::size_t>(verb)], text, 0, 0);
    }
    for (const auto& [seat, event] : reader.record().events) {
      const bool turns =
          event.verb == InputEvent::Verb::look || event.verb == InputEvent::Verb::aim;
      add(seat, event_verbs[static_cast<std::size_t>(event.verb)],
          target_of(event, reader.header().bindings),
          turns ? Angle::from_steps(event.x).degrees() : Fixed::from_raw(event.x),
          Angle::from_steps(event.y).degrees());
    }
  }
  require_whole(reader);
  return columns;
}

}  // namespace reprise::training
