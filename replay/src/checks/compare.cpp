#include "checks/compare.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <map>
#include <utility>

#include "described/table_rows.hpp"
#include "state/packed_rows.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

bool same_declaration(const Field& a, const Field& b) {
  return a.name == b.name || (!b.former_name.empty() && a.name == b.former_name) ||
         (!a.former_name.empty() && a.former_name == b.name);
}

/// The one of `items` with this field's name, or else with a former name in common.
template <class Item, class FieldOf>
const Item* counterpart(const Field& field, const std::vector<Item>& items, FieldOf field_of) {
  const Item* renamed = nullptr;
  for (const Item& item : items) {
    if (field_of(item).name == field.name) {
      return &item;
    }
    renamed = same_declaration(field, field_of(item)) ? &item : renamed;
  }
  return renamed;
}

/// Gives the fields of `field` the names that they have in `model`, so that their paths agree.
void rename_after(Field& field, const Field& model) {
  for (Field& child : field.children) {
    if (const Field* other = counterpart(child, model.children, std::identity{})) {
      child.name = other->name;
      rename_after(child, *other);
    }
  }
}

/// Says whose a row is, for people.
class Owners {
 public:
  explicit Owners(const StateView& state)
      : entities_(state, "Entity"),
        timers_(tables_in(state, Scope::timer)),
        players_(players_of(state)) {}

  bool has(Scope scope, std::uint32_t key) const {
    return scope == Scope::timer ? !event_of(key).empty() : entities_.find(key).has_value();
  }

  std::string of(Scope scope, std::uint32_t key) const {
    switch (scope) {
      case Scope::entity:
        return entity(key);
      case Scope::seat:
        return "seat " + std::to_string(key);
      case Scope::timer:
        return labelled("timer", key, event_of(key));
      case Scope::pair:
        return "row " + std::to_string(key);
      case Scope::match:
        break;
    }
    return "the match";
  }

 private:
  std::string entity(std::uint32_t key) const {
    std::string kind = entities_.text(key, "type");
    for (const PlayerSummary& player : players_) {
      if (player.pawn.value == key || player.controller.value == key) {
        kind += " of " + player.name;
      }
    }
    return labelled("entity", key, kind);
  }

  /// A timer's event lies in a table that is named for it.
  std::string event_of(std::uint32_t timer) const {
    constexpr std::string_view prefix = "timer:";
    for (const TableRows& table : timers_) {
      if (const std::string& name = table.description()->row.name;
          name.starts_with(prefix) && table.find(timer)) {
        return name.substr(prefix.size());
      }
    }
    return {};
  }

  static std::string labelled(const std::string& noun, std::uint32_t key, const std::string& kind) {
    return noun + ' ' + std::to_string(key) + (kind.empty() ? "" : " (" + printable(kind) + ')');
  }

  TableRows entities_;
  std::vector<TableRows> timers_;
  std::vector<PlayerSummary> players_;
};

/// Compares one table of two states, and lists its first `limit` differences by key.
class TableComparison {
 public:
  TableComparison(const StateView& expected, const StateView& actual, std::size_t expected_index,
                  std::size_t actual_index)
      : before_(expected, expected_index),
        after_(actual, actual_index),
        expected_(expected.description),
        actual_(actual.description),
        renamed_(before_.description()->row) {
    rename_after(renamed_, after_.description()->row);
    std::map<std::string, Leaf> by_path;
    for (Leaf& leaf : leaves(renamed_)) {
      by_path[leaf.path] = leaf;
    }
    for (Leaf& leaf : leaves(after_.description()->row)) {
      if (const auto found = by_path.find(leaf.path); found != by_path.end()) {
        leaves_.emplace_back(found->second, std::move(leaf));
      }
    }
  }

  void run(StateDifference& out, std::size_t limit) {
    out_ = &out;
    room_ = limit;
    const std::vector<std::uint32_t> keys = keys_of(std::array{before_, after_});
    // One missing row shifts all that follow, so order is news only if the keys are the same.
    const bool same_keys =
        keys.size() == before_.keys().size() && keys.size() == after_.keys().size();
    for (const std::uint32_t key : keys) {
      const std::optional<std::size_t> was = before_.find(key);
      const std::optional<std::size_t> is = after_.find(key);
      if (!was || !is) {
        add(key, FieldDifference::presence, was ? "true" : "false", is ? "true" : "false");
        continue;
      }
      if (same_keys && was != is) {
        add(key, FieldDifference::order, std::to_string(*was), std::to_string(*is));
      }
      compare_rows(key, before_.row(*was), after_.row(*is));
    }
  }

 private:
  static std::string shown(const Description& description, const Leaf& leaf, const std::byte* row) {
    std::string text;
    JsonWriter json(text);
    write_leaf_value(json, description, leaf, row);
    return text;
  }

  void compare_rows(std::uint32_t key, const std::byte* was, const std::byte* is) {
    for (const auto& [old_leaf, new_leaf] : leaves_) {
      const bool comparable = old_leaf.kind == new_leaf.kind && old_leaf.size == new_leaf.size;
      if (comparable &&
          std::memcmp(was + old_leaf.offset, is + new_leaf.offset, new_leaf.size) == 0) {
        continue;
      }
      std::string expected = shown(*expected_, old_leaf, was);
      std::string actual = shown(*actual_, new_leaf, is);
      if (comparable || expected != actual) {
        add(key, new_leaf.path, std::move(expected), std::move(actual));
      }
    }
  }

  void add(std::uint32_t key, std::string_view field, std::string expected, std::string actual) {
    ++out_->total;
    if (room_ > 0) {
      --room_;
      const TableDescription& table = *after_.description();
      out_->fields.push_back({table.scope, key, "", table.row.name, std::string(field),
                              std::move(expected), std::move(actual)});
    }
  }

  TableRows before_;
  TableRows after_;
  const Description* expected_;
  const Description* actual_;
  Field renamed_;
  std::vector<std::pair<Leaf, Leaf>> leaves_;
  StateDifference* out_ = nullptr;
  std::size_t room_ = 0;
};

}  // namespace

StateDifference compare_states(const StateView& expected, const StateView& actual,
                               std::size_t limit) {
  StateDifference difference;
  const std::vector<TableDescription>& tables = actual.description->tables;
  for (std::size_t index = 0; index < expected.tables.size(); ++index) {
    const TableDescription& table = expected.description->tables[index];
    const TableDescription* other =
        counterpart(table.row, tables, std::mem_fn(&TableDescription::row));
    if (other != nullptr && table.hashed && other->hashed) {
      TableComparison(expected, actual, index, static_cast<std::size_t>(other - tables.data()))
          .run(difference, limit);
    }
  }
  std::multimap<std::pair<Scope, std::uint32_t>, FieldDifference> by_owner;
  for (FieldDifference& field : std::exchange(difference.fields, {})) {
    const std::pair owner(field.scope, field.key);
    by_owner.emplace(owner, std::move(field));
  }
  for (auto next = by_owner.begin(); next != by_owner.end() && limit > 0; ++next, --limit) {
    difference.fields.push_back(std::move(next->second));
  }
  if (!difference.fields.empty()) {
    const Owners before(expected);
    const Owners after(actual);
    for (FieldDifference& field : difference.fields) {
      field.owner =
          (before.has(field.scope, field.key) ? before : after).of(field.scope, field.key);
    }
  }
  return difference;
}

void write_fields(JsonWriter& json, const std::vector<FieldDifference>& fields) {
  json.begin_array();
  for (const FieldDifference& field : fields) {
    json.begin_object()
        .field("entity", field.scope == Scope::entity ? std::optional(field.key) : std::nullopt)
        .field("owner", field.owner)
        .field("component", field.component)
        .field("field", field.field);
    json.key("expected").raw(field.expected).key("actual").raw(field.actual).end_object();
  }
  json.end_array();
}

}  // namespace reprise
