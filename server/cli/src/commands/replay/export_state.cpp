#include "commands/replay/export_state.hpp"

#include <boost/algorithm/string.hpp>
#include <utility>

#include "commands/replay/ignore_option.hpp"
#include "commands/replay/replay_files.hpp"
#include "console/coverage_report.hpp"
#include "console/log.hpp"
#include "console/terminal.hpp"
#include "json/state_sheet.hpp"
#include "reprise/playback.hpp"

namespace reprise::cli {
namespace {

std::vector<std::string> fields_in(const std::vector<std::string>& lists) {
  std::vector<std::string> fields;
  boost::split(fields, boost::join(lists, ","), boost::is_any_of(", "));
  std::erase(fields, "");
  return lists.empty() ? std::vector<std::string>{"Transform.position"} : fields;
}

class StateExporter {
 public:
  StateExporter(const Program& program, const StateExport& options)
      : games_(program.games),
        fields_(fields_in(options.fields)),
        form_(options.csv ? StateSheet::Form::csv : StateSheet::Form::json_lines),
        ignored_(options.ignored),
        every_(options.every.value_or(1)) {
    if (fields_.empty()) {
      reject("--fields takes names such as Transform.position,Health");
    }
  }

  /// By the first replay whose game has the fields. Rejects them if no game does.
  void print_heading(const std::vector<std::string>& files) {
    std::string refusal;
    for (const std::string& file : files) {
      std::optional<Playback> playback;
      try {
        heading_ = sheet_for(playback.emplace(file, games_)).heading();
        print(heading_);
        return;
      } catch (const std::runtime_error& error) {
        // What is wrong with a file is reported in its turn.
        refusal = refusal.empty() && playback ? error.what() : refusal;
      }
    }
    if (!refusal.empty()) {
      reject("--fields: " + refusal);
    }
  }

  Exit print_file(const std::string& file) {
    std::optional<Playback> playback;
    std::string lines;
    try {
      const StateSheet sheet = sheet_for(playback.emplace(file, games_, ignored_));
      if (sheet.heading() != heading_) {
        throw ReplayError(ReplayStatus::incompatible, "its game gives those fields other columns");
      }
      warn_if_partly_compared(file, playback->not_compared());
      while (playback->step()) {
        if ((playback->simulation().ticks() - 1) % every_ == 0) {
          sheet.add_lines(file, playback->simulation(), lines);
          print_some(lines);
        }
      }
    } catch (const ReplayError& error) {
      print(lines);
      return report_status(file, error.status, error.what());
    } catch (const std::runtime_error& error) {
      if (playback) {
        throw;  // It is the output that has failed.
      }
      report_error(error.what());
      return Exit::io_failed;
    }
    print(lines);
    return Exit::success;
  }

 private:
  StateSheet sheet_for(const Playback& playback) const {
    try {
      return {playback.simulation().description(), fields_, form_};
    } catch (const InputError& error) {
      throw ReplayError(ReplayStatus::incompatible, error.what());
    }
  }

  std::span<const Game> games_;
  std::vector<std::string> fields_;
  StateSheet::Form form_;
  std::vector<std::string> ignored_;
  Tick every_;
  std::string heading_;
};

}  // namespace

Exit export_state(const Program& program, const std::vector<std::string>& paths,
                  const StateExport& options) {
  const std::vector<std::string> files = find_replays(paths);
  check_ignored(program, options.ignored, files);
  StateExporter exporter(program, options);
  exporter.print_heading(files);
  Exit exit = Exit::success;
  for (const std::string& file : files) {
    exit = worse_exit(exit, exporter.print_file(file));
  }
  return exit;
}

void print_some(std::string& lines) {
  constexpr std::size_t enough_bytes = 65536;
  if (lines.size() >= enough_bytes) {
    print(std::exchange(lines, {}));
  }
}

}  // namespace reprise::cli
