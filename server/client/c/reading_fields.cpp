// The functions that read the state and events by name.

#include "handles.hpp"
#include "replica/replica_tables.hpp"
#include "reprise/map.hpp"
#include "state/kinds.hpp"

using namespace reprise;
using namespace reprise::c_api;

namespace {

std::int64_t integer_of(const FieldIndex::Entry& field, const std::byte* row) {
  if (field.leaf->kind == Kind::text) {
    refuse(REPRISE_ERROR_ARGUMENT,
           in_quotes(*field.component + '.' + field.leaf->path) + " is text, and not a number");
  }
  return read_leaf(*field.leaf, row);
}

double number_of(const FieldIndex::Entry& field, const std::byte* row) {
  const std::int64_t raw = integer_of(field, row);
  switch (field.leaf->kind) {
    case Kind::fixed:
      return Fixed::from_raw(raw).to_double();
    case Kind::angle:
      return Angle::from_steps(raw).degrees().to_double();
    default:
      return detail::is_signed(field.leaf->kind)
                 ? static_cast<double>(raw)
                 : static_cast<double>(static_cast<std::uint64_t>(raw));
  }
}

template <class Value>
reprise_code give_value(FieldIndex& fields, const FieldIndex::Entry& field, const std::byte* row,
                        Value* value) {
  Value& out = not_null(value, "the place for the value");
  if (row == nullptr || !is_in_use(*field.leaf, row)) {
    return REPRISE_ABSENT;
  }
  if constexpr (std::is_same_v<Value, double>) {
    out = number_of(field, row);
  } else if constexpr (std::is_same_v<Value, std::int64_t>) {
    out = integer_of(field, row);
  } else {
    out = fields.text_of(field, row);
  }
  return REPRISE_OK;
}

template <class Value>
reprise_code read_state(reprise_client* client, std::uint32_t entity, const char* name,
                        Value* value) {
  return reading(client, [&](Source& source) {
    const FieldIndex::Entry& field = source.fields().state_field(required_text(name, "the field"));
    const std::byte* row = ReplicaTables(source.replica()).row(*field.table, {entity});
    return give_value(source.fields(), field, row, value);
  });
}

const Client::Event& event_at(LiveClient& live, std::uint32_t index) {
  const std::span<const Client::Event> events = live.core().events();
  return item_at(events, index, "event");
}

template <class Value>
reprise_code read_event(reprise_client* client, std::uint32_t index, const char* path,
                        Value* value) {
  return reading<LiveClient>(client, [&](LiveClient& live) {
    const Client::Event& event = event_at(live, index);
    const FieldIndex::Entry& field =
        live.fields().event_field(event.name(), required_text(path, "the path"));
    return give_value(live.fields(), field, event.packed().data(), value);
  });
}

}  // namespace

reprise_code reprise_use_confirmed(reprise_client* client, std::uint32_t confirmed) {
  return reading<LiveClient>(client, [&](LiveClient& live) { live.use_confirmed(confirmed != 0); });
}

reprise_code reprise_get_number(reprise_client* client, std::uint32_t entity, const char* field,
                                double* value) {
  return read_state(client, entity, field, value);
}

reprise_code reprise_get_integer(reprise_client* client, std::uint32_t entity, const char* field,
                                 std::int64_t* value) {
  return read_state(client, entity, field, value);
}

reprise_code reprise_get_text(reprise_client* client, std::uint32_t entity, const char* field,
                              const char** value) {
  return read_state(client, entity, field, value);
}

reprise_code reprise_get_entities(reprise_client* client, const char* component,
                                  const std::uint32_t** ids, std::uint32_t* count) {
  return reading(client, [&](Source& source) {
    const std::size_t table = source.fields().table(required_text(component, "the component"));
    const std::span<const std::uint32_t> keys = ReplicaTables(source.replica()).table(table).keys;
    not_null(ids, "the place for the ids") = keys.data();
    not_null(count, "the place for the count") = count_of(keys);
  });
}

reprise_code reprise_get_name(reprise_client* client, std::uint32_t name, const char** text) {
  return reading(client, [&](Source& source) {
    const char*& out = not_null(text, "the place for the text");
    const std::string* declared = source.fields().declared(Name::from_hash(name));
    const Map* map = source.drawn().map();
    // Either is all of a std::string, and so ends in a zero.
    const std::string_view found = declared != nullptr ? *declared
                                   : map != nullptr    ? map->name_of(Name::from_hash(name))
                                                       : std::string_view();
    if (!found.empty()) {
      out = found.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
    }
    return found.empty() ? REPRISE_ABSENT : REPRISE_OK;
  });
}

reprise_code reprise_get_field(reprise_client* client, std::uint32_t index, reprise_field* field) {
  return reading(client, [&](Source& source) {
    const FieldIndex& fields = source.fields();
    Filled(field).fill(fields.describe(item_at(fields.entries(), index, "field")));
  });
}

reprise_code reprise_get_event(reprise_client* client, std::uint32_t index, reprise_event* event) {
  return reading<LiveClient>(client, [&](LiveClient& live) {
    const Client::Event& found = event_at(live, index);
    Filled(event).fill({.tick = found.tick(),
                        .name = found.type().name.c_str(),
                        .index = found.index(),
                        .stage = static_cast<std::int32_t>(found.stage()),
                        .prediction = found.prediction()});
  });
}

reprise_code reprise_get_event_number(reprise_client* client, std::uint32_t index, const char* path,
                                      double* value) {
  return read_event(client, index, path, value);
}

reprise_code reprise_get_event_integer(reprise_client* client, std::uint32_t index,
                                       const char* path, std::int64_t* value) {
  return read_event(client, index, path, value);
}

reprise_code reprise_get_event_text(reprise_client* client, std::uint32_t index, const char* path,
                                    const char** value) {
  return read_event(client, index, path, value);
}
