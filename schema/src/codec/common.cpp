#include "codec/common.hpp"

#include "reprise/error.hpp"
#include "state/packed_rows.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

constexpr std::size_t max_declared_names = 65536;
constexpr std::size_t max_bindings = 4096;

static_assert(static_cast<int>(fb::Kind::MAX) == static_cast<int>(Kind::optional));
static_assert(static_cast<int>(fb::Scope::MAX) == static_cast<int>(Scope::pair));
static_assert(static_cast<int>(fb::Verb::MAX) == static_cast<int>(InputEvent::Verb::repeat_set));

flatbuffers::Offset<fb::Field> encode_field(flatbuffers::FlatBufferBuilder& builder,
                                            const Field& field) {
  const auto name = encode_text(builder, field.name);
  const auto former_name = encode_text(builder, field.former_name);
  const auto children = encode_list(
      builder, field.children, [&](const Field& child) { return encode_field(builder, child); });
  const auto enumerators = encode_list(builder, field.enumerators, [&](const Enumerator& entry) {
    return fb::CreateEnumerator(builder, encode_text(builder, entry.name), entry.value);
  });
  return fb::CreateField(builder, name, former_name, static_cast<fb::Kind>(field.kind),
                         static_cast<fb::Audience>(field.audience), field.count, children,
                         enumerators);
}

Enumerator decode_enumerator(const fb::Enumerator& entry) {
  return {decode_identifier(entry.name(), "an enumerator"), entry.value()};
}

Field decode_field(const fb::Field& field) {
  return {decode_identifier(field.name(), "a field's name"),
          decode_identifier(field.former_name(), "a field's former name"),
          checked_enum(field.kind(), Kind::optional, "kind of field"),
          checked_enum(field.audience(), Audience::everyone, "audience"),
          field.count(),
          checked_list(field.children(), max_row_bytes, "fields", decode_field),
          checked_list(field.enumerators(), max_declared_names, "enumerators", decode_enumerator)};
}

TableDescription decode_table(const fb::TableDescription& table) {
  return {decode_field(required(table.row(), "a table's row")),
          checked_enum(table.scope(), Scope::pair, "scope"), table.hashed()};
}

Standing decode_standing(const fb::Standing& standing) {
  if (standing.seat() != no_seat && standing.seat() >= max_seats) {
    malformed("a standing's seat is out of range");
  }
  return {standing.index(),
          standing.seat() == no_seat ? std::nullopt : std::optional(standing.seat()),
          std::string(checked_text(standing.name(), max_identifier_bytes, "a player's name")),
          standing.score(),
          standing.won(),
          standing.forfeited()};
}

Bindings rebuild_bindings(const fb::Bindings& encoded) {
  Bindings bindings;
  bindings.keep_raw_move(encoded.raw_move());
  const auto actions = checked_size(encoded.actions(), Bindings::max_actions, "actions");
  for (flatbuffers::uoffset_t i = 0; i < actions; ++i) {
    const fb::Action& action = *encoded.actions()->Get(i);
    const std::string name = decode_identifier(action.name(), "an action's name");
    action.analog() ? bindings.analog(Action(name)) : bindings.digital(Action(name));
  }
  if (bindings.actions().size() != actions) {
    malformed("an action is declared twice");
  }
  const auto count = checked_size(encoded.bindings(), max_bindings, "bindings");
  for (flatbuffers::uoffset_t i = 0; i < count; ++i) {
    const fb::Binding& binding = *encoded.bindings()->Get(i);
    if (binding.action() >= actions) {
      malformed("a binding's action is out of range");
    }
    if (binding.control() < control_names().size()) {
      bindings.bind(binding.action(), Control{binding.control()},
                    checked_enum(binding.travel(), Travel::negative, "travel"));
    }
  }
  const std::string layout = decode_identifier(encoded.touch_layout(), "the touch layout");
  if (!layout.empty()) {
    bindings.touch_layout(layout);
  }
  return bindings;
}

}  // namespace

std::string decode_identifier(const flatbuffers::String* text, std::string_view what) {
  std::string name(checked_text(text, max_identifier_bytes, what));
  if (printable(name) != name) {
    malformed(std::string(what) + " holds a control character");
  }
  return name;
}

flatbuffers::Offset<fb::Description> encode(flatbuffers::FlatBufferBuilder& builder,
                                            const Description& description) {
  const auto tables = encode_list(builder, description.tables, [&](const TableDescription& table) {
    return fb::CreateTableDescription(builder, encode_field(builder, table.row),
                                      static_cast<fb::Scope>(table.scope), table.hashed);
  });
  const auto encode_record = [&](const Field& record) { return encode_field(builder, record); };
  const auto events = encode_list(builder, description.events, encode_record);
  const auto names = builder.CreateVectorOfStrings(description.names);
  const auto commands = encode_list(builder, description.commands, encode_record);
  return fb::CreateDescription(builder, tables, events, names, commands);
}

Description decode(const fb::Description& description) {
  Description decoded{
      checked_list(description.tables(), max_tables, "tables", decode_table),
      checked_list(description.events(), max_declared_names, "events", decode_field),
      checked_list(description.names(), max_declared_names, "names",
                   [](const auto& name) { return decode_identifier(&name, "a declared name"); }),
      checked_list(description.commands(), max_tables, "commands", decode_field)};
  try {
    validate(decoded);
  } catch (const InputError& error) {
    malformed(error.what());
  }
  return decoded;
}

flatbuffers::Offset<fb::Bindings> encode(flatbuffers::FlatBufferBuilder& builder,
                                         const Bindings& bindings) {
  const auto actions = encode_list(builder, bindings.actions(), [&](const ActionInfo& action) {
    return fb::CreateAction(builder, encode_text(builder, action.name),
                            action.resolution == Resolution::analog);
  });
  std::vector<fb::Binding> list;
  for (const Binding& binding : bindings.bindings()) {
    list.emplace_back(static_cast<std::uint8_t>(binding.control),
                      static_cast<fb::Travel>(binding.travel), binding.action);
  }
  const auto links = list.empty() ? 0 : builder.CreateVectorOfStructs(list);
  const auto layout = encode_text(builder, bindings.touch_layout());
  const auto controls = encode_list(
      builder, control_names(), [&](std::string_view name) { return encode_text(builder, name); });
  return fb::CreateBindings(builder, actions, links, layout, controls, bindings.keeps_raw_move());
}

Bindings decode(const fb::Bindings& bindings) {
  try {
    return rebuild_bindings(bindings);
  } catch (const ContractError& error) {
    malformed(error.what());
  } catch (const InputError& error) {
    malformed(error.what());
  }
}

InputEvent decode(const fb::InputEvent& event) {
  const InputEvent decoded{checked_enum(event.verb(), InputEvent::Verb::repeat_set, "input verb"),
                           event.target(), event.x(), event.y()};
  if (!is_valid(decoded)) {
    malformed("an input event is out of range");
  }
  return decoded;
}

flatbuffers::Offset<fb::MatchResult> encode(flatbuffers::FlatBufferBuilder& builder,
                                            const MatchResult& result) {
  const auto standings = encode_list(builder, result.standings, [&](const Standing& standing) {
    // A game may have cut a name of its own in the middle of a character.
    const std::string name = is_utf8(standing.name) ? standing.name : printable(standing.name);
    return fb::CreateStanding(builder, standing.index, standing.seat.value_or(no_seat),
                              encode_text(builder, name), standing.score, standing.won,
                              standing.forfeited);
  });
  return fb::CreateMatchResult(builder, result.finished, standings);
}

MatchResult decode(const fb::MatchResult& result) {
  constexpr std::size_t max_standings = 2 * std::size_t{max_bots};
  return {result.finished(),
          checked_list(result.standings(), max_standings, "standings", decode_standing)};
}

}  // namespace reprise
