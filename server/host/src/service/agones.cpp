#include "service/agones.hpp"

#include <cstdlib>

#include "hosting/host.hpp"
#include "http/http_client.hpp"
#include "reprise/io_error.hpp"

namespace reprise {

Address Agones::sidecar_address() {
  const char* const port = std::getenv("AGONES_SDK_HTTP_PORT");
  try {
    return Address::parse("127.0.0.1:" + std::string(port == nullptr ? "9358" : port));
  } catch (const InputError&) {
    reject("AGONES_SDK_HTTP_PORT is " + in_quotes(port) + ", which is not a port");
  }
}

Agones::Agones(Address sidecar, const hosting::Host& host, const Inheritance& inherited)
    : sidecar_(std::move(sidecar)),
      host_(host),
      ready_(inherited.has("agones /ready")),
      allocated_(inherited.has("agones /allocate")) {}

void Agones::start() {
  thread_ = std::thread([this] { report_until_stopped(); });
}

Agones::~Agones() {
  if (!thread_.joinable()) {
    return;
  }
  std::unique_lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  stop_signal_.notify_one();
  thread_.join();
}

void Agones::report_until_stopped() {
  using namespace std::chrono_literals;
  auto health_due = std::chrono::steady_clock::now();
  for (bool is_last = false; !is_last;) {
    report_state();
    if (const auto now = std::chrono::steady_clock::now();
        ready_ && now >= health_due && host_.responsive() && post("/health")) {
      health_due = now + 2s;
    }
    std::unique_lock lock(mutex_);
    is_last = stop_signal_.wait_for(lock, 200ms, [this] { return stopping_; });
  }
  if (ready_) {
    report_state();
  }
  for (int tries = 1; !host_.suspended() && !post("/shutdown") && tries < 3; ++tries) {
    std::this_thread::sleep_for(200ms);
  }
}

void Agones::report_state() {
  // The sidecar may start after the game does, so whatever fails is tried again.
  ready_ = ready_ || post_once("/ready");
  if (ready_ && !allocated_ && host_.context().metrics.matches_started.value() != 0) {
    allocated_ = post_once("/allocate");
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
    const int status = http_call(sidecar_, {.method = "POST", .target = path, .body = "{}"}).status;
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
