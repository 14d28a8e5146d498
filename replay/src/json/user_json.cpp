#include "json/user_json.hpp"

#include "text/utf8.hpp"

namespace reprise {
namespace {

template <std::size_t Capacity>
void store_line(Text<Capacity>& target, std::string_view text, const std::string& what) {
  if (text.size() > Capacity) {
    reject(what + " is longer than " + std::to_string(Capacity) + " bytes");
  }
  if (printable(text) != text) {
    reject(what + " must be UTF-8 with no control characters");
  }
  target = text;
}

}  // namespace

void set_user_id(User& user, std::string_view id) {
  if (id.empty()) {
    reject("a user's id cannot be empty");
  }
  store_line(user.id, id, "a user's id");
}

void read_user_id(User& user, const JsonValue& id) {
  const std::string text = id.is_text() ? id.text() : id.dump();
  if (!id.is_text() && text.find_first_not_of("-0123456789") != std::string::npos) {
    reject("a user's id must be text or a whole number");
  }
  set_user_id(user, text);
}

void read_team(User& user, const JsonValue& team) {
  constexpr std::int64_t most = 1'000'000;
  const bool is_whole = team.dump().find_first_not_of("0123456789") == std::string::npos;
  if (!is_whole || team.number() > most) {
    reject("a team must be a whole number from 0 to " + std::to_string(most));
  }
  user.team = static_cast<std::int32_t>(team.integer());
}

void add_to_loadout(User& user, std::string_view name, std::string_view value) {
  if (user.loadout.full()) {
    reject("a loadout has at most " + std::to_string(user.loadout.size()) + " items");
  }
  if (name.empty() || user.text(name)) {
    reject("each item of a loadout needs a name of its own");
  }
  User::Item item;
  store_line(item.name, name, "the name of the loadout's " + in_quotes(name));
  store_line(item.value, value, "the loadout's " + in_quotes(name));
  user.loadout.push_back(item);
}

void read_loadout(User& user, const JsonValue& loadout) {
  if (!loadout.is_object()) {
    reject("a loadout must be an object");
  }
  User equipped;
  for (const std::string& name : loadout.keys()) {
    const JsonValue value = loadout[name];
    if (value.is_object() || value.is_array() || value.is_null()) {
      reject("the loadout's " + in_quotes(name) + " must be text, a number or a boolean");
    }
    add_to_loadout(equipped, name, as_typed_text(value));
  }
  user.loadout = equipped.loadout;
}

void write_loadout(JsonWriter& json, const User& user) {
  json.begin_object();
  for (const User::Item& item : user.loadout) {
    json.field(item.name.view(), item.value.view());
  }
  json.end_object();
}

void write_user_members(JsonWriter& json, const User& user) {
  const std::string_view id = user.id.view();
  json.field("user", id.empty() ? std::nullopt : std::optional(id)).field("team", user.team);
  write_loadout(json.key("loadout"), user);
}

std::string as_typed_text(const JsonValue& value) {
  if (!value.is_decimal()) {
    return value.is_text() ? value.text() : value.dump();
  }
  std::string text;  // Boost.JSON writes 0.5 as 5E-1.
  JsonWriter(text).value(value.number());
  return text;
}

}  // namespace reprise
