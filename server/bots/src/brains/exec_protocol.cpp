#include "brains/exec_protocol.hpp"

#include <optional>

#include "json/bindings_json.hpp"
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
  if (same_word(text, "leave")) {
    decision.leave = true;
  } else if (same_word(std::string_view(text).substr(0, command.size()), command)) {
    decision.commands.push_back(text.substr(command.size()));
  } else {
    decision.events.push_back(parse_event(text, bindings));
  }
}

}  // namespace

std::string welcome_line(const BrainContext& context) {
  std::string line;
  JsonWriter json(line);
  json.begin_object().field("type", "welcome").field("game", context.game);
  json.field("seat", context.seat).field("tick_rate", context.tick_rate);
  json.field("seed", context.seed).key("actions");
  write_actions(json, context.bindings);
  json.end_object();
  return line += '\n';
}

std::string observe_line(const Replica& state, SeatId seat) {
  StateView view(state.description(), state.image());
  view.viewer = seat;

  std::string line;
  JsonWriter json(line);
  json.begin_object().field("type", "observe").field("tick", state.tick()).field("seat", seat);
  json.field("phase", phase_of(view));
  write_players(json.key("players"), view);
  write_entities(json.key("entities"), view);
  write_match_tables(json.key("match"), view);
  json.end_object();
  line += '\n';
  return line;
}

std::string result_line(const MatchResult& result, SeatId seat) {
  std::string line;
  JsonWriter json(line);
  json.begin_object().field("type", "result").field("seat", seat);
  write_result(json.key("result"), result);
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
      read_answer_event(event.text(), bindings, decision);
    }
  } catch (const InputError& error) {
    reject("answered " + in_quotes(line) + ": " + error.what());
  }
}

}  // namespace reprise
