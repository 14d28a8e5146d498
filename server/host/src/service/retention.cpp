#include "service/retention.hpp"

#include <algorithm>
#include <utility>

#include "file/reader.hpp"
#include "hosting/resume_facts.hpp"

namespace reprise::hosting {
namespace {

using FileClock = std::filesystem::file_time_type::clock;

struct KeptReplay {
  std::filesystem::file_time_type written;
  std::string id;
  double megabytes = 0;
};

std::vector<KeptReplay> oldest_first(const ReplayFolder& folder) {
  std::vector<KeptReplay> replays;
  for (const std::string& id : folder.ids()) {
    std::error_code gone;
    const auto written = std::filesystem::last_write_time(folder.path(id), gone);
    const auto bytes = gone ? 0 : std::filesystem::file_size(folder.path(id), gone);
    if (!gone) {
      replays.push_back({written, id, static_cast<double>(bytes) / 1e6});
    }
  }
  std::ranges::stable_sort(replays, {}, &KeptReplay::written);
  return replays;
}

}  // namespace

Instant Retention::sweep(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  const bool has_limits = config_.days != 0 || config_.megabytes != 0;
  const Instant began = steady_now();
  try {
    forget_requests();
    if (has_limits) {
      remove_replays(stop);
    }
  } catch (const std::filesystem::filesystem_error& error) {
    warn_once("cannot look for old replays: " + error.code().message());
  }
  // However large the folder, this takes a hundredth of a core or so.
  return std::clamp<Instant>(100 * (steady_now() - began), has_limits ? 1s : 60s, 10min);
}

void Retention::forget_requests() const {
  const MatchFiles requests = folder_.match_files(MatchFile::request);
  const auto oldest = FileClock::now() - context_.config.limits.repeat;
  for (const std::string& id : requests.ids()) {
    if (std::error_code gone; std::filesystem::last_write_time(requests.path(id), gone) < oldest) {
      requests.remove(id);
    }
  }
}

void Retention::remove_replays(const std::stop_token& stop) {
  using Days = std::chrono::duration<double, std::chrono::days::period>;
  const std::vector<KeptReplay> replays = oldest_first(folder_);
  double total = 0;
  for (const KeptReplay& replay : replays) {
    total += replay.megabytes;
  }
  const auto is_too_large = [&] { return config_.megabytes != 0 && total > config_.megabytes; };
  for (const KeptReplay& replay : replays) {
    const bool is_too_old =
        config_.days != 0 && FileClock::now() - replay.written > Days(config_.days);
    if (stop.stop_requested() || !(is_too_old || is_too_large())) {
      break;
    }
    const std::string path = folder_.path(replay.id);
    if (may_remove(replay.id) && std::filesystem::remove(path)) {
      total -= replay.megabytes;
      context_.report({.kind = HostEvent::Kind::replay_removed,
                       .detail = is_too_old ? "past --keep-days" : "past --keep-megabytes",
                       .replay = path,
                       .id = replay.id});
    }
  }
  if (!is_too_large()) {
    has_warned_ = false;
  } else if (!stop.stop_requested()) {
    warn_once(
        "the replays take more than --keep-megabytes, but those that are left are unfinished, have "
        "a result to deliver, or were not recorded here");
  }
}

bool Retention::may_remove(const std::string& id) const {
  if (folder_.is_being_written(id) || folder_.match_files(MatchFile::result).has(id) ||
      owes_result_(id)) {
    return false;
  }
  try {
    ReplayReader reader(folder_.read(id));
    const std::optional<ResumeFacts> facts = ResumeFacts::from(reader.header().metadata);
    return reader.ending() && facts && facts->id == id;
  } catch (const std::runtime_error&) {
    return false;
  }
}

void Retention::warn_once(const std::string& what) {
  if (!std::exchange(has_warned_, true)) {
    context_.warn(what);
  }
}

}  // namespace reprise::hosting
