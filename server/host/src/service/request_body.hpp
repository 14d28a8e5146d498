#pragma once

// What the bodies of the admin API's requests have in common.

#include <algorithm>
#include <vector>

#include "json/json_value.hpp"
#include "reprise/error.hpp"
#include "text/words.hpp"

namespace reprise {

inline void check_keys(const JsonValue& object, const std::vector<std::string_view>& keys) {
  for (const std::string& key : object.keys()) {
    if (std::ranges::find(keys, key) == keys.end()) {
      reject(unknown_word("key", key, keys));
    }
  }
}

/// A JSON object, which may be absent, and may have no other keys than these.
inline JsonValue parse_body(const std::string& text, const std::vector<std::string_view>& keys) {
  JsonValue body = JsonValue::parse(text.empty() ? "{}" : text);
  check_keys(body, keys);
  return body;
}

template <class Whole>
Whole whole_of(const JsonValue& body, std::string_view key, std::int64_t least, std::int64_t most) {
  const std::int64_t value = body[key].integer();
  if (value < least || value > most) {
    reject(in_quotes(key) + " must be from " + std::to_string(least) + " to " +
           std::to_string(most));
  }
  return static_cast<Whole>(value);
}

/// Has `read` take a member, if it is there, and names it in any error.
template <class Read>
void read_member(const JsonValue& object, std::string_view key, Read read) {
  try {
    if (object.has(key)) {
      read(object[key]);
    }
  } catch (const InputError& error) {
    reject(in_quotes(key) + ": " + error.what());
  }
}

}  // namespace reprise
