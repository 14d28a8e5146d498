#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "platform/profile.hpp"
#include "transport/connection.hpp"

namespace reprise::hosting {

/// Any thread may add to it.
class Counter {
 public:
  void add(std::uint64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
  std::uint64_t value() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> value_ = 0;
};

/// Durations from a microsecond to ten seconds, in six buckets for each power of ten.
class Histogram {
 public:
  static constexpr std::size_t bounded_buckets = 43;
  static const std::array<Instant, bounded_buckets> bounds;

  void add(Instant duration);
  /// The bucket after the bounded ones holds all that is longer.
  std::uint64_t bucket(std::size_t index) const { return buckets_[index].value(); }
  Instant sum() const { return Instant(nanoseconds_.value()); }

 private:
  std::array<Counter, bounded_buckets + 1> buckets_;
  Counter nanoseconds_;
};

/// The profiles of all threads, which each adds its own to.
class SharedProfile {
 public:
  void take(Profile& own) {
    const std::scoped_lock lock(mutex_);
    total_.take(own);
  }
  Profile total() const {
    const std::scoped_lock lock(mutex_);
    return total_;
  }

 private:
  mutable std::mutex mutex_;
  Profile total_;
};

/// `write_metrics` says what each one counts.
struct Metrics {
  Histogram tick_duration;
  Histogram tick_lateness;
  Counter ticks;
  Counter overruns;
  Counter skipped_ticks;
  Counter frames;
  Counter late_frames;
  Counter duplicate_frames;
  Counter missing_frames;
  Counter snapshots;
  Counter keyframes;
  Counter stale_rows;
  Counter commands;
  Counter event_bytes;
  Counter chat_lines;
  Counter bytes_received;
  Counter bytes_sent;
  Counter connections;
  Counter refusals;
  Counter reconnects;
  Counter matches_started;
  Counter matches_ended;
  Counter game_errors;
  Counter slow_matches;
  Counter recorder_stalls;
  Counter recorded_bytes;
  Counter recorder_errors;
  SharedProfile profile;
};

/// Appends Prometheus's text format to a string.
class MetricsWriter {
 public:
  explicit MetricsWriter(std::string& out) : out_(&out) {}

  void counter(std::string_view name, std::string_view help, double value);
  void gauge(std::string_view name, std::string_view help, double value);
  /// As `STEM_seconds`.
  void histogram(std::string_view stem, std::string_view help, const Histogram& durations);
  /// For a metric with labels: its head once, and then each sample.
  void head(std::string_view name, std::string_view help, std::string_view type);
  void sample(std::string_view name, double value);

 private:
  std::string* out_;
};

void write_metrics(MetricsWriter& out, const Metrics& metrics);

}  // namespace reprise::hosting
