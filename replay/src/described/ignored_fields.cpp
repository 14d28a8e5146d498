#include "described/ignored_fields.hpp"

#include <algorithm>

#include "described/field_choice.hpp"
#include "reprise/error.hpp"

namespace reprise {

IgnoredFields::IgnoredFields(const Description& description, const std::vector<std::string>& typed)
    : tables_(description.tables.size()) {
  for (const std::string& name : typed) {
    try {
      const FieldChoice choice(description, name);
      const Field& row = description.tables[choice.table].row;
      Table& table = tables_[choice.table];
      table.whole = table.whole || choice.field == &row;
      table.bytes.resize(packed_size(row));
      std::fill_n(table.bytes.begin() + static_cast<std::ptrdiff_t>(choice.offset),
                  packed_size(*choice.field), true);
      if (std::ranges::count(names_, choice.name) == 0) {
        names_.push_back(choice.name);
      }
    } catch (const InputError&) {
      continue;  // It may be another game's, or another build's.
    }
  }
}

std::vector<std::string> ignored_in_either(const Description& first, const Description& second,
                                           const std::vector<std::string>& typed) {
  std::vector<std::string> names = IgnoredFields(first, typed).names();
  const IgnoredFields others(second, typed);
  for (const std::string& name : others.names()) {
    if (std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace reprise
