#include <algorithm>
#include <cmath>

#include "json/state_json.hpp"

namespace reprise {
namespace {

std::int64_t raw_from(const JsonValue& json, const Field& field) {
  if (field.kind == Kind::boolean) {
    return json.boolean() ? 1 : 0;
  }
  if (field.kind == Kind::fixed || field.kind == Kind::angle) {
    const std::int64_t raw = std::llround(json.number() * Fixed::raw_one);
    return field.kind == Kind::fixed ? raw : Angle::from_degrees(Fixed::from_raw(raw)).steps();
  }
  if (!json.is_text()) {
    return static_cast<std::int64_t>(field.kind == Kind::uint64 ? std::stoull(json.dump())
                                                                : json.integer());
  }
  const std::string text = json.text();
  if (field.kind == Kind::random || text.starts_with('#')) {
    return static_cast<std::int64_t>(std::stoull(text.substr(text.starts_with('#')), nullptr, 16));
  }
  const auto named = std::ranges::find(field.enumerators, text, &Enumerator::name);
  return named == field.enumerators.end() ? Name(text).hash : named->value;
}

void read_items(const JsonValue& json, const Field& item, std::size_t most, std::byte* packed) {
  for (std::size_t index = 0; index < std::min(json.size(), most); ++index) {
    read_packed(json[index], item, packed + (index * packed_size(item)));
  }
}

}  // namespace

void read_packed(const JsonValue& json, const Field& field, std::byte* packed) {
  if (json.is_null()) {
    return;
  }
  switch (field.kind) {
    case Kind::record:
      for (const Field& child : field.children) {
        if (json.has(child.name)) {
          read_packed(json[child.name], child, packed);
        }
        packed += packed_size(child);
      }
      break;
    case Kind::vector:
      read_items(json, field.children.front(), field.children.size(), packed);
      break;
    case Kind::array:
      read_items(json, field.children.front(), field.count, packed);
      break;
    case Kind::list:
      write_leaf({.kind = Kind::uint16, .size = 2}, packed,
                 std::min<std::int64_t>(std::ssize(json), field.count));
      read_items(json, field.children.front(), field.count, packed + 2);
      break;
    case Kind::optional:
      *packed = std::byte{1};
      read_packed(json, field.children.front(), packed + 1);
      break;
    case Kind::text:
      json.text().copy(reinterpret_cast<char*>(packed), field.count);
      break;
    default:
      write_leaf({.kind = field.kind, .size = static_cast<std::uint32_t>(packed_size(field))},
                 packed, raw_from(json, field));
  }
}

}  // namespace reprise
