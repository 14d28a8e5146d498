#include "commands/replay/batch.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <filesystem>
#include <numeric>
#include <thread>

#include "checks/last_inputs.hpp"
#include "commands/replay/explanation.hpp"
#include "console/progress.hpp"
#include "io/quantities.hpp"
#include "reprise/io_error.hpp"
#include "text/utf8.hpp"
#include "transport/connection.hpp"

namespace reprise::cli {
namespace {

constexpr int max_workers = 256;

constexpr std::array report_texts{
    &FileReport::path, &FileReport::label,       &FileReport::headline,     &FileReport::details,
    &FileReport::json, &FileReport::first_field, &FileReport::result_change};

std::string pack_report(const FileReport& report) {
  Bytes bytes;
  ByteWriter out(bytes);
  out.varint(static_cast<std::uint64_t>(report.status));
  out.varint(static_cast<std::uint64_t>(report.exit));
  out.varint(report.ticks);
  out.integer(std::bit_cast<std::uint64_t>(report.seconds));
  for (const auto text : report_texts) {
    out.text(report.*text);
  }
  out.varint(report.unchecked);
  pack_checkmarks(report.states, out);
  for (const Profile::Entry& entry : report.profile.entries()) {
    out.text(entry.game);
    out.text(entry.name);
    out.signed_varint(entry.time.count());
  }
  return std::string(text_of(bytes));
}

FileReport unpack_report(std::string_view packed) {
  ByteReader in(bytes_of(packed));
  FileReport report;
  report.status = static_cast<ReplayStatus>(in.varint());
  report.exit = static_cast<Exit>(in.varint());
  report.ticks = static_cast<Tick>(in.varint());
  report.seconds = std::bit_cast<double>(in.integer<std::uint64_t>());
  for (const auto text : report_texts) {
    report.*text = in.text();
  }
  report.unchecked = static_cast<Tick>(in.varint());
  report.states = unpack_checkmarks(in);
  while (!in.done()) {
    report.profile.add(
        {std::string(in.text()), std::string(in.text()), Profile::Time(in.signed_varint())});
  }
  return report;
}

FileReport judge_one(const std::string& path, const Judge& judge, Pulse& pulse, bool profiles) {
  const auto began = std::chrono::steady_clock::now();
  FileReport report;
  Profile profile;
  try {
    const Profile::Scope scope(profiles ? &profile : nullptr, steady_now);
    if (std::error_code error;
        std::filesystem::is_symlink(path, error) && !std::filesystem::exists(path, error)) {
      throw IoError("it is a link to nothing");
    }
    report = judge(path, pulse);
  } catch (const ReplayError& error) {
    report = FileReport::of(path, {error.status, error.what()});
  } catch (const IoError& error) {
    report = FileReport::of(path, {ReplayStatus::damaged, error.what()});
    report.exit = Exit::io_failed;
    report.label = report.status_name();
  }
  report.profile = std::move(profile);
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return report;
}

FileReport report_death(const std::string& path, const WorkerResult& result) {
  Verdict verdict{ReplayStatus::crashed, "game code " + result.death, result.tick.value_or(0)};
  verdict.tick = result.tick;
  if (result.divergence) {
    verdict.message += ", after it had diverged on tick " + std::to_string(*result.divergence);
  }
  if (std::error_code error; result.tick && std::filesystem::is_regular_file(path, error)) {
    verdict.inputs = inputs_before(Source::file(path), *result.tick);
  }
  FileReport report = FileReport::of(path, verdict);
  report.death = verdict.message;
  return report;
}

/// The largest first, so that no worker starts a long one just as the others finish.
std::vector<std::size_t> working_order(const std::vector<std::string>& files) {
  std::vector<std::uintmax_t> sizes;
  for (const std::string& file : files) {
    std::error_code unreadable;
    sizes.push_back(std::filesystem::file_size(file, unreadable));
  }
  std::vector<std::size_t> order(files.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(sizes[b], a) < std::pair(sizes[a], b);
  });
  return order;
}

std::string headline_of(const Verdict& verdict) {
  std::string text;
  const Coverage& coverage = verdict.coverage;
  if (verdict.between) {
    text = "between ticks " + std::to_string(verdict.between->first) + " and " +
           std::to_string(verdict.between->last);
  } else if (verdict.tick) {
    text = "at tick " + std::to_string(*verdict.tick);
  } else if (coverage.unchecked != 0) {
    text = "compared on " + with_commas(coverage.compared) + " of " +
           counted(coverage.compared + coverage.unchecked, "tick");
  } else if (verdict.status == ReplayStatus::ok) {
    text = counted(verdict.ticks, "tick") + ", hash " + hash_text(verdict.hash);
  } else if (coverage.compared > 0) {
    text = "after " + counted(coverage.compared, "good tick");
  }
  return text + (text.empty() || verdict.message.empty() ? "" : ": ") + printable(verdict.message);
}

}  // namespace

FileReport FileReport::of(const std::string& path, const Verdict& verdict) {
  FileReport report{path, verdict.status, static_cast<Exit>(exit_code_of(verdict.status)),
                    verdict.ticks};
  report.label = name_of(verdict.status);
  report.headline = headline_of(verdict);
  report.details = explain(verdict);
  report.unchecked = verdict.coverage.unchecked;
  report.states = verdict.states;
  JsonWriter members(report.json);
  write_verdict(members, verdict);
  if (verdict.status == ReplayStatus::diverged) {
    const std::vector<FieldDifference>& fields = verdict.difference.fields;
    report.first_field = fields.empty() ? "(unknown)" : field_name(fields.front());
  }
  if (verdict.recorded_result) {
    report.result_change = cli::result_change(*verdict.recorded_result, *verdict.actual_result);
  }
  return report;
}

void declare_worker_options(Command& command, WorkerOptions& workers) {
  workers.jobs = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, max_workers);
  command.option("-j,--jobs N", workers.jobs, "Processes to work in at once").range(1, max_workers);
  command.option("--timeout SECONDS", workers.timeout, "Give up on a tick that takes longer")
      .range(0.1, 86400);
}

void BatchOptions::declare(Command& command) {
  declare_worker_options(command, workers);
  command.flag("--in-process", workers.in_process,
               "Fork no workers, for a debugger; a crash then ends the command");
  command.flag("-q,--quiet", quiet, "Leave out the files that are in order");
  command.json_flag(json);
}

std::vector<FileReport> judge_files(const std::vector<std::string>& files,
                                    const BatchOptions& options, const std::string& activity,
                                    const Judge& judge) {
  const std::vector<std::size_t> order = working_order(files);
  std::vector<FileReport> reports(files.size());
  ProgressBar bar(activity, files.size());
  bar.advance(0);
  run_workers(
      files.size(), options.workers,
      [&](std::size_t job, Pulse& pulse) {
        return pack_report(judge_one(files[order[job]], judge, pulse, options.profile));
      },
      [&](std::size_t job, const WorkerResult& result) {
        reports[order[job]] = result.death.empty() ? unpack_report(result.output)
                                                   : report_death(files[order[job]], result);
        bar.advance();
      });
  return reports;
}

}  // namespace reprise::cli
