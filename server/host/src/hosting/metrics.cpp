#include "hosting/metrics.hpp"

#include <algorithm>
#include <charconv>

#include "text/utf8.hpp"

namespace reprise::hosting {
namespace {

double in_seconds(Instant duration) { return std::chrono::duration<double>(duration).count(); }

std::string plain_decimal(double value) {
  std::array<char, 64> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value,
                                       std::chars_format::fixed)
                             .ptr};
}

std::string label(std::string_view name, std::string_view value) {
  std::string text = std::string(name) + "=\"";
  for (const char letter : printable(value)) {
    text += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  }
  return text + '"';
}

void write_profile(MetricsWriter& out, const Profile& profile) {
  if (profile.entries().front().time == Instant::zero()) {
    return;
  }
  out.head("reprise_phase_seconds_total", "Time of the match threads, by phase.", "counter");
  for (const auto& [game, name, time] : profile.entries()) {
    if (game.empty()) {
      out.sample("reprise_phase_seconds_total{" + label("phase", name) + '}', in_seconds(time));
    }
  }
  out.head("reprise_system_seconds_total", "Time of the games' systems.", "counter");
  for (const auto& [game, name, time] : profile.entries()) {
    if (!game.empty()) {
      const std::string labels = label("game", game) + ',' + label("system", name);
      out.sample("reprise_system_seconds_total{" + labels + '}', in_seconds(time));
    }
  }
}

}  // namespace

const std::array<Instant, Histogram::bounded_buckets> Histogram::bounds = [] {
  constexpr std::array<std::int64_t, 6> tenths{10, 15, 20, 30, 50, 70};
  std::array<Instant, bounded_buckets> all{};
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i] = i < tenths.size() ? Instant(tenths[i] * 100) : all[i - tenths.size()] * 10;
  }
  return all;
}();

void Histogram::add(Instant duration) {
  buckets_[static_cast<std::size_t>(std::ranges::lower_bound(bounds, duration) - bounds.begin())]
      .add();
  nanoseconds_.add(static_cast<std::uint64_t>(duration.count()));
}

void MetricsWriter::head(std::string_view name, std::string_view help, std::string_view type) {
  out_->append("# HELP ").append(name).append(" ").append(help);
  out_->append("\n# TYPE ").append(name).append(" ").append(type).append("\n");
}

void MetricsWriter::sample(std::string_view name, double value) {
  out_->append(name).append(" ").append(plain_decimal(value)).append("\n");
}

void MetricsWriter::counter(std::string_view name, std::string_view help, double value) {
  head(name, help, "counter");
  sample(name, value);
}

void MetricsWriter::gauge(std::string_view name, std::string_view help, double value) {
  head(name, help, "gauge");
  sample(name, value);
}

void MetricsWriter::histogram(std::string_view stem, std::string_view help,
                              const Histogram& durations) {
  const std::string name = std::string(stem) + "_seconds";
  head(name, help, "histogram");
  double count = 0;
  for (std::size_t i = 0; i <= Histogram::bounded_buckets; ++i) {
    count += static_cast<double>(durations.bucket(i));
    const std::string bound =
        i < Histogram::bounded_buckets ? plain_decimal(in_seconds(Histogram::bounds[i])) : "+Inf";
    sample(name + "_bucket{le=\"" + bound + "\"}", count);
  }
  sample(name + "_sum", in_seconds(durations.sum()));
  sample(name + "_count", count);
}

void write_metrics(MetricsWriter& out, const Metrics& metrics) {
  const auto total = [&out](const std::string& name, std::string_view help, const Counter& count) {
    out.counter("reprise_" + name + "_total", help, static_cast<double>(count.value()));
  };
  out.histogram("reprise_tick_duration", "Time to play and record one tick of one match.",
                metrics.tick_duration);
  out.histogram("reprise_tick_lateness", "How long after its due time a tick began.",
                metrics.tick_lateness);
  total("ticks", "Ticks played, over all matches.", metrics.ticks);
  total("tick_overruns", "Ticks that ended after the next was due.", metrics.overruns);
  total("skipped_ticks", "Time given up after stalls, in ticks.", metrics.skipped_ticks);
  total("input_frames", "Action frames taken.", metrics.frames);
  total("late_input_frames", "Frames that came after their tick.", metrics.late_frames);
  total("duplicate_input_frames", "Frames that came again.", metrics.duplicate_frames);
  total("missing_input_frames", "Ticks played without a frame from a seat that times its frames.",
        metrics.missing_frames);
  total("snapshots", "Snapshots sent.", metrics.snapshots);
  total("keyframes", "Keyframes sent to rollback clients that joined or lost step.",
        metrics.keyframes);
  total("stale_rows", "Rows that a snapshot left out of date or unsent, to fit its byte budget.",
        metrics.stale_rows);
  total("commands", "Commands taken from clients, of text and typed.", metrics.commands);
  total("event_bytes", "Bytes of the game's events sent to clients.", metrics.event_bytes);
  total("chat_lines", "Lines of chat passed on.", metrics.chat_lines);
  total("received_bytes", "Bytes of messages from clients.", metrics.bytes_received);
  total("sent_bytes", "Bytes of messages to clients.", metrics.bytes_sent);
  total("accepted_connections", "Connections that came, on any transport.", metrics.connections);
  total("refusals", "Connections turned away, or dropped for a fault.", metrics.refusals);
  total("reconnects", "Seats that were taken back.", metrics.reconnects);
  total("started_matches", "Matches started or resumed.", metrics.matches_started);
  total("ended_matches", "Matches that ended, for any reason.", metrics.matches_ended);
  total("game_errors", "Matches that ended because game code failed.", metrics.game_errors);
  total("slow_matches", "Matches that were ended for taking their thread's time.",
        metrics.slow_matches);
  total("recorder_stalls", "Times that a match stopped waiting for the disk.",
        metrics.recorder_stalls);
  total("recorded_bytes", "Bytes of replay made.", metrics.recorded_bytes);
  total("recorder_errors", "Recordings that were lost.", metrics.recorder_errors);
  write_profile(out, metrics.profile.total());
}

}  // namespace reprise::hosting
