// Reads the field lists of REPRISE_REPLICATE and REPRISE_RENAMED, which arrive as text.

#include "state/annotations.hpp"

#include "reprise/state/codec.hpp"
#include "text/words.hpp"

namespace reprise::detail {
namespace {

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::size_t size = std::min(text.find_first_of(", "), text.size());
    if (size > 0) {
      words.push_back(text.substr(0, size));
    }
    text.remove_prefix(std::min(size + 1, text.size()));
  }
  return words;
}

Field& field_named(Field& record, std::string_view name) {
  std::vector<std::string_view> names;
  for (Field& field : record.children) {
    if (field.name == name) {
      return field;
    }
    names.emplace_back(field.name);
  }
  fail("in the declaration of " + in_quotes(record.name) + ": " +
       unknown_word("field", name, names));
}

}  // namespace

Field vector_field(int axes) {
  Field vector = plain_field(Kind::vector);
  for (const char axis : std::string_view("xyz").substr(0, static_cast<std::size_t>(axes))) {
    vector.children.emplace_back(plain_field(Kind::fixed)).name = axis;
  }
  return vector;
}

void mark_audience(Field& record, std::string_view fields, Audience audience) {
  for (const std::string_view name : words_in(fields)) {
    field_named(record, name).audience = audience;
  }
}

std::vector<Renaming> renamings_in(std::string_view renames) {
  const std::vector<std::string_view> words = words_in(renames);
  std::vector<Renaming> found;
  for (std::size_t i = 0; i < words.size(); i += 3) {
    if (i + 2 >= words.size() || words[i + 1] != "was") {
      fail("REPRISE_RENAMED takes a list of `new_name was old_name`, not " + in_quotes(renames));
    }
    found.push_back({words[i], words[i + 2]});
  }
  return found;
}

void mark_former_names(Field& record, std::string_view renames) {
  for (const auto [name, former_name] : renamings_in(renames)) {
    (name == record.name ? record : field_named(record, name)).former_name = former_name;
  }
}

}  // namespace reprise::detail
