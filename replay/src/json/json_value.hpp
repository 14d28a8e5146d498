#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace boost::json {
class value;
}

namespace reprise {

/// A parsed JSON document, or a part of one, which keeps the whole alive. It is the one place that
/// compiles Boost.JSON. Asking for what is not there throws an InputError that shows what is.
class JsonValue {
 public:
  static constexpr std::size_t max_depth = 64;

  /// Rejects text that is not one JSON value.
  static JsonValue parse(std::string_view text);

  bool is_null() const;
  bool is_text() const;
  /// A number that was written with a point or an exponent.
  bool is_decimal() const;
  bool is_array() const;
  bool is_object() const;

  bool boolean() const;
  std::int64_t integer() const;
  double number() const;
  std::string text() const;

  /// Whether this is an object with that member.
  bool has(std::string_view key) const;
  JsonValue operator[](std::string_view key) const;
  std::vector<std::string> keys() const;

  /// Of an array or an object.
  std::size_t size() const;
  JsonValue operator[](std::size_t index) const;
  std::vector<JsonValue> items() const;

  /// As compact JSON.
  std::string dump() const;
  bool operator==(const JsonValue& other) const;

 private:
  explicit JsonValue(std::shared_ptr<const boost::json::value> value) : value_(std::move(value)) {}

  JsonValue part(const boost::json::value& value) const;
  void expect(bool holds, std::string_view what) const;

  std::shared_ptr<const boost::json::value> value_;
};

}  // namespace reprise
