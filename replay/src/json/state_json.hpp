#pragma once

// Described state and results as JSON.

#include "described/state_view.hpp"
#include "described/table_rows.hpp"
#include "json/json_value.hpp"
#include "json/json_writer.hpp"
#include "state/packed_rows.hpp"

namespace reprise {

/// A packed value: a record as an object, a vector, array or list as an array, metres and degrees
/// as numbers, names and enumerators as text, and an empty optional or handle as null.
void write_packed(JsonWriter& json, const Description& description, const Field& field,
                  const std::byte* packed);
/// The reverse, into zeroed bytes. It skips members that the field lacks, and rejects a value of
/// another kind.
void read_packed(const JsonValue& json, const Field& field, std::byte* packed);
/// One leaf of a packed row, in the same way.
void write_leaf_value(JsonWriter& json, const Description& description, const Leaf& leaf,
                      const std::byte* row);

/// The members "seat", "name", "bot", "score", "pawn", "position", "yaw", "pitch", "index" and
/// "controller", into an open object.
void write_player_members(JsonWriter& json, const PlayerSummary& player);
/// An array of objects with those members.
void write_players(JsonWriter& json, const StateView& state);
/// `[{"id": 7, "class": "Box", "components": {"Transform": {...}}}]`, in spawn order.
void write_entities(JsonWriter& json, const StateView& state);
/// The tables of one row, such as the mode's: `{"MatchState": {...}}`.
void write_match_tables(JsonWriter& json, const StateView& state);
/// Tables of one scope, by key: `[{"id": 0, "components": {...}}]`.
void write_keyed_tables(JsonWriter& json, const StateView& state,
                        const std::vector<TableRows>& tables);

/// `{"finished", "winners": [name], "standings": [{"index", "seat", "name", "bot", "score", "won",
/// "forfeited"}]}`.
void write_result(JsonWriter& json, const MatchResult& result);

}  // namespace reprise
