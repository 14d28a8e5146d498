#include "brains/exec_protocol.hpp"

#include <optional>

#include "json/bindings_json.hpp"
#include "json/command_json.hpp"
#include "json/json_value.hpp"
#include "json/state_json.hpp"
#include "script/script.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

std::optional<JsonValue> events_of(std::string_view line) {
  try {
    const JsonValue events = JsonValue::parse(line)["events"];
    return events.is_array() ? std::optional(events) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void read_answer_event(const std::string& text, const Bindings& bindings, Decision& decision) {
  constexpr std::string_view command = "command ";
  constexpr std::string_view send = "send ";
  if (same_word(text, "leave")) {
    decision.leave = true;
  } else if (same_word(std::string_view(text).substr(0, command.size()), command)) {
    decision.commands.push_back(text.substr(command.size()));
  } else if (same_word(std::string_view(text).substr(0, send.size()), send)) {
    decision.typed_commands.push_back(text.substr(send.size()));
  } else {
    decision.events.push_back(parse_event(text, bindings));
  }
}

/// As `export` writes an event, but with only the fields that clients are sent.
void write_sent_event(JsonWriter& json, const Description& description,
                      const Observation::Event& event) {
  json.begin_object().field("tick", event.tick()).field("event", event.name());
  json.key("fields").begin_object();
  const std::byte* packed = event.packed().data();
  for (const Field& field : event.type().children) {
    if (field.audience != Audience::nobody) {
      write_packed(json.key(field.name), description, field, packed);
    }
    packed += packed_size(field);
  }
  json.end_object().end_object();
}

void write_sent_events(JsonWriter& json, const Description& description,
                       std::span<const Observation::Event> events) {
  json.key("events").begin_array();
  for (const Observation::Event& event : events) {
    write_sent_event(json, description, event);
  }
  json.end_array();
}

}  // namespace

std::string welcome_line(const BrainContext& context) {
  std::string line;
  JsonWriter json(line);
  json.begin_object().field("type", "welcome").field("game", context.game);
  json.field("seat", context.seat).field("tick_rate", context.tick_rate);
  json.field("seed", context.seed).key("actions");
  write_actions(json, context.bindings);
  json.key("commands").begin_array();
  for (const Field& command : context.description.commands) {
    json.value(command.name);
  }
  json.end_array();
  json.end_object();
  return line += '\n';
}

std::string observe_line(const Observation& observation, SeatId seat) {
  const Replica& state = observation.state;
  StateView view(state.description(), state.image());
  view.viewer = seat;

  std::string line;
  JsonWriter json(line);
  json.begin_object().field("type", "observe").field("tick", state.tick()).field("seat", seat);
  json.field("phase", phase_of(view));
  write_players(json.key("players"), view);
  write_entities(json.key("entities"), view);
  write_match_tables(json.key("match"), view);
  write_sent_events(json, state.description(), observation.events);
  json.end_object();
  line += '\n';
  return line;
}

std::string result_line(const MatchResult& result, const BrainContext& context,
                        std::span<const Observation::Event> events) {
  std::string line;
  JsonWriter json(line);
  json.begin_object().field("type", "result").field("seat", context.seat);
  write_result(json.key("result"), result);
  write_sent_events(json, context.description, events);
  json.end_object();
  return line += '\n';
}

void read_answer(std::string_view line, const Bindings& bindings, Decision& decision) {
  const std::optional<JsonValue> events = events_of(line);
  if (!events) {
    reject("printed " + in_quotes(line) + R"(, which is not an answer like {"events": []})");
  }
  try {
    for (const JsonValue& event : events->items()) {
      if (event.is_object()) {
        decision.typed_commands.push_back(command_of(event));
      } else {
        read_answer_event(event.text(), bindings, decision);
      }
    }
  } catch (const InputError& error) {
    reject("answered " + in_quotes(line) + ": " + error.what());
  }
}

}  // namespace reprise
