#include <chrono>
#include <filesystem>
#include <thread>

#include "access/ip_address.hpp"
#include "commands/commands.hpp"
#include "commands/replay/batch.hpp"
#include "commands/replay/ignore_option.hpp"
#include "commands/replay/other_build.hpp"
#include "commands/replay/replay_files.hpp"
#include "commands/replay/setting_changes.hpp"
#include "console/coverage_report.hpp"
#include "console/progress.hpp"
#include "console/terminal.hpp"
#include "embedded/page.hpp"
#include "io/quantities.hpp"
#include "process/interrupt.hpp"
#include "reprise/game.hpp"
#include "text/utf8.hpp"
#include "text/words.hpp"
#include "viewer/routes.hpp"

namespace reprise::cli {
namespace {

using viewer::Shelf;

struct ViewOptions {
  std::string path;
  std::string http = "127.0.0.1:0";
  std::vector<std::string> settings;
  std::vector<std::string> ignored;
  std::string against;
  bool current_rules = false;
  bool open = false;
  BatchOptions batch;
};

/// Checks and opens replays as the options say.
class Opener {
 public:
  Opener(const Program& program, const ViewOptions& options)
      : program_(program),
        options_(options),
        files_(find_replays({options.path})),
        changes_(program, options.settings, files_) {
    check_ignored(program, options.ignored, files_);
    if (same_word(std::filesystem::path(options.against).extension().native(), ".rpl")) {
      if (!options.settings.empty() || options.current_rules) {
        reject(
            "--against a replay compares two recordings, and so takes no --set or "
            "--current-rules");
      }
      about_replay(options.against, [&] { ReplayReader(Source::file(options.against)).header(); });
      const FileReport other = check({options.against}, false).front();
      other_replay_ = {other.path, other.status, other.headline, fatal_tick(other)};
    } else if (!options.against.empty()) {
      check_other_build(options.against);
    }
  }

  std::vector<Shelf::Entry> check_all(bool is_folder) const {
    // A run under the recorded settings is shown beside one that is changed.
    const bool is_altered = !options_.settings.empty() || options_.current_rules;
    const std::vector<FileReport> as_recorded =
        is_altered ? check(files_, false) : std::vector<FileReport>();
    std::vector<Shelf::Entry> entries;
    for (const FileReport& report : check(files_, true)) {
      const std::filesystem::path path(report.path);
      const std::string name = is_folder ? path.lexically_relative(options_.path) : path.filename();
      const std::string field =
          report.first_field.empty() ? "" : ". First field: " + report.first_field;
      entries.push_back({report.path, escaped(name), report.status, report.headline + field});
      if (!report.death.empty()) {
        entries.back().fatal = {.status = report.status,
                                .message = report.death,
                                .ticks = report.ticks,
                                .tick = report.ticks};
      }
      if (is_altered) {
        entries.back().recorded_fatal_tick = fatal_tick(as_recorded[entries.size() - 1]);
      }
    }
    return entries;
  }

  std::unique_ptr<viewer::ReplayViewer> open(const Shelf::Entry& entry) const {
    StatusLine status;
    viewer::ViewerOptions wanted{.playback = playback(Source::file(entry.path)),
                                 .other_replay = other_replay_,
                                 .fatal = entry.fatal,
                                 .recorded_fatal_tick = entry.recorded_fatal_tick};
    wanted.progress = [&status](Tick tick) {
      if (status.due()) {
        status.show("reading the replay: tick " + with_commas(tick));
      }
    };
    if (!options_.against.empty() && !other_replay_) {
      wanted.other_build = [&](Tick tick, bool traced) {
        return cut_by_other_build(options_.against, entry.path, tick, traced);
      };
    }
    std::unique_ptr<viewer::ReplayViewer> replay;
    about_replay(entry.path, [&] {
      replay = std::make_unique<viewer::ReplayViewer>(entry.path, program_.games, wanted);
    });
    return replay;
  }

 private:
  /// In other processes, since a replay may crash or hang the one that plays it.
  std::vector<FileReport> check(const std::vector<std::string>& files, bool with_options) const {
    const auto judge = [&](const std::string& path, Pulse& pulse) {
      const Source source = Source::file(path);
      const VerifyOptions wanted{
          .playback = with_options ? playback(source) : PlaybackOptions(),
          .on_tick = [&](Tick tick, std::optional<Tick> from) { pulse.beat(tick, from); }};
      return FileReport::of(path, verify_replay(source, program_.games, wanted));
    };
    return judge_files(files, options_.batch, "verifying", judge);
  }

  static std::optional<Tick> fatal_tick(const FileReport& report) {
    return report.death.empty() ? std::nullopt : std::optional(report.ticks);
  }

  /// A name goes to the page as JSON, and must come back the same.
  static std::string escaped(const std::string& name) {
    return is_utf8(name) ? name : printable(name);
  }

  PlaybackOptions playback(const Source& source) const {
    return {changes_.for_replay(source), options_.current_rules, options_.ignored};
  }

  const Program& program_;
  const ViewOptions& options_;
  std::vector<std::string> files_;
  SettingChanges changes_;
  std::optional<viewer::OtherReplay> other_replay_;
};

/// Gives a line for people, and writes the same into an open object.
std::string describe_replay(Shelf& shelf, JsonWriter& json) {
  const Shelf::Entry& entry = shelf.find("");
  viewer::ReplayViewer& replay = shelf.open(entry);
  const std::string status(name_of(replay.verdict().status));
  json.field("status", status).field("ticks", replay.run(0).ticks);
  write_coverage(json, replay.verdict().coverage);
  const std::string remark = replay.message().empty() ? "" : ": " + printable(replay.message());
  const std::optional<Tick> differs = replay.first_difference();
  return printable(entry.name) + ", " + counted(replay.run(0).ticks, "tick") + ", " + status +
         (differs ? ", and the state first differs on tick " + std::to_string(*differs) : "") +
         remark;
}

std::string describe_folder(const std::vector<Shelf::Entry>& entries, JsonWriter& json) {
  const auto good = static_cast<std::size_t>(
      std::ranges::count(entries, ReplayStatus::ok, &Shelf::Entry::status));
  json.field("replays", entries.size()).field("ok", good);
  return counted(entries.size(), "replay") + ", " + with_commas(good) + " ok";
}

Exit view(const Program& program, const ViewOptions& options) {
  if (!has_page()) {
    reject("this binary was built without the web page; build it with -DREPRISE_WEB=ON");
  }
  const Address address = Address::parse(options.http);
  if (!is_loopback(address.host) && !options.open) {
    reject("--http " + printable(address.text()) +
           " would show the replay to anyone who can reach it; add --open if you mean that");
  }
  const bool is_folder = std::filesystem::is_directory(options.path);
  const Opener opener(program, options);
  const std::vector<Shelf::Entry> entries = opener.check_all(is_folder);
  Shelf shelf(std::filesystem::canonical(options.path).filename().native(), entries,
              [&](const Shelf::Entry& entry) { return opener.open(entry); });
  std::string line;
  JsonWriter json(line);
  json.begin_object().field("event", "ready").key("listen").null();
  const std::string summary =
      is_folder ? describe_folder(entries, json) : describe_replay(shelf, json);

  HttpServer http({.accept = {Port::tcp(address)}, .hosts = {address.host}});
  serve_page(http, is_folder ? PageMode::folder : PageMode::replay, program.games);
  viewer::serve_shelf(http, shelf);
  catch_interrupts();
  http.start();
  json.field("http", http.address().text()).end_object();
  if (options.batch.json) {
    print_line(line);
  } else {
    print_line(summary);
    print_line("Open " + styled(Style::cyan, "http://" + http.address().text() + "/") +
               " in a browser. Ctrl-C stops the viewer.");
  }
  while (!interrupted()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return Exit::success;
}

}  // namespace

void add_view_command(CommandLine& line) {
  Command& command = line.add("view", "Scrub through a replay in a browser",
                              "view match.rpl\n"
                              "view replays/\n"
                              "view match.rpl --set damage=50 --http :8080\n"
                              "view match.rpl --against ./old-build");
  auto& options = command.keep<ViewOptions>();
  command.argument("PATH", options.path, "A replay, or a folder of them").required();
  command.option("--http HOST:PORT", options.http,
                 "Where to serve the page; port 0 picks a free one");
  command.option("--set KEY=VALUE", options.settings, "Rerun with another value for a setting");
  declare_ignore_option(command, options.ignored);
  command.option("--against BINARY", options.against,
                 "Show another build's run beside this one's; or a .rpl, for another replay");
  command.flag("--current-rules", options.current_rules, "Rerun under this build's newest rules");
  command.flag("--open", options.open, "Allow an address that other machines can reach");
  declare_worker_options(command, options.batch.workers);
  command.json_flag(options.batch.json);
  command.run = [&options](const Program& program) { return view(program, options); };
}

}  // namespace reprise::cli
