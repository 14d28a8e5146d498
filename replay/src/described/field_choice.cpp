#include "described/field_choice.hpp"

#include <algorithm>

#include "text/words.hpp"

namespace reprise {
namespace {

/// Takes the next name off the front of `path`, and says which of `names` it is.
std::size_t take_name(std::string_view& path, std::span<const std::string_view> names,
                      const std::string& kind) {
  const std::string_view word = path.substr(0, path.find('.'));
  path.remove_prefix(std::min(word.size() + 1, path.size()));
  auto found = std::ranges::find(names, word);
  if (found == names.end()) {
    found =
        std::ranges::find_if(names, [&](std::string_view name) { return same_word(name, word); });
  }
  if (found == names.end()) {
    reject(unknown_word(kind, word, names));
  }
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace

FieldChoice::FieldChoice(const Description& description, std::string_view typed) {
  std::vector<std::string_view> names(description.tables.size());
  std::ranges::transform(description.tables, names.begin(), [](const TableDescription& each) {
    return std::string_view(each.row.name);
  });
  table = take_name(typed, names, "component");
  const Field& row = description.tables[table].row;
  field = &row;
  name = row.name;
  while (!typed.empty()) {
    if (field->kind != Kind::record && field->kind != Kind::vector) {
      reject(name + " has no fields of its own");
    }
    const std::vector<Field>& children = field->children;
    names.resize(children.size());
    std::ranges::transform(children, names.begin(), &Field::name);
    const std::size_t index = take_name(typed, names, "field of " + name);
    for (const Field& earlier : std::span(children).first(index)) {
      offset += packed_size(earlier);
    }
    field = &children[index];
    name += '.' + field->name;
  }
  const std::size_t end = offset + packed_size(*field);
  for (Leaf& leaf : leaves(row)) {
    if (leaf.offset >= offset && leaf.offset < end) {
      leaf.path.insert(0, row.name + '.');
      parts.push_back(std::move(leaf));
    }
  }
}

}  // namespace reprise
