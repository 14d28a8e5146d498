// Hands the declared commands to CLI11.

#include <CLI/CLI.hpp>
#include <filesystem>
#include <span>
#include <sstream>

#include "console/log.hpp"
#include "options/command.hpp"
#include "reprise/error.hpp"
#include "text/words.hpp"

namespace reprise::cli {
namespace {

std::string help_of(const Option& option) {
  std::string help = option.help;
  for (const std::string& word : option.words) {
    help += (&word == &option.words.front() ? ": " : ", ") + word;
  }
  if (!option.usual.empty()) {
    help += " (default " + option.usual + ")";
  }
  return help;
}

void declare(CLI::App& app, const Option& option) {
  if (option.form == Option::Form::flag) {
    // `--open=false` counts as -1.
    const auto set = [&option](std::int64_t count) {
      option.store(option, count > 0 ? "true" : "false");
    };
    app.add_flag_function(option.name, set, option.help)
        ->check(CLI::TypeValidator<bool>().description(""))
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    return;
  }
  const auto store = [&option](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) {
        option.store(option, value);
      }
    } catch (const InputError& error) {
      reject(option.name + ": " + error.what());
    }
    return true;
  };
  CLI::Option* declared = app.add_option(option.name, store, help_of(option));
  declared->type_name(option.placeholder)->required(option.is_required);
  if (!option.repeats) {
    declared->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  } else if (option.form == Option::Form::named) {
    // One value each time, so that `--set a=1 FILE` leaves the file alone.
    declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  } else {
    declared->expected(1, -1)->allow_extra_args();
  }
}

std::string footer_of(const Command& command, const std::string& program) {
  std::string footer = command.notes.empty() ? "" : command.notes + "\n\n";
  footer += command.examples.find('\n') == std::string::npos ? "Example:" : "Examples:";
  std::istringstream examples(command.examples);
  for (std::string example; std::getline(examples, example);) {
    footer += "\n  " + program + " " + example;
  }
  return footer;
}

/// CLI11 would only say that the word was not expected.
[[noreturn]] void reject_extra(const CLI::App& app, const std::string& word) {
  std::vector<std::string> valid;
  if (!word.starts_with('-')) {
    if (app.get_parent() != nullptr) {
      reject("unexpected argument " + in_quotes(word) + "; see " + app.get_name() + " --help");
    }
    for (const CLI::App* command : app.get_subcommands({})) {
      valid.push_back(command->get_name());
    }
  } else {
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) {
        valid.push_back("--" + name);
      }
    }
  }
  reject(unknown_word(word.starts_with('-') ? "option" : "command", word.substr(0, word.find('=')),
                      std::vector<std::string_view>(valid.begin(), valid.end())));
}

/// CLI11 takes the next word for a missing value, even if that is an option, as it is after
/// `--match=$UNSET`.
void reject_missing_values(const Command& command, std::span<const char* const> words) {
  const auto option_named = [&command](std::string_view word) -> const Option* {
    const std::string name(word.substr(0, word.find('=')));
    const auto found = std::ranges::find_if(command.options(), [&](const Option& option) {
      return name.starts_with("--") && (option.name == name || option.name.ends_with(',' + name));
    });
    return found == command.options().end() ? nullptr : &*found;
  };
  for (std::size_t at = 0; at < words.size() && words[at] != std::string_view("--"); ++at) {
    const std::string_view word = words[at];
    const Option* option = option_named(word);
    if (option == nullptr || option->form != Option::Form::named) {
      continue;
    }
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos
            ? at + 1 < words.size() && option_named(words[at + 1]) != nullptr
            : equals + 1 == word.size()) {
      reject(std::string(word.substr(0, equals)) + " needs a value: " + option->placeholder);
    }
  }
}

}  // namespace

Exit CommandLine::run(const Program& program, int argc, const char* const* argv) {
  const std::string name = std::filesystem::path(program.name).filename();
  CLI::App app("Hosts, records and verifies deterministic matches, and drives bots.", name);
  app.set_version_flag("--version", "reprise " REPRISE_VERSION);
  app.require_subcommand(0, 1);

  std::string log_level = "info";
  bool log_json = false;
  for (Command& command : commands_) {
    command.option("--log-level LEVEL", log_level, "The least that is logged")
        .choices({log_level_names.begin(), log_level_names.end()});
    command.flag("--log-json", log_json, "Log one JSON object a line");
    CLI::App* parser = app.add_subcommand(command.name, command.summary)->group("Commands");
    parser->footer(footer_of(command, name));
    for (const Option& option : command.options()) {
      declare(*parser, option);
    }
    if (argc > 1 && argv[1] == command.name) {
      reject_missing_values(command, {argv + 2, argv + argc});
    }
  }
  app.footer("Every command has its own --help. To see it all at work:\n  " + name + " demo");

  const auto chosen = [&app]() -> const CLI::App& {
    return app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  };
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::success;
  } catch (const CLI::ParseError& error) {
    for (const CLI::App* parser : std::initializer_list<const CLI::App*>{&app, &chosen()}) {
      if (const std::vector<std::string> extras = parser->remaining(); !extras.empty()) {
        reject_extra(*parser, extras.front());
      }
    }
    reject(std::string(error.what()) + "; see " + chosen().get_name() + " --help");
  }
  configure_log(parse_log_level(log_level), log_json);

  for (const Command& command : commands_) {
    if (app.got_subcommand(command.name)) {
      return command.run(program);
    }
  }
  std::cerr << app.help();
  return Exit::usage;
}

}  // namespace reprise::cli
