#pragma once

// What a thread says of the match that it is working on, in memory that outlives the process:
//
//   id | name | stage | first tick | for each tick that the disk may lack: its record, its hash
//
// A last record with no hash is that of the tick being played.

#include <deque>
#include <optional>
#include <string>

#include "process/activity.hpp"
#include "reprise/input/record.hpp"

namespace reprise::hosting {

/// What a dead process was doing.
struct CrashReport {
  enum class Stage : std::uint8_t { starting, resuming, playing };
  struct PlayedTick {
    TickRecord record;
    std::uint64_t hash = 0;
  };

  /// Throws DecodeError.
  static CrashReport decode(ByteView bytes);

  std::string id;
  std::string name;
  Stage stage = Stage::starting;
  Tick first_tick = 0;
  std::vector<PlayedTick> ticks;
  std::optional<TickRecord> fatal_record;  ///< none if it died between ticks
  bool whole = true;                       ///< false if the ticks did not fit
};

/// The report for work that plays no new tick.
Bytes crash_report_of(CrashReport::Stage stage, const std::string& id, const std::string& name,
                      Tick first_tick = 0);

/// Keeps the report of a match in play up to date.
class CrashReporter {
 public:
  CrashReporter(const std::string& id, const std::string& name, Tick tick);

  /// For as long as the result lives, this thread works on the match.
  Activity::Scope enter(Activity* activity);
  void begin_tick(const TickRecord& record);
  void end_tick(std::uint64_t hash);
  /// The disk has all the ticks before this one.
  void forget_before(Tick tick);

 private:
  void publish(std::size_t from);

  Tick first_tick_;
  Bytes report_;
  std::size_t head_size_;
  std::deque<std::size_t> tick_sizes_;
  std::size_t tick_start_ = 0;
  Activity* activity_ = nullptr;
};

}  // namespace reprise::hosting
