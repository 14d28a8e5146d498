#include <charconv>
#include <chrono>
#include <memory>
#include <thread>

#include "access/ip_address.hpp"
#include "commands/commands.hpp"
#include "commands/replay/ignore_option.hpp"
#include "commands/replay/replay_files.hpp"
#include "console/coverage_report.hpp"
#include "console/progress.hpp"
#include "console/terminal.hpp"
#include "embedded/page.hpp"
#include "http/http_server.hpp"
#include "io/quantities.hpp"
#include "json/json_writer.hpp"
#include "options/match_options.hpp"
#include "process/interrupt.hpp"
#include "reprise/game.hpp"
#include "text/utf8.hpp"
#include "viewer/replay_viewer.hpp"

namespace reprise::cli {
namespace {

struct ViewOptions {
  std::string path;
  std::string http = "127.0.0.1:0";
  std::vector<std::string> settings;
  std::vector<std::string> ignored;
  bool current_rules = false;
  bool open = false;
  bool json = false;
};

Tick tick_parameter(const HttpRequest& request, const std::string& name) {
  const auto found = request.query.find(name);
  const std::string text = found == request.query.end() ? "" : found->second;
  Tick value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) {
    reject(in_quotes(name) + " must be a whole number of ticks, and not " + in_quotes(text));
  }
  return value;
}

HttpResponse binary_response(std::string body) {
  // The next `view` may show another file at the same address.
  return {.content_type = "application/octet-stream",
          .body = std::move(body),
          .headers = {{"Cache-Control", "no-store"}}};
}

void serve_replay(HttpServer& http, viewer::ReplayViewer& replay) {
  http.route("GET", "/replay/outline", [&replay](const HttpRequest& /*request*/) {
    return binary_response(viewer::encode_outline(replay.outline(), replay.simulation()));
  });
  http.route("GET", "/replay/clip", [&replay](const HttpRequest& request) {
    const Tick from = tick_parameter(request, "from");
    return binary_response(
        viewer::encode_clip(replay.clip(from, tick_parameter(request, "count"))));
  });
}

std::unique_ptr<viewer::ReplayViewer> open_for_viewing(const Program& program,
                                                       const ViewOptions& options) {
  check_ignored(program, options.ignored, {options.path});
  PlaybackOptions playback{.current_rules = options.current_rules, .ignored = options.ignored};
  for (const std::string& setting : options.settings) {
    playback.settings.push_back(parse_setting(setting));
  }
  StatusLine status;
  const auto show_progress = [&status](Tick tick) {
    if (status.due()) {
      status.show("reading the replay: tick " + with_commas(tick));
    }
  };
  std::unique_ptr<viewer::ReplayViewer> replay;
  about_replay(options.path, [&] {
    replay = std::make_unique<viewer::ReplayViewer>(options.path, program.games, playback,
                                                    show_progress);
  });
  return replay;
}

void announce_viewer(const viewer::ReplayViewer& replay, const Address& address, bool as_json) {
  const viewer::Outline& outline = replay.outline();
  if (as_json) {
    std::string line;
    JsonWriter json(line);
    json.begin_object().field("event", "ready").key("listen").null();
    json.field("http", address.text()).field("status", outline.status);
    json.field("ticks", outline.ticks);
    write_coverage(json, replay.coverage());
    json.end_object();
    print_line(line);
    return;
  }
  const std::string remark = outline.message.empty() ? "" : ": " + printable(outline.message);
  print_line(printable(outline.file_name) + ", " + counted(outline.ticks, "tick") + ", " +
             outline.status + remark);
  print_line("Open " + styled(Style::cyan, "http://" + address.text() + "/") +
             " in a browser. Ctrl-C stops the viewer.");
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
  const auto replay = open_for_viewing(program, options);

  HttpServer http({.accept = {Port::tcp(address)}, .hosts = {address.host}});
  serve_page(http, PageMode::replay);
  serve_replay(http, *replay);
  catch_interrupts();
  http.start();
  announce_viewer(*replay, http.address(), options.json);
  while (!interrupted()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return Exit::success;
}

}  // namespace

void add_view_command(CommandLine& line) {
  Command& command = line.add("view", "Scrub through a replay in a browser",
                              "view match.rpl\nview match.rpl --set damage=50 --http :8080");
  auto& options = command.keep<ViewOptions>();
  command.argument("FILE", options.path, "A replay").required();
  command.option("--http HOST:PORT", options.http,
                 "Where to serve the page; port 0 picks a free one");
  command.option("--set KEY=VALUE", options.settings, "Rerun with another value for a setting");
  declare_ignore_option(command, options.ignored);
  command.flag("--current-rules", options.current_rules, "Rerun under this build's newest rules");
  command.flag("--open", options.open, "Allow an address that other machines can reach");
  command.json_flag(options.json);
  command.run = [&options](const Program& program) { return view(program, options); };
}

}  // namespace reprise::cli
