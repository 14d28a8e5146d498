#include "service/monitoring.hpp"

#include <unistd.h>

#include <ctime>
#include <fstream>

#include "hosting/host.hpp"
#include "http/http_server.hpp"
#include "process/open_files.hpp"
#include "service/result_courier.hpp"
#include "sockets/udp_server.hpp"

namespace reprise {
namespace {

HttpResponse health_of(const hosting::Host& host) {
  if (!host.responsive()) {
    return {.status = 503, .body = R"({"status":"stalled"})"};
  }
  return {.body = host.draining() ? R"({"status":"draining"})" : R"({"status":"ok"})"};
}

void write_attendance(hosting::MetricsWriter& out, const hosting::Host& host) {
  const auto listings = host.listings();
  std::size_t players = 0;
  std::size_t spectators = 0;
  for (const auto& listing : listings) {
    const hosting::Listing::Attendance attendance = listing->attendance();
    players += attendance.players.size();
    spectators += attendance.spectators;
  }
  out.gauge("reprise_matches", "Matches running.", static_cast<double>(listings.size()));
  out.gauge("reprise_players", "Seats held, connected or not.", static_cast<double>(players));
  out.gauge("reprise_spectators", "Spectators watching.", static_cast<double>(spectators));
  out.gauge("reprise_connections", "Connections open, on any transport.",
            static_cast<double>(host.connections()));
}

void write_datagrams(hosting::MetricsWriter& out, const udp::ListenerStats& stats) {
  out.counter("reprise_sent_datagrams_total", "UDP datagrams sent.",
              static_cast<double>(stats.sent));
  out.head("reprise_received_datagrams_total", "UDP datagrams, by what became of them.", "counter");
  for (std::size_t i = 0; i < stats.received.size(); ++i) {
    out.sample(
        "reprise_received_datagrams_total{verdict=\"" + std::string(udp::verdict_names[i]) + "\"}",
        static_cast<double>(stats.received[i]));
  }
}

void write_results(hosting::MetricsWriter& out, const ResultCourier::Counts& counts) {
  out.gauge("reprise_waiting_results", "Results that the backend has yet to take.",
            static_cast<double>(counts.waiting));
  out.counter("reprise_delivered_results_total", "Results that the backend has taken.",
              static_cast<double>(counts.delivered));
  out.counter("reprise_result_failures_total", "Attempts to deliver a result that failed.",
              static_cast<double>(counts.failures));
}

/// Under the names that Prometheus's own client libraries use.
void write_process(hosting::MetricsWriter& out) {
  out.counter("process_cpu_seconds_total", "User and system CPU time.",
              static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  double mapped_pages = 0;
  double resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages) {
    out.gauge("process_resident_memory_bytes", "Resident memory.",
              resident_pages * static_cast<double>(::sysconf(_SC_PAGESIZE)));
  }
  if (const std::optional<int> descriptors = count_open_files()) {
    out.gauge("process_open_fds", "Open file descriptors.", *descriptors);
  }
}

}  // namespace

void serve_monitoring(HttpServer& http, const hosting::Host& host, const UdpServer& udp,
                      const ResultCourier* courier) {
  http.route("GET", "/healthz", [&host](const HttpRequest&) { return health_of(host); });
  http.route("GET", "/metrics", [&host, &udp, courier](const HttpRequest&) {
    HttpResponse response{.content_type = "text/plain; version=0.0.4; charset=utf-8"};
    hosting::MetricsWriter out(response.body);
    write_attendance(out, host);
    write_metrics(out, host.context().metrics);
    write_datagrams(out, udp.stats());
    write_results(out, courier != nullptr ? courier->counts() : ResultCourier::Counts());
    write_process(out);
    return response;
  });
}

}  // namespace reprise
