#include "commands/serve/config_file.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>

#include "io/files.hpp"
#include "json/json_writer.hpp"
#include "options/command.hpp"
#include "reprise/error.hpp"
#include "text/utf8.hpp"
#include "text/words.hpp"
#include "toml/toml_limits.hpp"

namespace reprise::cli {
namespace {

constexpr std::size_t max_config_bytes = std::size_t{1} << 20U;

class ConfigReader {
 public:
  ConfigReader(std::string path, const Command& command)
      : path_(std::move(path)), command_(command) {}

  std::vector<ConfigEntry> read() {
    const std::string text = read_text_file(path_, "configuration", max_config_bytes);
    if (const std::optional<std::uint32_t> line = line_with_deep_key(text)) {
      reject(place(*line) + ": a key has too many parts");
    }
    try {
      for (const auto& [key, node] : toml::parse(text)) {
        line_ = key.source().begin.line;
        apply(option_for(key.str()), node);
      }
    } catch (const toml::parse_error& error) {
      reject(place(error.source().begin.line) + ": " + printable(error.description()));
    } catch (const InputError& error) {
      reject(place(line_) + ": " + error.what());
    }
    return std::move(entries_);
  }

 private:
  std::string place(std::uint32_t line) const {
    return printable(path_) + ':' + std::to_string(line);
  }

  const Option& option_for(std::string_view key) const {
    std::string name(key);
    std::ranges::replace(name, '_', '-');
    name = same_word(name, "settings") ? "set" : name;
    std::vector<std::string_view> keys;
    for (const Option& option : command_.options()) {
      const std::string_view own = std::string_view(option.name).substr(2);
      if (own == "config") {
        continue;
      }
      if (same_word(name, own) || (option.repeats && same_word(name, std::string(own) + 's'))) {
        return option;
      }
      keys.push_back(own);
    }
    reject(unknown_word("key", key, keys));
  }

  void apply(const Option& option, const toml::node& node) {
    if (option.form == Option::Form::flag) {
      if (!node.is_boolean()) {
        reject(in_quotes(option.name.substr(2)) + " must be true or false, without quotes");
      }
      store(option, as_typed(node));
    } else if (node.is_table() && option.placeholder == "KEY=VALUE") {
      for (const auto& [key, value] : *node.as_table()) {
        line_ = key.source().begin.line;
        store(option, std::string(key.str()) + '=' + as_typed(value));
      }
    } else if (node.is_array() && option.repeats) {
      for (const toml::node& item : *node.as_array()) {
        line_ = item.source().begin.line;
        store(option, as_typed(item));
      }
    } else {
      store(option, as_typed(node));
    }
  }

  static std::string as_typed(const toml::node& node) {
    if (const auto* text = node.as_string()) {
      return text->get();
    }
    std::string typed;
    if (const auto* whole = node.as_integer()) {
      JsonWriter(typed).value(whole->get());
    } else if (const auto* real = node.as_floating_point()) {
      JsonWriter(typed).value(real->get());
    } else if (const auto* truth = node.as_boolean()) {
      JsonWriter(typed).value(truth->get());
    } else {
      reject("expected one value: a number, true, false or text in quotes");
    }
    return typed;
  }

  void store(const Option& option, std::string value) {
    if ((option.placeholder == "FILE" || option.placeholder == "DIR") && !value.empty()) {
      value = std::filesystem::path(path_).parent_path() / value;
    }
    try {
      option.store(option, value);
    } catch (const InputError& error) {
      reject(option.name.substr(2) + ": " + error.what());
    }
    entries_.push_back({option.name, std::move(value), place(line_)});
  }

  std::string path_;
  const Command& command_;
  std::uint32_t line_ = 1;
  std::vector<ConfigEntry> entries_;
};

}  // namespace

std::vector<ConfigEntry> apply_config_file(const std::string& path, const Command& command) {
  return ConfigReader(path, command).read();
}

}  // namespace reprise::cli
