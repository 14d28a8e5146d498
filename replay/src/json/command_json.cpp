#include "json/command_json.hpp"

#include <array>
#include <charconv>

#include "reprise/error.hpp"
#include "state/command_text.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

/// A command's numbers have no exponent.
std::string spell_decimal(double number) {
  std::array<char, 400> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                       std::chars_format::fixed)
                             .ptr};
}

std::string spell_json(const JsonValue& json) {
  std::string text;
  if (json.is_object()) {
    for (const std::string& key : json.keys()) {
      text += (text.empty() ? "" : " ") + spell_command_word(key) + '=' + spell_json(json[key]);
    }
    return '{' + text + '}';
  }
  if (json.is_array()) {
    for (const JsonValue& item : json.items()) {
      text += (text.empty() ? "" : ",") + spell_json(item);
    }
    return '[' + text + ']';
  }
  if (json.is_text()) {
    return spell_command_word(json.text());
  }
  return json.is_decimal() ? spell_decimal(json.number()) : json.dump();
}

}  // namespace

std::string command_of(const JsonValue& json) {
  for (const std::string& key : json.keys()) {
    if (key != "command" && key != "fields") {
      reject(R"(a typed command is {"command": NAME, "fields": {...}}, with no )" + in_quotes(key));
    }
  }
  const std::string name = spell_command_word(json["command"].text());
  return json.has("fields") ? name + ' ' + spell_json(json["fields"]) : name;
}

}  // namespace reprise
