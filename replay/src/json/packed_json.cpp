#include <algorithm>

#include "codec/bytes.hpp"
#include "described/table_rows.hpp"
#include "json/state_json.hpp"
#include "state/packed_rows.hpp"

namespace reprise {
namespace {

void write_integer(JsonWriter& json, const Field& field, std::int64_t raw) {
  for (const Enumerator& enumerator : field.enumerators) {
    if (enumerator.value == raw) {
      json.value(enumerator.name);
      return;
    }
  }
  field.kind == Kind::uint64 ? json.value(static_cast<std::uint64_t>(raw)) : json.value(raw);
}

void write_items(JsonWriter& json, const Description& description, const Field& item,
                 const std::byte* packed, std::size_t count) {
  const std::size_t size = packed_size(item);
  json.begin_array();
  for (std::size_t i = 0; i < count; ++i) {
    write_packed(json, description, item, packed + (i * size));
  }
  json.end_array();
}

void write_children(JsonWriter& json, const Description& description, const Field& field,
                    const std::byte* packed) {
  for (const Field& child : field.children) {
    write_packed(field.kind == Kind::record ? json.key(child.name) : json, description, child,
                 packed);
    packed += packed_size(child);
  }
}

}  // namespace

void write_leaf_value(JsonWriter& json, const Description& description, const Leaf& leaf,
                      const std::byte* row) {
  if (leaf.kind == Kind::text) {
    json.value(packed_text(*leaf.field, row + leaf.offset));
    return;
  }
  const std::int64_t raw = read_leaf(leaf, row);
  if (raw == 0 &&
      (leaf.kind == Kind::entity || leaf.kind == Kind::timer || leaf.kind == Kind::name)) {
    json.null();
    return;
  }
  switch (leaf.kind) {
    case Kind::boolean:
      json.value(raw != 0);
      break;
    case Kind::fixed:
      json.value(Fixed::from_raw(raw));
      break;
    case Kind::angle:
      json.value(Angle::from_steps(raw));
      break;
    case Kind::name:
    case Kind::random:
      json.value(format_leaf(description, leaf, row));
      break;
    default:
      write_integer(json, *leaf.field, raw);
  }
}

void write_packed(JsonWriter& json, const Description& description, const Field& field,
                  const std::byte* packed) {
  switch (field.kind) {
    case Kind::record:
      write_children(json.begin_object(), description, field, packed);
      json.end_object();
      break;
    case Kind::vector:
      write_children(json.begin_array(), description, field, packed);
      json.end_array();
      break;
    case Kind::array:
      write_items(json, description, field.children.front(), packed, field.count);
      break;
    case Kind::list: {
      const std::uint32_t size = ByteReader({packed, 2}).integer<std::uint16_t>();
      write_items(json, description, field.children.front(), packed + 2,
                  std::min(size, field.count));
      break;
    }
    case Kind::optional:
      if (*packed == std::byte{0}) {
        json.null();
      } else {
        write_packed(json, description, field.children.front(), packed + 1);
      }
      break;
    default:
      const auto size = static_cast<std::uint32_t>(packed_size(field));
      write_leaf_value(json, description, {{}, field.kind, field.audience, 0, size, &field},
                       packed);
  }
}

}  // namespace reprise
