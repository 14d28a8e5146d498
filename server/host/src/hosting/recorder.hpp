#pragma once

#include "file/writer.hpp"
#include "hosting/context.hpp"
#include "hosting/listing.hpp"

namespace reprise::hosting {

/// What a replay's header must hold for its match to be resumed as it was.
struct ResumeFacts {
  std::string name;
  bool by_name_only = false;
  std::optional<Tick> tick_limit;

  Metadata as_metadata(const std::string& id) const;
  /// None for a replay that no server made.
  static std::optional<ResumeFacts> from(const Metadata& metadata);
};

/// Plays a match's ticks, through a replay writer if the host records.
class Recorder {
 public:
  /// With a `point`, it goes on with the match's replay. Otherwise the replay begins with the
  /// first tick, so that a match that never starts leaves no file.
  Recorder(Context& context, const MatchLabel& label, Simulation& simulation,
           std::optional<Tick> tick_limit, std::optional<AppendPoint> point);

  void step(const TickRecord& record);
  /// Sends the ticks so far to the disk without waiting for more.
  void flush();
  /// Closes the replay, and reports the event once it is on disk.
  void finish(HostEvent ended);
  /// Empty if there is no replay.
  std::string path() const;

 private:
  void open(std::optional<AppendPoint> point);

  Context& context_;
  const MatchLabel& label_;
  Simulation& simulation_;
  std::optional<Tick> tick_limit_;
  std::unique_ptr<Recording> recording_;
  std::optional<ReplayWriter> writer_;
};

}  // namespace reprise::hosting
