#pragma once

// A User in JSON, as tokens and rosters give one and as `info` and results show one.

#include "json/json_value.hpp"
#include "json/json_writer.hpp"
#include "reprise/users.hpp"

namespace reprise {

// These reject what a User cannot hold, and then leave it as it was.

void set_user_id(User& user, std::string_view id);
/// Text, or a whole number.
void read_user_id(User& user, const JsonValue& id);
void read_team(User& user, const JsonValue& team);
void add_to_loadout(User& user, std::string_view name, std::string_view value);
/// An object of text, numbers and booleans.
void read_loadout(User& user, const JsonValue& loadout);

/// As an object of text.
void write_loadout(JsonWriter& json, const User& user);
/// The members "user", "team" and "loadout", into an open object.
void write_user_members(JsonWriter& json, const User& user);

/// Text as it is, and any other value as it would be typed.
std::string as_typed_text(const JsonValue& value);

}  // namespace reprise
