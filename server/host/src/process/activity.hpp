#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "codec/bytes.hpp"

namespace reprise {

/// What one thread is doing, in memory that its supervisor can read while it runs and once it has
/// died. Only that thread writes it. All zeros is idle, so untouched pages cost nothing.
class Activity {
 public:
  static constexpr std::size_t capacity = std::size_t{2} << 20U;

  /// Setting up may take ten times as long as playing before it counts as a hang.
  enum class Work : std::uint8_t { none, playing, setting_up };

  /// The thread is at this work for as long as the scope lives. With no activity it does nothing.
  class Scope {
   public:
    Scope(Activity* activity, ByteView description, Work work = Work::playing);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

    /// Shows that the work has not hung.
    void progress();

   private:
    Activity* activity_;
  };

  /// A description starts with a sized text that names what is worked on.
  static std::string_view subject_of(ByteView description) {
    const auto size = description.empty() ? 0 : std::to_integer<std::size_t>(description[0]);
    return text_of(description).substr(0, 1 + size);
  }

  /// Adds to the description, which counts as progress.
  void add(ByteView more);
  /// Safe in a signal handler.
  void mark_faulted() { faulted_.store(true, relaxed); }
  void set_thread(int id) { thread_.store(id, relaxed); }

  Work work() const { return work_.load(relaxed); }
  /// Changes with each scope and each progress.
  std::uint64_t beats() const { return beats_.load(relaxed); }
  bool faulted() const { return faulted_.load(relaxed); }
  int thread() const { return thread_.load(relaxed); }
  /// Only once the thread has stopped.
  Bytes description() const;

 private:
  static constexpr auto relaxed = std::memory_order_relaxed;
  void beat() { beats_.store(beats() + 1, relaxed); }

  std::atomic<std::uint64_t> beats_;
  std::atomic<std::size_t> size_;
  std::atomic<int> thread_;
  std::atomic<Work> work_;
  std::atomic<bool> faulted_;
  std::array<std::byte, capacity> description_;
};

}  // namespace reprise
