#include "checks/diff.hpp"

#include "commands/commands.hpp"
#include "commands/replay/explanation.hpp"
#include "commands/replay/ignore_option.hpp"
#include "commands/replay/replay_files.hpp"
#include "console/coverage_report.hpp"
#include "console/terminal.hpp"
#include "console/text_table.hpp"
#include "io/quantities.hpp"

namespace reprise::cli {
namespace {

constexpr std::array<std::string_view, 2> side_keys{"a", "b"};

struct DiffArguments {
  std::array<std::string, 2> paths;
  std::vector<std::string> ignored;
  bool json = false;
};

bool results_differ(const ReplayDifference& difference) {
  const auto& [first, second] = difference.results;
  return first && second && *first != *second;
}

void write_input_difference(JsonWriter& json, const ReplayDifference::Input& input) {
  json.begin_object().field("tick", input.tick);
  for (std::size_t side = 0; side < side_keys.size(); ++side) {
    json.key(side_keys[side]).values(input.lines[side]);
  }
  json.end_object();
}

std::string difference_as_json(const DiffArguments& arguments, const ReplayDifference& difference) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("same", !difference.any());
  for (std::size_t side = 0; side < side_keys.size(); ++side) {
    const ReplaySummary& file = difference.files[side];
    json.key(side_keys[side]).begin_object().field("path", arguments.paths[side]);
    json.field("status", name_of(file.status)).field("ticks", file.ticks).end_object();
  }
  json.key("setup").begin_array();
  for (const ReplayDifference::Option& option : difference.setup) {
    json.begin_object().field("name", option.name);
    json.field("a", option.values[0]).field("b", option.values[1]).end_object();
  }
  json.end_array().key("input");
  if (difference.input) {
    write_input_difference(json, *difference.input);
  } else {
    json.null();
  }
  json.key("state");
  if (const auto& state = difference.state) {
    json.begin_object().field("tick", state->tick).field("fields_tick", state->fields_tick);
    if (state->since < state->tick) {
      json.key("between").begin_array().value(state->since).value(state->tick).end_array();
    }
    write_fields(json.key("fields"), state->difference.fields);
    json.field("fields_total", state->difference.total).end_object();
  } else {
    json.null();
  }
  write_coverage(json, difference.coverage);
  json.field("result_changed", results_differ(difference)).end_object();
  return text + '\n';
}

std::string input_difference_as_text(const ReplayDifference::Input& input) {
  std::string text = "The input first differs at tick " + std::to_string(input.tick) + ":\n";
  for (std::size_t side = 0; side < input.lines.size(); ++side) {
    for (const std::string& line : input.lines[side]) {
      text += (side == 0 ? "  A  " : "  B  ") + printable(line) + '\n';
    }
  }
  return text;
}

std::string state_difference_as_text(const ReplayDifference::State& state) {
  const std::string tick = std::to_string(state.tick);
  if (state.since < state.tick) {
    return "The state first differs between ticks " + std::to_string(state.since) + " and " + tick +
           ". At tick " + tick + ":\n" + fields_table(state.difference, "A", "B", "  ");
  }
  const std::string text = "The state first differs at tick " + tick;
  if (!state.fields_tick) {
    return text + "; this build cannot play both there, and no keyframes show the fields.\n";
  }
  return text +
         (state.fields_tick == state.tick
              ? ":\n"
              : "; this build cannot play both there, so these are the keyframes of tick " +
                    std::to_string(*state.fields_tick) + ":\n") +
         fields_table(state.difference, "A", "B", "  ");
}

std::string difference_as_text(const DiffArguments& arguments, const ReplayDifference& difference) {
  const auto& [first, second] = difference.files;
  std::string text = "A  " + printable(arguments.paths[0]) + ", " + counted(first.ticks, "tick") +
                     "\nB  " + printable(arguments.paths[1]) + ", " +
                     counted(second.ticks, "tick") + "\n\n";
  if (!difference.setup.empty()) {
    TextTable table({"", "A", "B"});
    for (const ReplayDifference::Option& option : difference.setup) {
      table.add({printable(option.name), printable(option.values[0]), printable(option.values[1])});
    }
    text += "The setup differs:\n" + table.text("  ");
  }
  const std::string span = first.ticks == second.ticks ? ".\n" : " for as long as both last.\n";
  text += difference.input ? input_difference_as_text(*difference.input)
                           : "The input is the same" + span;
  const std::vector<std::string> doubts =
      not_compared(difference.coverage, {"only in A", "only in B"});
  text += difference.state
              ? state_difference_as_text(*difference.state)
              : "The state is the same" + (doubts.empty() ? span : " where compared.\n");
  for (const std::string& sentence : doubts) {
    text += sentence + '\n';
  }
  if (!difference.client_fault.empty()) {
    text += "The client lost step because " + printable(difference.client_fault) + '\n';
  }
  if (results_differ(difference)) {
    text += "From A to B: " + result_change(*difference.results[0], *difference.results[1]) + '\n';
  }
  return text;
}

Exit print_difference(const Program& program, const DiffArguments& arguments) {
  const std::array sources{Source::file(arguments.paths[0]), Source::file(arguments.paths[1])};
  if (is_desync_report(sources[0])) {
    reject("name the server's replay first, and then the desync report");
  }
  const bool has_report = is_desync_report(sources[1]);
  for (std::size_t side = 0; side < (has_report ? 1 : sources.size()); ++side) {
    about_replay(arguments.paths[side], [&] { const ReplayReader has_header(sources[side]); });
  }
  check_ignored(program, arguments.ignored, {arguments.paths.begin(), arguments.paths.end()});
  const ReplayDifference difference = (has_report ? diff_desync : diff_replays)(
      sources[0], sources[1], program.games, arguments.ignored);
  print((arguments.json ? difference_as_json : difference_as_text)(arguments, difference));
  Exit exit = Exit::success;
  for (std::size_t side = 0; side < sources.size(); ++side) {
    const ReplaySummary& file = difference.files[side];
    exit = std::max(exit, report_status(arguments.paths[side], file.status, file.problem));
  }
  return difference.any() ? Exit::check_failed : exit;
}

}  // namespace

void add_diff_command(CommandLine& line) {
  Command& command = line.add("diff", "Find the first input and state in which two replays differ",
                              "diff match.rpl fork.rpl\n"
                              "diff match.rpl client.desync");
  auto& arguments = command.keep<DiffArguments>();
  command.argument("A", arguments.paths[0], "A replay").required();
  command.argument("B", arguments.paths[1], "Another, or a rollback client's desync report")
      .required();
  declare_ignore_option(command, arguments.ignored);
  command.json_flag(arguments.json);
  command.run = [&arguments](const Program& program) {
    return print_difference(program, arguments);
  };
}

}  // namespace reprise::cli
