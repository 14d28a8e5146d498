#include "service/agones.hpp"

#include <cstdlib>
#include <utility>

#include "hosting/host.hpp"
#include "json/json_value.hpp"
#include "reprise/io_error.hpp"
#include "service/match_request.hpp"

namespace reprise {
namespace {

const std::string match_annotation = "reprise/match";
const std::string drain_annotation = "reprise/drain";
/// Agones changes it each time that it allocates the server.
const std::string allocation_annotation = "agones.dev/last-allocated";
/// Remembered for the next process.
const std::string requested_key = "agones request";

constexpr std::chrono::milliseconds sidecar_interval{200};

/// Whether Kubernetes, Agones or this server has a use for an annotation.
bool is_system_annotation(std::string_view key) {
  const std::string_view domain = key.substr(0, std::min(key.find('/') + 1, key.size()));
  return domain == "reprise/" || domain.ends_with("agones.dev/") ||
         domain.ends_with("kubernetes.io/") || domain.ends_with("k8s.io/");
}

std::string annotation_of(const Metadata& annotations, const std::string& key) {
  const auto found = annotations.find(key);
  return found == annotations.end() ? std::string() : found->second;
}

}  // namespace

Address Agones::sidecar_address() {
  const char* const port = std::getenv("AGONES_SDK_HTTP_PORT");
  try {
    return Address::parse("127.0.0.1:" + std::string(port == nullptr ? "9358" : port));
  } catch (const InputError&) {
    reject("AGONES_SDK_HTTP_PORT is " + in_quotes(port) + ", which is not a port");
  }
}

Agones::GameServer Agones::GameServer::read(std::string_view json, bool is_watched) {
  const JsonValue parsed = JsonValue::parse(json);
  const JsonValue resource = is_watched ? parsed["result"] : parsed;
  GameServer found{resource["status"]["state"].text()};
  // The sidecar's releases differ in how they spell a field, and whether they send an empty one.
  for (const char* meta : {"object_meta", "objectMeta"}) {
    if (resource.has(meta) && resource[meta].has("annotations")) {
      const JsonValue annotations = resource[meta]["annotations"];
      for (const std::string& key : annotations.keys()) {
        found.annotations[key] = annotations[key].text();
      }
    }
  }
  return found;
}

Agones::Agones(const Address& sidecar, hosting::Host& host, const Inheritance& inherited)
    : host_(host),
      watch_client_("http://" + sidecar.text()),
      requested_(inherited.has(requested_key) ? inherited.value(requested_key) : ""),
      report_client_("http://" + sidecar.text()),
      ready_(inherited.has("agones /ready")),
      allocated_itself_(inherited.has("agones /allocate")) {}

void Agones::start() {
  watcher_.emplace([this](const std::stop_token& stop) {
    watch(stop);
    return sidecar_interval;
  });
  reporter_.emplace([this](const std::stop_token&) {
    report();
    return sidecar_interval / 4;
  });
}

Agones::~Agones() {
  if (!reporter_) {
    return;
  }
  reporter_.reset();
  watcher_.reset();
  if (ready_) {
    report_state();
  }
  for (int tries = 1; !host_.suspended() && !post("/shutdown") && tries < 3; ++tries) {
    std::this_thread::sleep_for(sidecar_interval);
  }
}

/// A sidecar keeps every watch until it exits, so one that answers is held open. Older ones send
/// nothing until the next change, so each watch follows a plain request, and a silent one is short.
void Agones::watch(const std::stop_token& stop) {
  constexpr std::size_t max_line_bytes = std::size_t{4} << 20U;
  std::string unread;
  const auto take_lines = [&](std::string_view piece) {
    unread += piece;
    for (std::size_t end = 0; (end = unread.find('\n')) != std::string::npos;) {
      follow(std::string_view(unread).substr(0, end), true);
      unread.erase(0, end + 1);
    }
    return unread.size() <= max_line_bytes;
  };
  try {
    follow(watch_client_.call({.target = "/gameserver"}, stop).body, false);
    watch_client_.call({.target = "/watch/gameserver",
                        .timeout = std::chrono::seconds(5),
                        .on_body = take_lines,
                        .endless = true},
                       stop);
  } catch (const IoError&) {  // NOLINT(bugprone-empty-catch): the other thread reports it
  }
}

void Agones::follow(std::string_view json, bool is_watched) {
  GameServer now;
  try {
    now = GameServer::read(json, is_watched);
  } catch (const InputError&) {
    return;  // It answers with an error until it has the resource.
  }
  const bool is_allocated = now.state == "Allocated";
  const std::string allocation = "at " + annotation_of(now.annotations, allocation_annotation) +
                                 annotation_of(now.annotations, match_annotation);
  const bool is_new = is_allocated && std::exchange(allocation_, allocation) != allocation;
  if (is_new) {
    take_allocation(now.annotations);
  }
  const std::scoped_lock lock(mutex_);
  seen_ = std::move(now);
  allocated_at_ = is_new ? steady_now() : allocated_at_;
}

void Agones::take_allocation(const Metadata& annotations) {
  Metadata metadata;
  for (const auto& [key, value] : annotations) {
    try {
      if (!is_system_annotation(key)) {
        add_metadata(metadata, key, value);
      }
    } catch (const InputError& error) {
      host_.context().warn(std::string("an annotation is left out: ") + error.what());
    }
  }
  host_.allocate(std::move(metadata));
  if (annotations.contains(match_annotation)) {
    start_match(annotations.at(match_annotation),
                annotation_of(annotations, allocation_annotation));
  }
}

void Agones::start_match(const std::string& request, const std::string& allocation) {
  const hosting::Context& context = host_.context();
  const auto refuse = [&context](const std::string& why, bool /*is_input_error*/) {
    context.warn("the allocation's " + match_annotation + " makes no match: " + why);
  };
  try {
    const auto asked = MatchRequest::read(request, "agones " + allocation + request, context);
    const std::string& mark = asked.plan.booking.request.key;
    if (std::exchange(requested_, mark) != mark) {
      host_.create(asked.name, asked.plan, {}, refuse);
      context.environment.remember(requested_key, mark);
    }
  } catch (const InputError& error) {
    refuse(error.what(), true);
  } catch (const hosting::Refusal& refusal) {
    refuse(refusal.what(), true);
  }
}

void Agones::report() {
  // The sidecar may start after the game does, so whatever fails is tried again.
  if (const Instant now = steady_now(); now >= health_due_ && host_.responsive()) {
    health_due_ = now + (post("/health") ? Instant(std::chrono::seconds(2)) : sidecar_interval);
  }
  report_state();
  drain_if_unwanted();
}

void Agones::report_state() {
  std::unique_lock lock(mutex_);
  const std::string state = seen_ ? seen_->state : "";
  const bool is_allocated = allocated_at_.has_value();
  lock.unlock();
  if (state.empty()) {
    return;
  }
  // To say "ready" after a restart would offer an allocated server to others.
  ready_ = ready_ || state == "Allocated" || state == "Reserved" || post_once("/ready");
  if (ready_ && !is_allocated && !allocated_itself_ &&
      host_.context().metrics.matches_started.value() != 0) {
    allocated_itself_ = post_once("/allocate");
  }
}

void Agones::drain_if_unwanted() {
  const Instant now = steady_now();
  const Instant patience = host_.context().config.limits.wait_for_no_shows();
  last_busy_ = host_.listings().empty() ? last_busy_ : now;
  std::unique_lock lock(mutex_);
  // Until then, those who were sent here may still be on their way.
  if (!allocated_at_ || now - *allocated_at_ < patience || host_.draining()) {
    return;
  }
  const bool is_marked = seen_->annotations.contains(drain_annotation);
  lock.unlock();
  const bool is_idle = now - last_busy_ >= patience;
  if (is_idle) {
    host_.context().warn("the server is allocated, but no player has come within no_show_ms");
  }
  if (is_idle || is_marked) {
    host_.drain();
  }
}

bool Agones::post_once(const std::string& path) {
  const bool posted = post(path);
  if (posted) {
    host_.context().environment.remember("agones " + path, "yes");
  }
  return posted;
}

bool Agones::post(const std::string& path) {
  std::string problem;
  try {
    const int status = report_client_.call({.method = "POST", .target = path, .body = "{}"}).status;
    problem = status == 200 ? "" : "POST " + path + " gave status " + std::to_string(status);
  } catch (const IoError& error) {
    problem = error.what();
  }
  if (!std::exchange(failing_, !problem.empty()) && failing_) {
    host_.context().warn("cannot report to the Agones sidecar, and will keep trying: " + problem);
  }
  return !failing_;
}

}  // namespace reprise
