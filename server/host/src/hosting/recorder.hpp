#pragma once

#include <deque>

#include "file/writer.hpp"
#include "hosting/context.hpp"
#include "hosting/crash_report.hpp"
#include "hosting/listing.hpp"
#include "playback/resume.hpp"

namespace reprise::hosting {

/// Opens a match's replay in the host's storage, with its failure reported to the operator.
std::unique_ptr<Recording> open_recording(Context& context, const MatchLabel& label,
                                          std::optional<std::uint64_t> keep);
/// They go before a replay's ending: if a crash parts the two, the match is resumed and ends again.
void keep_match_files(const Context& context, Recording& recording, const MatchLabel& label,
                      const HostEvent& ended);
/// Reports `last` once the file is on disk, without its `replay` if there is none, and calls
/// `then`.
void close_and_report(
    Context& context, Recording& recording, Recording::Ending ending, HostEvent last,
    const std::function<void()>& then = [] {});

/// Plays a match's ticks, through a replay writer if the host records, and knows how much of them
/// would outlive the process.
class Recorder {
 public:
  /// It goes on with the `past`, if there is one. Otherwise it begins a replay with `metadata`.
  Recorder(Context& context, const MatchLabel& label, Simulation& simulation,
           const Metadata& metadata, const UnfinishedReplay* past);

  /// For as long as the result lives, a crash of this thread is laid to this match.
  Activity::Scope enter();
  void step(const TickRecord& record);
  /// Of the next tick.
  void note(chunk::Note note);
  /// Of the tick that it names.
  void note_for(const chunk::Note& note);
  /// Keeps the files of a match that has ended. Call it before the replay is finished.
  void keep_match_files(const HostEvent& ended);
  void finish();
  /// Finishes the replay so that it reproduces what game code threw, unless `step` has.
  void finish_with_error(const std::string& why);
  /// Reports the event once the replay is on disk.
  void close(Recording::Ending ending, HostEvent last, const std::function<void()>& then);

  /// Sends all so far to the disk, and gives what `written` will be once it is there.
  std::uint64_t flush();
  std::uint64_t written() const { return recording_ ? recording_->written() : 0; }
  bool caught_up() const { return written() >= appended_; }
  bool can_resume() const { return recording_ && written() != Recording::abandoned; }
  /// Empty if there is no replay.
  std::string path() const;

 private:
  /// The first so many bytes hold so many ticks.
  struct Mark {
    std::uint64_t bytes = 0;
    Tick ticks = 0;
  };

  void append(ByteView bytes);
  void mark();

  Context& context_;
  const MatchLabel& label_;
  Simulation& simulation_;
  CrashReporter reporter_;
  std::unique_ptr<Recording> recording_;
  std::optional<ReplayWriter> writer_;
  std::uint64_t appended_ = 0;
  std::uint64_t marked_ = 0;
  std::deque<Mark> unwritten_;
  /// What a tick writes waits here, since if the game throws that is the replay's ending.
  std::optional<Bytes> held_back_;
};

}  // namespace reprise::hosting
