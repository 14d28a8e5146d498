#include "service/upkeep.hpp"

namespace reprise {

Upkeep::Upkeep(const ServerConfig& config, hosting::Host& host, const hosting::ReplayFolder* folder)
    : config_(config), host_(host), folder_(folder), secrets_(config, host) {
  if (!config.results.url.empty()) {
    courier_.emplace(config.results,
                     folder != nullptr
                         ? std::optional(folder->match_files(hosting::MatchFile::result))
                         : std::nullopt,
                     host.context());
  }
  if (folder != nullptr) {
    retention_.emplace(config.retention, *folder, host.context(),
                       [this](const std::string& id) { return courier_ && courier_->holds(id); });
  }
}

void Upkeep::take_result(const HostEvent& ended) {
  if (courier_) {
    courier_->add(ended.id, ended.report);
  }
}

void Upkeep::start() {
  if (!config_.secret_file.empty()) {
    secrets_.look();  // After a crash, the configuration's may be long out of date.
    watching_.emplace([this](const std::stop_token&) {
      secrets_.look();
      return std::chrono::milliseconds(500);
    });
  }
  if (folder_ != nullptr) {
    take_up_results();
    sweeping_.emplace([this](const std::stop_token& stop) { return retention_->sweep(stop); });
  }
  if (courier_) {
    courier_->start();
  }
}

void Upkeep::take_up_results() {
  const hosting::MatchFiles results = folder_->match_files(hosting::MatchFile::result);
  // Its process died between the result and the replay's ending, so it will end again.
  for (const auto& listing : host_.listings()) {
    results.remove(listing->label.id);
  }
  const std::vector<std::string> ids = results.ids();
  if (!courier_ && !ids.empty()) {
    host_.context().warn("the folder has results to deliver, but there is no --results-url");
  }
  for (const std::string& id : ids) {
    if (courier_ && !folder_->is_being_written(id)) {
      courier_->add(id, {});
    }
  }
}

bool Upkeep::finish() {
  sweeping_.reset();
  // After a suspension the next server is waiting, and will deliver them.
  const Instant patience = host_.suspended() ? Instant() : config_.host.limits.last_results;
  const bool lost_none = !courier_ || courier_->finish(patience);
  watching_.reset();
  return lost_none;
}

}  // namespace reprise
