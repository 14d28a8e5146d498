
#include <array>

#include "commands/commands.hpp"
#include "console/log.hpp"
#include "console/progress.hpp"
#include "console/terminal.hpp"
#include "console/text_table.hpp"
#include "io/files.hpp"
#include "io/quantities.hpp"
#include "json/state_json.hpp"
#include "matches/swarm.hpp"
#include "options/brain_options.hpp"
#include "options/scoreboard.hpp"
#include "process/interrupt.hpp"
#include "process/open_files.hpp"
#include "reprise/game.hpp"

namespace reprise::cli {
namespace {

constexpr std::size_t max_bot_count = 20'000;

struct BotCommandOptions {
  SwarmPlan plan;
  std::size_t count = 1;
  std::optional<std::string> name;
  std::string brain = "wander";
  int delay = 0;
  int jitter = 0;
  double loss = 0;
  double reconnect = 30;
  int input_delay = 0;
  bool no_fall_back = false;
  std::optional<std::string> desync_report;
  bool json = false;
};

struct Percentile {
  std::string_view name;
  double share;
};
constexpr std::array<Percentile, 4> percentiles{
    {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"max", 1}}};

SwarmPlan swarm_plan(const Program& program, const BotCommandOptions& options) {
  SwarmPlan plan = options.plan;
  BrainChoice brain = choose_brain(options.brain, program.brains);
  const std::string name = options.name.value_or(brain.player_name);
  if (const std::string problem = name_problem(name); !problem.empty()) {
    reject("--name: " + problem);
  }
  if (plan.first_seat && *plan.first_seat + options.count > max_seats) {
    reject("--seat and --count reach past the last seat that a match can have");
  }
  for (std::size_t number = 1; number <= options.count; ++number) {
    brain.player_name = options.count == 1 ? name : numbered_name(name, number);
    plan.brains.push_back(brain);
  }
  plan.client.link = {.round_trip = std::chrono::milliseconds(options.delay),
                      .jitter = std::chrono::milliseconds(options.jitter),
                      .loss = options.loss / 100};
  if (plan.client.rollback.enabled) {
    for (const Game& game : program.games) {
      plan.client.games.push_back(&game);
    }
  } else if (options.input_delay != 0 || options.no_fall_back || options.desync_report) {
    reject("--input-delay, --no-fall-back and --desync-report need --rollback");
  }
  plan.client.rollback.fall_back = !options.no_fall_back;
  plan.client.rollback.input_delay = std::chrono::milliseconds(options.input_delay);
  plan.client.reconnect_timeout = std::chrono::duration_cast<std::chrono::milliseconds>(
      std::chrono::duration<double>(options.reconnect));
  return plan;
}

std::string late_share(const ClientStats& total) {
  const auto frames = static_cast<double>(std::max<std::uint64_t>(total.frames_sent, 1));
  return with_decimals(100 * static_cast<double>(total.late_frames) / frames, 2) + '%';
}

std::string rate_for_each(std::uint64_t bytes, const SwarmReport& report) {
  return as_bytes(static_cast<double>(bytes) / std::max(report.bot_seconds, 1e-3)) + "/s";
}

std::string swarm_status(const SwarmReport& report) {
  return with_commas(report.playing) + " playing, " + as_duration(report.seconds) +
         ", round trip " + with_decimals(report.round_trip.percentile(0.5), 1) + " ms, " +
         late_share(report.total) + " late, " + rate_for_each(report.total.bytes_down, report) +
         " down each";
}

std::string delay_summary(const DelayHistogram& delays) {
  std::string text;
  for (const Percentile& percentile : percentiles) {
    text += std::string(percentile.name) + ' ' +
            with_decimals(delays.percentile(percentile.share), 1) + " ms   ";
  }
  return delays.samples() == 0 ? "not measured" : text;
}

std::string swarm_as_text(const SwarmReport& report) {
  const ClientStats& total = report.total;
  const auto traffic = [&report](std::uint64_t bytes) {
    return as_bytes(static_cast<double>(bytes)) + ", " + rate_for_each(bytes, report) +
           " for each bot";
  };
  TextTable table({"joined", counted(report.joined, "bot") + " in " +
                                 counted(report.matches, "match", "matches") + ", for " +
                                 as_duration(report.seconds)});
  if (report.failed + report.forfeits.size() > 0) {
    table.add({"lost", with_commas(report.failed) + " failed, " +
                           with_commas(report.forfeits.size()) + " forfeited"});
  }
  table.add({"frames", with_commas(total.frames_sent) + " sent, " + with_commas(total.late_frames) +
                           " late (" + late_share(total) + ')'});
  table.add({"snapshots", with_commas(total.snapshots)});
  table.add({"reconnects", with_commas(total.reconnects)});
  if (total.rollbacks + total.desyncs > 0) {
    table.add({"rollbacks", with_commas(total.rollbacks) + ", of " +
                                counted(total.rolled_back_ticks, "tick") + " in all"});
    table.add({"desyncs", with_commas(total.desyncs)});
  }
  table.add({"up", traffic(total.bytes_up)});
  table.add({"down", traffic(total.bytes_down)});
  table.add({"round trip", delay_summary(report.round_trip)});
  table.add({"input delay", delay_summary(report.input_delay)});
  return (report.matches == 1 && report.result ? scoreboard(*report.result) + '\n' : "") +
         table.text();
}

void write_delays(JsonWriter& json, const DelayHistogram& delays) {
  if (delays.samples() == 0) {
    json.null();
    return;
  }
  json.begin_object().field("samples", delays.samples());
  for (const Percentile& percentile : percentiles) {
    json.key(percentile.name).value(delays.percentile(percentile.share), 3);
  }
  json.end_object();
}

std::string swarm_as_json(const SwarmReport& report) {
  const ClientStats& total = report.total;
  std::string text;
  JsonWriter json(text);
  json.begin_object().field("joined", report.joined).field("failed", report.failed);
  json.field("matches", report.matches).field("reconnects", total.reconnects);
  json.field("frames_sent", total.frames_sent).field("late_frames", total.late_frames);
  json.field("snapshots", total.snapshots).field("dropped_datagrams", total.dropped_datagrams);
  json.field("rollbacks", total.rollbacks).field("desyncs", total.desyncs);
  json.field("bytes_up", total.bytes_up).field("bytes_down", total.bytes_down);
  json.field("ticks", report.ticks).key("seconds").value(report.seconds, 3);
  json.key("bot_seconds").value(report.bot_seconds, 3);
  write_delays(json.key("round_trip_ms"), report.round_trip);
  write_delays(json.key("input_delay_ms"), report.input_delay);
  write_forfeits(json.key("forfeits"), report.forfeits);
  json.key("result");
  if (report.result) {
    write_result(json, *report.result);
  } else {
    json.null();
  }
  json.end_object();
  return text + '\n';
}

Exit run_bots(const Program& program, const BotCommandOptions& options) {
  constexpr std::size_t most_forfeits_shown = 8;
  const SwarmPlan plan = swarm_plan(program, options);
  allow_many_open_files();
  catch_interrupts();

  StatusLine status;
  std::size_t forfeits = 0;
  std::optional<std::string> report_path = options.desync_report;
  const auto save_first_desync = [&report_path](ByteView bytes) {
    if (const std::optional<std::string> path = std::exchange(report_path, {})) {
      OutputFile file(*path, OutputFile::Mode::atomic);
      file.write(bytes);
      file.close();
    }
  };
  const SwarmReport report = play_swarm(
      plan, {.progress = [&status](const SwarmReport& now) { status.show(swarm_status(now)); },
             .forfeited =
                 [&forfeits](const Forfeit& forfeit) {
                   if (++forfeits <= most_forfeits_shown) {
                     show_forfeit(forfeit);
                   }
                 },
             .failed = [](const std::string& reason) { report_error(reason); },
             .fell_back =
                 [](const std::string& reason) { log_warning(reason + "; playing by snapshots"); },
             .desynced = save_first_desync});
  status.clear();
  if (options.json || report.joined > 0) {
    print(options.json ? swarm_as_json(report) : swarm_as_text(report));
  }
  return report.failed + forfeits > 0 ? Exit::io_failed : Exit::success;
}

}  // namespace

void add_bot_command(CommandLine& line) {
  Command& command = line.add("bot", "Play on a server, with one bot or thousands",
                              "bot --connect 127.0.0.1:7777 --brain chase\n"
                              "bot --connect 127.0.0.1:7777 --count 200 --seconds 30\n"
                              "bot --connect 127.0.0.1:7777 --udp --delay 100 --loss 10");
  auto& options = command.keep<BotCommandOptions>();
  SwarmPlan& plan = options.plan;
  command.option("--connect HOST:PORT", plan.client.address, "The server").required();
  command.option("--count N", options.count, "How many bots, each with its own connection")
      .range(1, max_bot_count);
  command.option("--match NAME", plan.client.match, "The match to join, if not any with room");
  command.option("--name NAME", options.name, "The player's name, if not the brain's");
  command.option("--seat N", plan.first_seat, "The seat to take; further bots take the next ones")
      .range(0, max_seats - 1);
  command.option("--brain BRAIN", options.brain, "What plays");
  command.option("--seed N", plan.seed, "Seeds the brains and the simulated network");
  command
      .option("--seconds SECONDS", plan.seconds, "Leave after so long, if the match has not ended")
      .range(0.001, 1e9);
  command.option("--token TOKEN", plan.client.token, "From `token`, if the server asks for one");
  command.option("--server-key KEY", plan.client.server_key,
                 "With --udp: play with none but the holder of this public key");
  command.flag("--udp", plan.client.udp, "Play over UDP, and not TCP");
  command.flag("--rollback", plan.client.rollback.enabled,
               "Play by rollback, and not by snapshots");
  command.flag("--no-fall-back", options.no_fall_back, "Fail where rollback cannot be had");
  command.option("--input-delay MS", options.input_delay, "Roll back so much less").range(0, 1000);
  command.option("--desync-report FILE", options.desync_report,
                 "Save the first desync, for `diff`");
  command.option("--delay MS", options.delay, "Add so much to the round trip").range(0, 5000);
  command.option("--jitter MS", options.jitter, "Delay each packet by up to so much more")
      .range(0, 5000);
  command.option("--loss PERCENT", options.loss, "Lose so many packets in 100, each way")
      .range(0, 90);
  command.option("--reconnect SECONDS", options.reconnect, "How long to try after losing the link")
      .range(0, 86'400);
  declare_decide_every(command, plan.bots);
  declare_brain_options(command, plan.bots);
  command.json_flag(options.json);
  command.run = [&options](const Program& program) { return run_bots(program, options); };
}

}  // namespace reprise::cli
