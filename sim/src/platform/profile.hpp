#pragma once

// Where a thread's time goes, for `--profile`. With no profile in use, nothing reads a clock.

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

class Profile {
 public:
  using Time = std::chrono::nanoseconds;
  using Clock = Time (*)();

  /// A phase, or one of a game's systems.
  struct Entry {
    std::string game;  ///< empty for a phase
    std::string name;
    Time time{};
  };

  /// Charges what this thread does to a profile, or to none, for as long as it lasts.
  class Scope {
   public:
    Scope(Profile* profile, Clock clock);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Profile* outer_;
  };

  /// Charges the time from now to a phase. When it ends, the phase that it interrupted goes on.
  class Lap {
   public:
    explicit Lap(std::string_view phase) : profile_(in_use) {
      if (profile_ != nullptr) [[unlikely]] {
        outer_ = profile_->turn_to({}, phase);
      }
    }
    Lap(const Lap&) = delete;
    Lap& operator=(const Lap&) = delete;
    ~Lap() {
      if (profile_ != nullptr) [[unlikely]] {
        profile_->turn_to(outer_);
      }
    }

    void next(std::string_view phase) const { next({}, phase); }
    void next(std::string_view game, std::string_view system) const {
      if (profile_ != nullptr) [[unlikely]] {
        profile_->turn_to(game, system);
      }
    }

   private:
    Profile* profile_;
    std::size_t outer_ = 0;
  };

  /// In the order in which each first ran. The first, `other`, has what no lap took.
  const std::vector<Entry>& entries() const { return entries_; }
  void add(const Entry& entry);
  /// Moves all of another's time to this one.
  void take(Profile& other);

 private:
  static constinit inline thread_local Profile* in_use = nullptr;

  std::size_t find(std::string_view game, std::string_view name);
  /// Each gives the entry that was being charged.
  std::size_t turn_to(std::string_view game, std::string_view name);
  std::size_t turn_to(std::size_t entry);

  std::vector<Entry> entries_{{{}, "other"}};
  std::size_t charged_ = 0;
  Clock clock_ = nullptr;
  Time since_{};
};

}  // namespace reprise
