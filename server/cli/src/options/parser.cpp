// Hands the declared commands to CLI11.

#include <CLI/CLI.hpp>
#include <filesystem>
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
    app.add_flag_callback(option.name, [&option] { option.store(option, ""); }, option.help);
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
