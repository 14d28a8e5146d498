#include <cmath>
#include <filesystem>
#include <future>

#include "checks/verify.hpp"
#include "commands/commands.hpp"
#include "console/progress.hpp"
#include "console/terminal.hpp"
#include "io/quantities.hpp"
#include "matches/swarm.hpp"
#include "options/brain_options.hpp"
#include "options/match_options.hpp"
#include "options/scoreboard.hpp"
#include "process/child_process.hpp"
#include "process/interrupt.hpp"
#include "reprise/io_error.hpp"
#include "service/server.hpp"

namespace reprise::cli {
namespace {

constexpr std::size_t most_demo_bots = 6;

struct DemoOptions {
  MatchOptions match;
  double seconds = 10;
  std::filesystem::path record;
  bool json = false;
};

MatchPlan demo_plan(const Program& program, const Game& game, const DemoOptions& options) {
  MatchPlan plan{.game = game.name, .setup = options.match.setup(program), .random_seed = false};
  plan.ticks =
      options.match.ticks.value_or(static_cast<Tick>(std::ceil(options.seconds * game.tick_rate)));
  // Most of so short a match would go on waiting.
  for (const SettingInfo& setting : game.settings()) {
    if (setting.name == "warmup") {
      plan.setup.settings.insert(plan.setup.settings.begin(),
                                 {"warmup", setting.format(setting.low)});
    }
  }
  return plan;
}

std::vector<BrainChoice> demo_brains(const Program& program, const Game& game, std::size_t seats) {
  std::string hunter = "chase";
  try {
    choose_brain(hunter, program.brains)
        .type.make({.game = game.name, .tick_rate = game.tick_rate, .bindings = game.bindings});
  } catch (const InputError&) {
    hunter = "wander";
  }
  std::vector<std::string> names;
  while (names.size() < std::min(seats, most_demo_bots)) {
    names.push_back(names.size() % 2 == 0 ? hunter : "wander");
  }
  return choose_brains(names, program.brains);
}

class Demo {
 public:
  Demo(const Program& program, const DemoOptions& options)
      : program_(&program),
        options_(&options),
        game_(&choose_game(program.games, options.match.game)) {}

  Exit run() {
    host_and_play();
    throw_if_interrupted();
    const auto began = std::chrono::steady_clock::now();
    const Verdict verdict = verify_replay(Source::file(ending_.replay), program_->games);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
    print(options_->json ? as_json(verdict) : as_text(verdict, spent.count()));
    return static_cast<Exit>(exit_code_of(verdict.status));
  }

 private:
  void say(std::string_view verb, const std::string& rest) const {
    if (!options_->json) {
      print(step_line(verb, rest));
    }
  }

  static std::string step_line(std::string_view verb, const std::string& rest) {
    return styled(Style::bold, verb) + std::string(10 - verb.size(), ' ') + rest + '\n';
  }

  void host_and_play() {
    ServerConfig config{.listen = {"127.0.0.1", 0}};
    config.host.plan = demo_plan(*program_, *game_, *options_);
    config.host.matches = 1;
    const int seats = Simulation(*game_, config.host.plan.setup).seat_count();
    // It outlives the command, so that the replay can be looked at.
    config.record = options_->record.empty() ? make_temporary_folder("reprise-demo")
                                             : options_->record.string();
    Server server(program_->games, config, [this](const HostEvent& event) { observe(event); });

    SwarmPlan bots{.client = {.address = server.listen_address().text(), .match = "demo"},
                   .brains = demo_brains(*program_, *game_, static_cast<std::size_t>(seats)),
                   .seed = config.host.plan.setup.seed};
    bots.client.reconnect_timeout = {};
    const Tick ticks = *config.host.plan.ticks;
    say("Hosting", game_->name + " on " + bots.client.address + " for " +
                       as_duration(static_cast<double>(ticks) / game_->tick_rate));
    say("Playing", counted(bots.brains.size(), "bot") + ", each over its own TCP connection");

    catch_interrupts();
    std::future<bool> served = std::async(std::launch::async, [&server] { return server.run(); });
    try {
      play(bots, ticks);
    } catch (...) {
      server.stop();
      throw;
    }
    server.stop();
    if (!served.get() || ending_.replay.empty()) {
      throw_if_interrupted();
      throw IoError(trouble_.empty() ? "the bots could not play: " + bot_trouble_ : trouble_);
    }
  }

  void play(const SwarmPlan& bots, Tick ticks) {
    StatusLine status;
    const auto show = [&status, ticks](const SwarmReport& now) {
      status.show("tick " + with_commas(now.ticks) + " of " + with_commas(ticks) + ", " +
                  counted(now.total.frames_sent, "frame") + " up, " +
                  counted(now.total.snapshots, "snapshot") + " down");
    };
    traffic_ = play_swarm(bots, {.progress = show,
                                 .forfeited = [](const Forfeit& forfeit) { show_forfeit(forfeit); },
                                 .failed = [this](const std::string& why) { bot_trouble_ = why; }});
  }

  /// On the server's threads. What it keeps is read once they have ended.
  void observe(const HostEvent& event) {
    if (event.kind == HostEvent::Kind::match_ended) {
      ending_ = event;
    } else if (event.kind == HostEvent::Kind::recorder_failed) {
      trouble_ = event.detail;
    }
  }

  std::string as_json(const Verdict& verdict) const {
    std::string text;
    JsonWriter json(text);
    json.begin_object().field("game", game_->name).field("joined", traffic_.joined);
    json.field("replay", ending_.replay).field("status", name_of(verdict.status));
    json.field("ticks", verdict.ticks).field("hash", hash_text(verdict.hash));
    write_result(json.key("result"), ending_.result);
    json.end_object();
    return text + '\n';
  }

  std::string as_text(const Verdict& verdict, double seconds) const {
    const std::string size = as_bytes(static_cast<double>(Source::file(ending_.replay).size));
    const std::string outcome =
        verdict.status == ReplayStatus::ok
            ? styled(Style::green, "ok") + ": reran " + counted(verdict.ticks, "tick") + " in " +
                  as_duration(seconds) + ", and every tick's hash is equal"
            : styled(Style::red, name_of(verdict.status)) + ": " + printable(verdict.message);
    return '\n' + scoreboard(ending_.result) + '\n' +
           step_line("Recorded", printable(ending_.replay) + " (" + size + ')') +
           step_line("Verified", outcome) + "\nTry next:\n" + suggestions(verdict.ticks / 2);
  }

  std::string suggestions(Tick middle) const {
    const std::string self = printable(shell_quoted(program_->name));
    const std::string file = printable(shell_quoted(ending_.replay));
    const std::string game =
        game_ == &program_->games.front() ? "" : " --game " + shell_quoted(game_->name);
    std::string text;
    const auto suggest = [&](std::string_view why, const std::string& arguments) {
      text += "  " + styled(Style::dim, "# " + std::string(why)) + "\n  " + self + ' ' + arguments +
              '\n';
    };
    suggest("watch it in a browser", "view " + file);
    suggest("print the whole state at a tick",
            "state " + file + " --tick " + std::to_string(middle));
    suggest("read its input as a script", "export " + file + " --what inputs");
    suggest("host a match, and play it at http://127.0.0.1:8080",
            "serve" + game + " --http 127.0.0.1:8080");
    suggest("list every command", "--help");
    return text;
  }

  const Program* program_;
  const DemoOptions* options_;
  const Game* game_;
  SwarmReport traffic_;
  std::string bot_trouble_;
  HostEvent ending_;
  std::string trouble_;
};

}  // namespace

void add_demo_command(CommandLine& line) {
  Command& command =
      line.add("demo", "Host a short match for bots on loopback, record it and verify it",
               "demo\ndemo --seconds 30 --record replays");
  auto& options = command.keep<DemoOptions>();
  command.option("--seconds SECONDS", options.seconds, "How long to play").range(0.1, 3600);
  command.option("--record DIR", options.record, "Keep the replay here, not in a temporary folder");
  options.match.declare(command);
  command.json_flag(options.json);
  command.run = [&options](const Program& program) { return Demo(program, options).run(); };
}

}  // namespace reprise::cli
