#include "json/state_json.hpp"

#include <algorithm>

#include "described/table_rows.hpp"
#include "state/packed_rows.hpp"

namespace reprise {
namespace {

/// The controllers at the viewer's seat, and their pawns.
std::vector<std::int64_t> owned_entities(const StateView& state) {
  std::vector<std::int64_t> owned;
  if (state.viewer.value_or(no_seat) != no_seat) {
    const TableRows controllers(state, "Controller");
    for (const std::uint32_t key : controllers.keys()) {
      if (controllers.number(key, "seat") == std::int64_t{*state.viewer}) {
        owned.push_back(key);
        owned.push_back(controllers.number(key, "pawn").value_or(key));
      }
    }
  }
  return owned;
}

void write_row(JsonWriter& json, const StateView& state, const Field& record, const std::byte* row,
               bool owned) {
  const auto shown = [&](const Field& field) { return is_shown(state, field.audience, owned); };
  if (state.viewer && std::none_of(record.children.begin(), record.children.end(), shown)) {
    return;
  }
  json.key(record.name).begin_object();
  for (const Field& field : record.children) {
    if (shown(field)) {
      write_packed(json.key(field.name), *state.description, field, row);
    }
    row += packed_size(field);
  }
  json.end_object();
}

void write_components(JsonWriter& json, const StateView& state,
                      const std::vector<TableRows>& tables, std::uint32_t key, bool owned) {
  json.begin_object();
  for (const TableRows& table : tables) {
    if (const std::optional<std::size_t> index = table.find(key)) {
      write_row(json, state, table.description()->row, table.row(*index), owned);
    }
  }
  json.end_object();
}

}  // namespace

void write_player_members(JsonWriter& json, const PlayerSummary& player) {
  json.field("seat", player.seat)
      .field("name", player.name)
      .field("bot", !player.seat)
      .field("score", player.score)
      .field("pawn", player.pawn ? std::optional(player.pawn.value) : std::nullopt)
      .field("position", player.position)
      .field("yaw", player.yaw)
      .field("pitch", player.pitch)
      .field("index", player.index)
      .field("controller", player.controller.value);
}

void write_players(JsonWriter& json, const StateView& state) {
  json.begin_array();
  for (const PlayerSummary& player : players_of(state)) {
    write_player_members(json.begin_object(), player);
    json.end_object();
  }
  json.end_array();
}

void write_entities(JsonWriter& json, const StateView& state) {
  const TableRows entities(state, "Entity");
  const std::vector<std::int64_t> owned = owned_entities(state);
  std::vector<TableRows> tables = tables_in(state, Scope::entity);
  std::erase_if(tables, [&](const TableRows& table) {
    return table.description() == entities.description();
  });
  std::vector<std::uint32_t> ids(entities.keys().begin(), entities.keys().end());
  std::sort(ids.begin(), ids.end());
  json.begin_array();
  for (const std::uint32_t id : ids) {
    json.begin_object().field("id", id).field("class", entities.text(id, "type"));
    write_components(json.key("components"), state, tables, id,
                     std::find(owned.begin(), owned.end(), id) != owned.end());
    json.end_object();
  }
  json.end_array();
}

void write_match_tables(JsonWriter& json, const StateView& state) {
  write_components(json, state, tables_in(state, Scope::match), 0, false);
}

void write_keyed_tables(JsonWriter& json, const StateView& state,
                        const std::vector<TableRows>& tables) {
  json.begin_array();
  for (const std::uint32_t key : keys_of(tables)) {
    write_components(json.begin_object().field("id", key).key("components"), state, tables, key,
                     false);
    json.end_object();
  }
  json.end_array();
}

void write_result(JsonWriter& json, const MatchResult& result) {
  json.begin_object().field("finished", result.finished).key("winners").begin_array();
  for (const Standing& standing : result.standings) {
    if (standing.won) {
      json.value(standing.name);
    }
  }
  json.end_array().key("standings").begin_array();
  for (const Standing& standing : result.standings) {
    json.begin_object()
        .field("index", standing.index)
        .field("seat", standing.seat)
        .field("name", standing.name)
        .field("bot", !standing.seat)
        .field("score", standing.score)
        .field("won", standing.won)
        .field("forfeited", standing.forfeited)
        .end_object();
  }
  json.end_array().end_object();
}

}  // namespace reprise
