#include "playback/old_levels.hpp"

#include <algorithm>

#include "game/layout.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

/// By its name, or else by its former one.
template <class Item>
const Item* known_as(const std::vector<Item>& items, std::string_view word) {
  auto found =
      std::ranges::find_if(items, [&](const Item& it) { return same_word(it.name, word); });
  if (found == items.end() && !word.empty()) {
    found = std::ranges::find_if(items,
                                 [&](const Item& it) { return same_word(it.former_name, word); });
  }
  return found == items.end() ? nullptr : &*found;
}

void update_name(std::string& word, std::string_view name) {
  if (!same_word(word, name)) {
    word = name;
  }
}

/// Gives the field that the path leads to, or null if there is none any more.
const Field* update_path(const Field& row, std::string& path) {
  const Field* field = &row;
  for (std::size_t at = 0; at < path.size() && !field->children.empty();) {
    at += path[at] == '.' ? 1 : 0;
    const std::size_t size = std::min(path.find_first_of(".[", at + 1), path.size()) - at;
    std::string word = path.substr(at, size);
    if (field->kind == Kind::record) {
      field = known_as(field->children, word);
      if (field == nullptr) {
        return nullptr;
      }
      update_name(word, field->name);
      path.replace(at, size, word);
    } else if (word.starts_with('[') || same_word(word, "value")) {
      field = field->children.data();
    }
    at += word.size();
  }
  return field;
}

}  // namespace

void update_level(Level& level, const Game& game, bool has_geometry) {
  const detail::Registry& registry = detail::Registry::of(game);
  std::vector<Field> components;
  for (TableDescription& table : detail::declared_tables(registry, has_geometry ? ~0U : 0)) {
    components.push_back(std::move(table.row));
  }
  const auto update_class = [&](std::string& word) {
    if (const detail::ClassEntry* type = known_as(registry.classes, word)) {
      update_name(word, type->name);
    }
  };
  const auto update_value = [&](Level::Value& value) {
    const Field* row = known_as(components, value.component);
    const Field* field = row == nullptr ? nullptr : update_path(*row, value.path);
    if (field == nullptr) {
      return false;
    }
    update_name(value.component, row->name);
    if (field->kind == Kind::name) {
      update_class(value.text);
    }
    return true;
  };
  for (Level::Actor& actor : level.actors) {
    update_class(actor.type);
    std::vector<Level::Value> kept;
    for (Level::Value& value : actor.values) {
      if (update_value(value)) {
        kept.push_back(std::move(value));
      }
    }
    actor.values = std::move(kept);
  }
}

}  // namespace reprise
