#include "service/result_courier.hpp"

#include <bit>
#include <utility>

#include "access/keys.hpp"
#include "http/http_client.hpp"
#include "io/files.hpp"
#include "io/quantities.hpp"
#include "json/json_value.hpp"
#include "reprise/io_error.hpp"

namespace reprise {
namespace {

/// It doubles from half a second to a minute. Chance keeps a fleet's servers from trying together.
Instant retry_delay(unsigned failures) {
  const Instant full = std::min<Instant>(std::chrono::milliseconds(250 << std::min(failures, 8U)),
                                         std::chrono::minutes(1));
  return full - (full / 4 * static_cast<int>(random_number() % 256) / 256);
}

}  // namespace

ResultCourier::ResultCourier(ResultsConfig config, std::optional<hosting::MatchFiles> match_files,
                             const hosting::Context& context)
    : config_(std::move(config)), match_files_(std::move(match_files)), context_(context) {}

void ResultCourier::add(const std::string& id, std::string report) {
  if (match_files_ && match_files_->has(id)) {
    report = {};
  } else if (report.empty()) {
    return;  // An earlier process has delivered it.
  }
  std::unique_lock lock(mutex_);
  if (!report.empty() && in_memory_ >= max_in_memory) {
    lost_any_ = true;
    lock.unlock();
    context_.warn("the result " + id + " is lost: " + with_commas(max_in_memory) +
                  " are waiting that are not on disk");
  } else if (!parcels_.contains(id)) {
    in_memory_ += report.empty() ? 0 : 1;
    parcels_[id].report = std::move(report);
    due_.emplace(steady_now(), id);
    changed_.notify_all();
  }
}

void ResultCourier::start() {
  for (int count = 0; count < threads; ++count) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

void ResultCourier::work(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  HttpClient client(config_.url, config_.ca_file);
  std::unique_lock lock(mutex_);
  const auto next_due = [this] { return due_.empty() ? Instant::max() : due_.begin()->first; };
  while (!stop.stop_requested()) {
    if (const Instant due = next_due(); due > steady_now()) {
      changed_.wait_for(lock, stop, std::min<Instant>(due - steady_now(), 1h),
                        [&] { return next_due() != due; });
      continue;
    }
    const std::string id = due_.extract(due_.begin()).mapped();
    Parcel& parcel = parcels_.at(id);
    lock.unlock();
    const std::optional<std::string> problem = deliver(client, id, parcel.report, stop);
    if (problem && !stop.stop_requested() && std::has_single_bit(++parcel.failures)) {
      context_.report({.kind = HostEvent::Kind::result_delayed, .detail = *problem, .id = id});
    }
    lock.lock();
    if (problem) {
      ++counts_.failures;
      due_.emplace(steady_now() + retry_delay(parcel.failures), id);
    } else {
      in_memory_ -= parcel.report.empty() ? 0 : 1;
      parcels_.erase(id);
    }
    changed_.notify_all();
    // However many wait, a backend that is failing gets only a few requests a second.
    changed_.wait_for(lock, stop, problem ? 250ms : 0ms, [] { return false; });
  }
}

std::optional<std::string> ResultCourier::deliver(HttpClient& client, const std::string& id,
                                                  std::string report, const std::stop_token& stop) {
  std::string match;
  try {
    if (report.empty()) {
      std::optional<std::string> kept = match_files_->read(id);
      if (!kept) {
        return std::nullopt;  // The operator has taken it away.
      }
      report = std::move(*kept);
    }
    match = JsonValue::parse(report)["match"].text();
    if (std::optional<std::string> problem = post(client, id, report, stop)) {
      return problem;
    }
  } catch (const IoError& error) {
    return error.what();
  } catch (const InputError& error) {
    context_.warn(quoted_path(match_files_->path(id).string()) +
                  " is damaged, and is left unsent: " + error.what());
    return std::nullopt;
  }
  if (match_files_) {
    match_files_->remove(id);
  }
  context_.report({.kind = HostEvent::Kind::result_delivered, .match = match, .id = id});
  const std::scoped_lock lock(mutex_);
  ++counts_.delivered;
  return std::nullopt;
}

std::optional<std::string> ResultCourier::post(HttpClient& client, const std::string& id,
                                               const std::string& report,
                                               const std::stop_token& stop) const {
  HttpCall call{.method = "POST",
                .body = report,
                .headers = {{"Idempotency-Key", id}},
                .timeout = context_.config.limits.result_timeout,
                .on_body = [](std::string_view) { return true; }};
  if (const std::string secret = context_.keyring.secrets().own; !secret.empty()) {
    call.headers.emplace_back("Reprise-Signature", "sha256=" + to_hex(keyed_hash(secret, report)));
  }
  const int status = client.call(call, stop).status;
  return status / 100 == 2 ? std::nullopt
                           : std::optional("the backend answered " + std::to_string(status));
}

bool ResultCourier::finish(Instant patience) {
  std::unique_lock lock(mutex_);
  for (const auto& [due, id] : std::exchange(due_, {})) {
    due_.emplace(Instant(), id);
  }
  changed_.notify_all();
  changed_.wait_for(lock, patience, [this] { return parcels_.empty(); });
  lock.unlock();
  threads_.clear();
  if (const std::size_t on_disk = parcels_.size() - in_memory_; on_disk != 0) {
    context_.warn("the next server in this folder is left " + counted(on_disk, "result") +
                  " to deliver");
  }
  if (in_memory_ != 0) {
    context_.warn("the backend has not taken " + counted(in_memory_, "result") +
                  " that could not be kept on disk, and never will");
  }
  return in_memory_ == 0 && !lost_any_;
}

bool ResultCourier::holds(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  return parcels_.contains(id);
}

ResultCourier::Counts ResultCourier::counts() const {
  const std::scoped_lock lock(mutex_);
  return {parcels_.size(), counts_.delivered, counts_.failures};
}

}  // namespace reprise
