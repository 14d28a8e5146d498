#include "field_index.hpp"

#include <algorithm>
#include <tuple>

#include "calls.hpp"
#include "text/words.hpp"

namespace reprise::c_api {
namespace {

using Entry = FieldIndex::Entry;

std::tuple<bool, std::string_view, std::string_view> key_of(const Entry* entry) {
  return {!entry->table, *entry->component, entry->leaf->path};
}

std::int32_t kind_of(const Leaf& leaf) {
  switch (leaf.kind) {
    case Kind::boolean:
      return REPRISE_KIND_BOOLEAN;
    case Kind::fixed:
      return REPRISE_KIND_NUMBER;
    case Kind::angle:
      return REPRISE_KIND_ANGLE;
    case Kind::entity:
      return REPRISE_KIND_ENTITY;
    case Kind::timer:
      return REPRISE_KIND_TIMER;
    case Kind::name:
      return REPRISE_KIND_NAME;
    case Kind::text:
      return REPRISE_KIND_TEXT;
    default:
      return leaf.field->enumerators.empty() ? REPRISE_KIND_INTEGER : REPRISE_KIND_ENUM;
  }
}

}  // namespace

FieldIndex::FieldIndex(std::shared_ptr<const StateLayout> layout, bool all)
    : layout_(std::move(layout)), all_(all) {
  const Description& description = layout_->description;
  for (std::size_t at = 0; at < description.tables.size(); ++at) {
    add(description.tables[at].row, layout_->tables[at], at);
  }
  for (std::size_t at = 0; at < description.events.size(); ++at) {
    add(description.events[at], layout_->events[at], std::nullopt);
  }
  for (const Entry& entry : entries_) {
    by_name_.push_back(&entry);
  }
  std::ranges::sort(by_name_, {}, key_of);
  for (const std::string& name : description.names) {
    names_.emplace_back(Name(name), &name);
  }
  std::ranges::sort(names_);
  text_.reserve(max_row_bytes);
}

void FieldIndex::add(const Field& record, const TableLayout& packed,
                     std::optional<std::size_t> table) {
  for (std::uint32_t index = 0; index < packed.leaves.size(); ++index) {
    if (all_ || std::ranges::binary_search(packed.sent, index)) {
      entries_.push_back({&record.name, table, &packed.leaves[index]});
    }
  }
}

reprise_field FieldIndex::describe(const Entry& entry) const {
  constexpr std::array scopes{"entity", "seat", "timer", "match", "pair"};
  constexpr std::array audiences{"nobody", "owner", "everyone"};
  const std::vector<TableDescription>& tables = layout_->description.tables;
  return {.kind = kind_of(*entry.leaf),
          .component = entry.component->c_str(),
          .path = entry.leaf->path.c_str(),
          .scope = entry.table ? scopes.at(static_cast<std::size_t>(tables[*entry.table].scope))
                               : "event",
          .audience = audiences.at(static_cast<std::size_t>(entry.leaf->audience))};
}

const Entry& FieldIndex::state_field(std::string_view name) const {
  const std::size_t dot = std::min(name.find('.'), name.size());
  return find(false, name.substr(0, dot), name.substr(std::min(dot + 1, name.size())));
}

const Entry& FieldIndex::event_field(std::string_view event, std::string_view path) const {
  return find(true, event, path);
}

const Entry& FieldIndex::find(bool of_event, std::string_view component,
                              std::string_view path) const {
  const std::tuple key{of_event, component, path};
  const auto found = std::ranges::lower_bound(by_name_, key, {}, key_of);
  if (found != by_name_.end() && key_of(*found) == key) {
    return **found;
  }
  const std::string name = std::string(component) + '.' + std::string(path);
  if (!of_event) {
    const std::vector<Leaf>& leaves = layout_->tables[table(component)].leaves;
    if (std::ranges::count(leaves, path, &Leaf::path) != 0) {
      refuse(REPRISE_ERROR_NAME, "the game does not replicate " + in_quotes(name));
    }
  }
  std::vector<std::string_view> paths;
  for (const Entry& entry : entries_) {
    if (entry.table.has_value() != of_event && *entry.component == component) {
      paths.emplace_back(entry.leaf->path);
    }
  }
  refuse(REPRISE_ERROR_NAME, std::string(component) + ": " + unknown_word("field", path, paths));
}

std::size_t FieldIndex::table(std::string_view component) const {
  const std::vector<TableDescription>& tables = layout_->description.tables;
  if (tables.empty()) {
    refuse(REPRISE_ERROR_STATE, "no field is known until the server has let this client in");
  }
  const std::optional<std::size_t> index = layout_->index_of(component);
  if (!index) {
    std::vector<std::string_view> names(tables.size());
    std::ranges::transform(tables, names.begin(),
                           [](const auto& table) { return std::string_view(table.row.name); });
    refuse(REPRISE_ERROR_NAME, unknown_word("component", component, names));
  }
  if (!all_ && layout_->tables[*index].sent.empty()) {
    refuse(REPRISE_ERROR_NAME, "the game does not replicate " + in_quotes(component));
  }
  return *index;
}

const std::string* FieldIndex::declared(Name name) const {
  const auto found = std::ranges::lower_bound(names_, name, {}, [](auto& is) { return is.first; });
  return found != names_.end() && found->first == name ? found->second : nullptr;
}

const char* FieldIndex::text_of(const Entry& entry, const std::byte* row) {
  text_.clear();
  append_leaf(layout_->description, *entry.leaf, row, text_);
  return text_.c_str();
}

}  // namespace reprise::c_api
