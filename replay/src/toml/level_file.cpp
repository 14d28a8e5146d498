#include "reprise/level_file.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "chunks/chunks.hpp"
#include "io/files.hpp"
#include "io/map_file.hpp"
#include "io/text_format.hpp"
#include "reprise/error.hpp"
#include "text/utf8.hpp"
#include "text/words.hpp"
#include "toml/level_text.hpp"
#include "toml/toml_limits.hpp"

namespace reprise {
namespace {

constexpr std::uint64_t level_format = 1;

class LevelParser {
 public:
  explicit LevelParser(std::string_view file_name) : file_name_(printable(file_name)) {}

  Level parse(std::string_view text) {
    if (const std::optional<std::uint32_t> line = line_with_deep_key(text)) {
      reject_at(*line, "a key has more than " + std::to_string(max_key_parts) + " parts");
    }
    try {
      return read(toml::parse(text));
    } catch (const toml::parse_error& error) {
      reject_at(error.source().begin.line, printable(error.description()));
    }
  }

 private:
  static std::uint32_t line_of(const toml::node& node) { return node.source().begin.line; }

  [[noreturn]] void reject_at(std::uint32_t line, const std::string& why) const {
    reject(file_name_ + ':' + std::to_string(line) + ": " + why);
  }

  Level read(const toml::table& root) {
    constexpr std::size_t longest_name = 64;
    if (root.empty()) {
      reject_at(1, "the level is empty; add an [[actor]], or a `name` if it is meant to be");
    }
    check_format(root);
    Level level;
    level.name = printable(std::filesystem::path(file_name_).stem().string(), longest_name);
    level.source = file_name_;
    std::vector<const toml::table*> actors;
    for (const auto& [key, node] : root) {
      if (same_word(key.str(), "name")) {
        level.name = name_in(node, "`name`");
      } else if (same_word(key.str(), "map")) {
        level.map_file = name_in(node, "`map`");
      } else if (same_word(key.str(), "actor")) {
        list_actors(node, actors);
      } else if (!same_word(key.str(), "format")) {
        constexpr std::array<std::string_view, 4> keys{"actor", "format", "map", "name"};
        reject_at(key.source().begin.line, unknown_word("key", key.str(), keys));
      }
    }
    // [[actor]] and [[Actor]] are two arrays to TOML, and spawn order is the file's.
    std::sort(actors.begin(), actors.end(), [](const toml::table* a, const toml::table* b) {
      return a->source().begin < b->source().begin;
    });
    for (const toml::table* actor : actors) {
      level.actors.push_back(read_actor(*actor));
    }
    return level;
  }

  /// Before any other key, which a newer format may have added.
  void check_format(const toml::table& root) const {
    for (const auto& [key, node] : root) {
      try {
        if (same_word(key.str(), "format")) {
          check_text_format(node.value<std::uint64_t>(), level_format);
        }
      } catch (const InputError& error) {
        reject_at(line_of(node), error.what());
      }
    }
  }

  void list_actors(const toml::node& node, std::vector<const toml::table*>& list) const {
    const toml::array* actors = node.as_array();
    if (actors == nullptr || !(actors->empty() || actors->is_array_of_tables())) {
      reject_at(line_of(node), "start each actor with [[actor]], in double brackets");
    }
    for (const toml::node& actor : *actors) {
      list.push_back(actor.as_table());
    }
  }

  Level::Actor read_actor(const toml::table& table) {
    Level::Actor actor;
    actor.line = line_of(table);
    count_entry(actor.line);
    for (const auto& [key, node] : table) {
      if (same_word(key.str(), "class")) {
        actor.type = name_in(node, "`class`");
        actor.line = line_of(node);
      } else if (same_word(key.str(), "map") && node.is_string()) {
        reject_at(line_of(node), "`map` goes at the top of the file, before the first [[actor]]");
      } else if (node.is_table()) {
        flatten(node, checked_name(key.str(), line_of(node)), "", actor);
      } else {
        constexpr std::array<std::string_view, 1> keys{"class"};
        reject_at(line_of(node), unknown_word("key", key.str(), keys) +
                                     " (a field follows its component: Transform.position)");
      }
    }
    if (actor.type.empty()) {
      reject_at(actor.line, "this actor has no class; add one, such as class = \"Box\"");
    }
    return actor;
  }

  /// Adds a value for each leaf under `node`.
  void flatten(const toml::node& node, const std::string& component, const std::string& path,
               Level::Actor& actor) {
    const std::uint32_t line = line_of(node);
    checked_name(path, line);
    const auto add = [&](std::string leaf, std::string text) {
      count_entry(line);
      actor.values.push_back({component, std::move(leaf), std::move(text), line});
    };
    if (const toml::table* table = node.as_table()) {
      if (table->empty() && path.empty()) {
        add("", "");
      }
      for (const auto& [key, child] : *table) {
        flatten(child, component, (path.empty() ? "" : path + '.') + std::string(key.str()), actor);
      }
    } else if (const toml::array* items = node.as_array()) {
      if (items->empty()) {
        add("", "");
      }
      for (std::size_t i = 0; i < items->size(); ++i) {
        flatten((*items)[i], component, path + '[' + std::to_string(i) + ']', actor);
      }
    } else {
      add(path, scalar_text(node));
    }
  }

  std::string scalar_text(const toml::node& node) const {
    if (const auto* text = node.as_string()) {
      check_size(text->get(), line_of(node));
      return text->get();
    }
    if (const auto* truth = node.as_boolean()) {
      return truth->get() ? "true" : "false";
    }
    if (const auto* integer = node.as_integer()) {
      return std::to_string(integer->get());
    }
    const auto* real = node.as_floating_point();
    if (real == nullptr || !std::isfinite(real->get())) {
      reject_at(line_of(node), "a value must be a finite number, true, false or text in quotes");
    }
    // The shortest digits that give this double are the ones that were typed, on every platform.
    std::array<char, 32> digits;
    const auto written = std::to_chars(digits.data(), digits.data() + digits.size(), real->get(),
                                       std::chars_format::general);
    return {digits.data(), written.ptr};
  }

  std::string name_in(const toml::node& node, const std::string& key) const {
    const auto* text = node.as_string();
    if (text == nullptr || text->get().empty()) {
      reject_at(line_of(node), key + " must be a name in quotes");
    }
    return checked_name(text->get(), line_of(node));
  }

  std::string checked_name(std::string_view name, std::uint32_t line) const {
    check_size(name, line);
    if (printable(name) != name) {
      reject_at(line, in_quotes(name) + " holds a control character");
    }
    return std::string(name);
  }

  void check_size(std::string_view text, std::uint32_t line) const {
    if (text.size() > max_level_text_bytes) {
      reject_at(line, in_quotes(text) + " is longer than the limit of " +
                          std::to_string(max_level_text_bytes) + " bytes");
    }
  }

  void count_entry(std::uint32_t line) {
    if (++entries_ > max_level_entries) {
      reject_at(line, "the level has more than the limit of " + std::to_string(max_level_entries) +
                          " actors and values");
    }
  }

  std::string file_name_;
  std::size_t entries_ = 0;
};

}  // namespace

Level read_level(const std::string& path) {
  Level level = parse_level(read_text_file(path, "level", max_level_file_bytes), path);
  try {
    level.map = level.map_file.empty() ? nullptr : read_map_file(map_path(path, level));
  } catch (const InputError& error) {
    reject(level.source + ": " + error.what());
  }
  return level;
}

Level parse_level(std::string_view text, std::string_view file_name) {
  return LevelParser(file_name).parse(text);
}

}  // namespace reprise
