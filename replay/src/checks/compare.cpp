#include "checks/compare.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <utility>

#include "checks/owners.hpp"
#include "codec/bytes.hpp"
#include "described/ignored_fields.hpp"
#include "state/field_match.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_differences = 50;

/// Gives the fields of `field` the names that they have in `model`, so that their paths agree.
void rename_after(Field& field, const Field& model) {
  const std::vector<Field> siblings = field.children;
  for (Field& child : field.children) {
    if (const Field* twin = detail::find_twin(child, siblings, model.children)) {
      child.name = twin->name;
      rename_after(child, *twin);
    }
  }
}

/// Each leaf of `expected`, by the path that it would have in `actual`.
std::map<std::string, Leaf> leaves_as_in(const Field& expected, const Field& actual) {
  Field renamed = expected;
  rename_after(renamed, actual);
  std::map<std::string, Leaf> by_path;
  const std::vector<Leaf> own = leaves(expected);
  for (std::size_t index = 0; const Leaf& leaf : leaves(renamed)) {
    by_path[leaf.path] = own[index++];
  }
  return by_path;
}

std::optional<Conversion> conversion_between(const Leaf& expected, const Leaf& actual,
                                             const ClassNames& classes) {
  if (expected.kind != actual.kind && std::max(expected.kind, actual.kind) > Kind::fixed) {
    return std::nullopt;
  }
  Conversion conversion(expected, actual, classes);
  return conversion.is_copy() ? std::nullopt : std::optional(std::move(conversion));
}

}  // namespace

/// Compares one table of two states, and lists its first differences by key.
class StateComparer::TableComparison {
 public:
  TableComparison(const Table& table, const StateView& expected, const StateView& actual,
                  StateDifference& out)
      : table_(&table),
        before_(expected, table.expected),
        after_(actual, table.actual),
        expected_(expected.description),
        actual_(actual.description),
        out_(&out) {}

  void run() {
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

  bool agree(const Part& part, const std::byte* was, const std::byte* is) const {
    const auto& [old_leaf, new_leaf, conversion] = part;
    if (conversion) {
      return conversion->read(is) == read_leaf(old_leaf, was);
    }
    if (old_leaf.kind == new_leaf.kind && old_leaf.size == new_leaf.size) {
      return std::memcmp(was + old_leaf.offset, is + new_leaf.offset, new_leaf.size) == 0;
    }
    // Two texts compare whatever their room. Other kinds have nothing in common.
    return old_leaf.kind != new_leaf.kind ||
           shown(*expected_, old_leaf, was) == shown(*actual_, new_leaf, is);
  }

  void compare_rows(std::uint32_t key, const std::byte* was, const std::byte* is) {
    for (const Part& part : table_->parts) {
      if (!agree(part, was, is)) {
        add(key, part.actual.path, shown(*expected_, part.expected, was),
            shown(*actual_, part.actual, is));
      }
    }
  }

  void add(std::uint32_t key, std::string_view field, std::string expected, std::string actual) {
    const TableDescription& table = *after_.description();
    std::string name = table.row.name;
    if (!field.starts_with('(')) {
      name.append(".").append(field.substr(0, field.find_first_of(".[")));
    }
    if (std::ranges::count(out_->names, name) == 0) {
      out_->names.push_back(std::move(name));
    }
    ++out_->total;
    if (listed_++ < most_differences) {
      out_->fields.push_back({table.scope, key, "", table.row.name, std::string(field),
                              std::move(expected), std::move(actual)});
    }
  }

  const Table* table_;
  TableRows before_;
  TableRows after_;
  const Description* expected_;
  const Description* actual_;
  StateDifference* out_;
  std::size_t listed_ = 0;
};

StateComparer::StateComparer(const Description& expected, const Description& actual,
                             const KnownChanges& changes) {
  const IgnoredFields then(expected, changes.ignored);
  const IgnoredFields now(actual, changes.ignored);
  const ClassNames classes(expected, actual, changes.renamed_classes);
  for (std::size_t index = 0; index < expected.tables.size(); ++index) {
    const TableDescription& old_table = expected.tables[index];
    const TableDescription* twin = detail::find_twin(old_table.row, expected.tables, actual.tables);
    if (twin == nullptr || !old_table.hashed || !twin->hashed) {
      continue;
    }
    Table table{index, static_cast<std::size_t>(twin - actual.tables.data()),
                old_table.row == twin->row};
    const std::map<std::string, Leaf> old_leaves = leaves_as_in(old_table.row, twin->row);
    for (const Leaf& leaf : leaves(twin->row)) {
      const auto old = old_leaves.find(leaf.path);
      if (old != old_leaves.end() && !then.has_byte(table.expected, old->second.offset) &&
          !now.has_byte(table.actual, leaf.offset)) {
        table.parts.push_back({old->second, leaf, conversion_between(old->second, leaf, classes)});
        table.same_bytes = table.same_bytes && !table.parts.back().conversion;
      }
    }
    if (!then.all_of(table.expected) && !now.all_of(table.actual)) {
      tables_.push_back(std::move(table));
    }
  }
}

StateDifference StateComparer::compare(const StateView& expected, const StateView& actual) const {
  StateDifference difference;
  for (const Table& table : tables_) {
    const TableView& was = expected.tables[table.expected];
    const TableView& is = actual.tables[table.actual];
    if (!table.same_bytes || !std::ranges::equal(was.keys, is.keys) ||
        text_of(was.rows) != text_of(is.rows)) {
      TableComparison(table, expected, actual, difference).run();
    }
  }
  if (difference.total == 0) {
    return difference;
  }
  std::multimap<std::pair<Scope, std::uint32_t>, FieldDifference> by_owner;
  for (FieldDifference& field : std::exchange(difference.fields, {})) {
    const std::pair owner(field.scope, field.key);
    by_owner.emplace(owner, std::move(field));
  }
  const Owners before(expected);
  const Owners after(actual);
  for (auto& [owner, field] : by_owner) {
    if (difference.fields.size() < most_differences) {
      field.owner =
          (before.has(field.scope, field.key) ? before : after).of(field.scope, field.key);
      difference.fields.push_back(std::move(field));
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
