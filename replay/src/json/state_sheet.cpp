#include "json/state_sheet.hpp"

#include <algorithm>
#include <map>

#include "json/state_json.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

/// A spreadsheet would run a cell that starts like a formula, even in quotes.
void append_text_cell(std::string_view raw, std::string& text) {
  const std::string cell = printable(raw);
  const std::size_t first = cell.find_first_not_of(' ');
  text += first != std::string::npos && first == cell.find_first_of("=+-@") ? "\"'" : "\"";
  for (const char letter : cell) {
    text.append(letter == '"' ? 2 : 1, letter);
  }
  text += '"';
}

void append_leaf_cell(const Description& description, const Leaf& leaf, const std::byte* row,
                      std::string& text) {
  if (row == nullptr || !is_in_use(leaf, row)) {
    return;
  }
  if (leaf.kind == Kind::text) {
    append_text_cell(packed_text(*leaf.field, row + leaf.offset), text);
    return;
  }
  std::string value;
  JsonWriter json(value);
  write_leaf_value(json, description, leaf, row);
  if (value.starts_with('"')) {
    append_text_cell(format_leaf(description, leaf, row), text);
  } else if (value != "null") {
    text += value;
  }
}

}  // namespace

StateSheet::StateSheet(const Description& description, std::span<const std::string> fields,
                       Form form)
    : description_(&description), form_(form) {
  for (const std::string& typed : fields) {
    FieldChoice choice(description, typed);
    const Scope scope = description.tables[choice.table].scope;
    if (scope != Scope::entity && scope != Scope::match) {
      reject(choice.name + " belongs neither to an entity nor to the match; `state` prints it");
    }
    if (std::ranges::count(choices_, choice.name, &FieldChoice::name) == 0) {
      choices_.push_back(std::move(choice));
    }
  }
}

std::string StateSheet::heading() const {
  if (form_ == Form::json_lines) {
    return {};
  }
  std::string text = "replay,tick,entity,class,player";
  for (const FieldChoice& choice : choices_) {
    for (const Leaf& leaf : choice.parts) {
      text += ',' + leaf.path;
    }
  }
  return text + '\n';
}

void StateSheet::add_lines(std::string_view replay, const Simulation& simulation,
                           std::string& lines) const {
  each_line(simulation, [&](const Line& line) {
    form_ == Form::csv ? write_csv(replay, line, lines) : write_json(replay, line, lines);
    lines += '\n';
  });
}

void StateSheet::each_line(const Simulation& simulation,
                           const std::function<void(const Line&)>& visit) const {
  const StateView state(simulation);
  std::vector<TableRows> tables;
  std::vector<TableRows> of_entities;
  for (const FieldChoice& choice : choices_) {
    if (tables.emplace_back(state, choice.table).description()->scope == Scope::entity) {
      of_entities.push_back(tables.back());
    }
  }
  Line line{simulation.ticks() - 1};
  const auto write = [&](std::uint32_t entity) {
    line.rows.clear();
    for (const TableRows& table : tables) {
      const auto index = table.find(table.description()->scope == Scope::entity ? entity : 0);
      line.rows.push_back(index ? table.row(*index) : nullptr);
    }
    visit(line);
  };
  if (of_entities.empty()) {
    write(0);
    return;
  }

  std::map<std::uint32_t, std::string> players;
  for (const PlayerSummary& player : players_of(state)) {
    players[player.controller.value] = players[player.pawn.value] = player.name;
  }
  const TableRows entities(state, "Entity");
  for (const std::uint32_t entity : keys_of(of_entities)) {
    const auto player = players.find(entity);
    line.entity = entity;
    line.type = entities.text(entity, "type");
    line.player =
        player == players.end() ? std::nullopt : std::optional<std::string_view>(player->second);
    write(entity);
  }
}

void StateSheet::write_json(std::string_view replay, const Line& line, std::string& text) const {
  JsonWriter json(text);
  json.begin_object().field("replay", replay).field("tick", line.tick);
  json.field("entity", line.entity).field("class", line.type).field("player", line.player);
  for (std::size_t at = 0; const FieldChoice& choice : choices_) {
    json.key(choice.name);
    if (const std::byte* row = line.rows[at++]) {
      write_packed(json, *description_, *choice.field, row + choice.offset);
    } else {
      json.null();
    }
  }
  json.end_object();
}

void StateSheet::write_csv(std::string_view replay, const Line& line, std::string& text) const {
  append_text_cell(replay, text);
  text += ',' + std::to_string(line.tick) + ',' + (line.entity ? std::to_string(*line.entity) : "");
  for (const auto& name : {std::optional<std::string_view>(line.type), line.player}) {
    text += ',';
    if (name) {
      append_text_cell(*name, text);
    }
  }
  for (std::size_t at = 0; at < choices_.size(); ++at) {
    for (const Leaf& leaf : choices_[at].parts) {
      text += ',';
      append_leaf_cell(*description_, leaf, line.rows[at], text);
    }
  }
}

}  // namespace reprise
