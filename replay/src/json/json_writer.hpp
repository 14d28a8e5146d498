#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "reprise/math/vector.hpp"

namespace reprise {

/// Appends JSON to a string, on one line. Fixed-point values are plain decimals that read back
/// exactly, and text that is not UTF-8 is repaired.
///
///     JsonWriter(line).begin_object().field("tick", 7).key("at").value(position).end_object();
class JsonWriter {
 public:
  explicit JsonWriter(std::string& out) : out_(&out) {}

  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& null() { return raw("null"); }
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  template <std::integral T>
  JsonWriter& value(T number) {
    if constexpr (std::same_as<T, bool>) {
      return raw(number ? "true" : "false");
    } else {
      return raw(std::to_string(number));
    }
  }
  /// Rounded to `decimals` places. Null if it is not finite.
  JsonWriter& value(double number, int decimals = 6);
  JsonWriter& value(Fixed number) { return raw(to_string(number)); }
  /// In degrees.
  JsonWriter& value(Angle angle) { return raw(to_string(angle)); }
  JsonWriter& value(Vec3 vector);
  template <class T>
  JsonWriter& value(const std::optional<T>& maybe) {
    return maybe ? value(*maybe) : null();
  }
  /// As an array.
  JsonWriter& values(std::span<const std::string> texts);
  /// A value that is JSON already.
  JsonWriter& raw(std::string_view json);

  template <class T>
  JsonWriter& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);

  std::string* out_;
  bool follows_value_ = false;
};

/// A state hash as it is shown: sixteen hex digits.
std::string hash_text(std::uint64_t hash);

}  // namespace reprise
