#pragma once

// Commands as plain data, so that only parser.cpp has to compile CLI11.
//
//   void add_state_command(CommandLine& line) {
//     Command& command = line.add("state", "Print the state at a tick", "state a.rpl --tick 60");
//     auto& options = command.keep<StateOptions>();
//     command.argument("FILE", options.path, "A replay").required();
//     command.option("--tick N", options.tick, "The tick to stop at");
//     command.json_flag(options.json);
//     command.run = [&options](const Program& program) { return print_state(program, options); };
//   }

#include <concepts>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "options/program.hpp"

namespace reprise::cli {

/// One option, flag or positional argument.
struct Option {
  enum class Form : std::uint8_t { flag, named, positional };

  Form form = Form::named;
  std::string name;         ///< "--seed", "-j,--jobs" or "FILE"
  std::string placeholder;  ///< what stands for the value in the help
  std::string help;
  std::string usual;  ///< the default, for the help
  bool repeats = false;
  bool is_required = false;
  double low = std::numeric_limits<double>::lowest();
  double high = std::numeric_limits<double>::max();
  std::vector<std::string> words;
  /// Takes one value as it was typed, or for a flag "true" or "false". An InputError from it is
  /// reported with the option's name.
  std::function<void(const Option&, const std::string&)> store;

  Option& required();
  /// For numbers. Both ends are allowed.
  Option& range(double least, double most);
  /// For text: one of these, in any letter case. It is stored as spelt here.
  Option& choices(std::vector<std::string> valid);

  std::string read_text(const std::string& text) const;
  std::int64_t read_signed(const std::string& text, std::int64_t least, std::int64_t most) const;
  std::uint64_t read_unsigned(const std::string& text, std::uint64_t most) const;
  double read_real(const std::string& text) const;
};

class Command {
 public:
  std::string name;
  std::string summary;
  std::string examples;  ///< one a line, each without the program's name
  std::string notes;     ///< more help, shown below the options
  std::function<Exit(const Program&)> run;

  /// A place for the options' values that lives as long as the command.
  template <class Values>
  Values& keep() {
    auto values = std::make_shared<Values>();
    kept_.push_back(values);
    return *values;
  }

  /// `usage` is like "--seed N". The target is text, a path or a number; an optional of one, to
  /// tell whether it was given; or a vector, for an option that repeats. Its value is the default.
  template <class T>
  Option& option(std::string_view usage, T& target, std::string help) {
    return bind(add(Option::Form::named, usage, std::move(help)), target);
  }
  /// A positional argument. A vector takes all that are left.
  template <class T>
  Option& argument(std::string_view placeholder, T& target, std::string help) {
    return bind(add(Option::Form::positional, placeholder, std::move(help)), target);
  }
  Option& flag(std::string_view usage, bool& target, std::string help);
  Option& json_flag(bool& target) { return flag("--json", target, "Print the result as JSON"); }

  const std::deque<Option>& options() const { return options_; }

 private:
  Option& add(Option::Form form, std::string_view usage, std::string help);

  template <class T>
  static T read(const Option& option, const std::string& text) {
    static_assert(!std::same_as<T, bool>, "use `flag` for a bool");
    using Limits = std::numeric_limits<T>;
    if constexpr (std::floating_point<T>) {
      return static_cast<T>(option.read_real(text));
    } else if constexpr (std::signed_integral<T>) {
      return static_cast<T>(option.read_signed(text, Limits::min(), Limits::max()));
    } else if constexpr (std::unsigned_integral<T>) {
      return static_cast<T>(option.read_unsigned(text, Limits::max()));
    } else {
      return T(option.read_text(text));
    }
  }

  static std::string shown(double value);

  template <class T>
  static Option& bind(Option& option, T& target) {
    if constexpr (std::is_arithmetic_v<T>) {
      option.usual = target == 0 ? "" : shown(static_cast<double>(target));
    } else {
      option.usual = target;
    }
    option.store = [&target](const Option& self, const std::string& text) {
      target = read<T>(self, text);
    };
    return option;
  }
  template <class T>
  static Option& bind(Option& option, std::optional<T>& target) {
    option.store = [&target](const Option& self, const std::string& text) {
      target = read<T>(self, text);
    };
    return option;
  }
  template <class T>
  static Option& bind(Option& option, std::vector<T>& target) {
    option.repeats = true;
    option.store = [&target](const Option& self, const std::string& text) {
      target.push_back(read<T>(self, text));
    };
    return option;
  }

  std::deque<Option> options_;
  std::vector<std::shared_ptr<void>> kept_;
};

/// "KEY=VALUE" as its two parts. Rejects text with no `=`.
std::pair<std::string, std::string> split_assignment(const std::string& text);

class CommandLine {
 public:
  /// Every command also gets `--log-level` and `--log-json`.
  Command& add(std::string name, std::string summary, std::string examples);

  /// Parses the arguments, and runs the command that they name. Throws what the command throws.
  Exit run(const Program& program, int argc, const char* const* argv);

 private:
  std::deque<Command> commands_;
};

}  // namespace reprise::cli
