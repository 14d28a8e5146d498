#include "json/json_value.hpp"

#include <boost/json/src.hpp>

#include "reprise/error.hpp"

namespace reprise {

JsonValue JsonValue::parse(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = max_depth;
  boost::system::error_code error;
  boost::json::value parsed = boost::json::parse(text, error, {}, options);
  if (error) {
    reject("not JSON (" + error.message() + "): " + in_quotes(text));
  }
  return JsonValue(std::make_shared<const boost::json::value>(std::move(parsed)));
}

bool JsonValue::is_null() const { return value_->is_null(); }
bool JsonValue::is_text() const { return value_->is_string(); }
bool JsonValue::is_decimal() const { return value_->is_double(); }
bool JsonValue::is_array() const { return value_->is_array(); }
bool JsonValue::is_object() const { return value_->is_object(); }

bool JsonValue::boolean() const {
  expect(value_->is_bool(), "true or false");
  return value_->get_bool();
}

std::int64_t JsonValue::integer() const {
  expect(value_->is_int64(), "a whole number");
  return value_->get_int64();
}

double JsonValue::number() const {
  expect(value_->is_number(), "a number");
  return value_->to_number<double>();
}

std::string JsonValue::text() const {
  expect(is_text(), "a string");
  return {value_->get_string().data(), value_->get_string().size()};
}

bool JsonValue::has(std::string_view key) const {
  return is_object() && value_->get_object().contains(key);
}

JsonValue JsonValue::operator[](std::string_view key) const {
  if (!has(key)) {
    expect(false, "an object with \"" + std::string(key) + "\"");
  }
  return part(value_->at(key));
}

std::vector<std::string> JsonValue::keys() const {
  expect(is_object(), "an object");
  std::vector<std::string> names;
  for (const auto& member : value_->get_object()) {
    names.emplace_back(member.key());
  }
  return names;
}

std::size_t JsonValue::size() const {
  expect(is_array() || is_object(), "an array");
  return is_array() ? value_->get_array().size() : value_->get_object().size();
}

JsonValue JsonValue::operator[](std::size_t index) const {
  if (!is_array() || index >= size()) {
    expect(false, "an array of more than " + std::to_string(index));
  }
  return part(value_->at(index));
}

std::vector<JsonValue> JsonValue::items() const {
  expect(is_array(), "an array");
  std::vector<JsonValue> parts;
  for (const boost::json::value& item : value_->get_array()) {
    parts.push_back(part(item));
  }
  return parts;
}

std::string JsonValue::dump() const { return boost::json::serialize(*value_); }

bool JsonValue::operator==(const JsonValue& other) const { return *value_ == *other.value_; }

JsonValue JsonValue::part(const boost::json::value& value) const {
  return JsonValue(std::shared_ptr<const boost::json::value>(value_, &value));
}

void JsonValue::expect(bool holds, std::string_view what) const {
  if (!holds) {
    reject("expected " + std::string(what) + ", but got " + in_quotes(dump()));
  }
}

}  // namespace reprise
