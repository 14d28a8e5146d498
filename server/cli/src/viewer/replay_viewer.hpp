#pragma once

#include "checks/verify.hpp"
#include "json/json_writer.hpp"
#include "viewer/run.hpp"

namespace reprise::viewer {

struct OtherReplay {
  std::string path;
  ReplayStatus status = ReplayStatus::ok;  ///< by `verify`
  std::string headline{};
  std::optional<Tick> fatal_tick{};  ///< which kills the process that plays it
};

struct ViewerOptions {
  PlaybackOptions playback{};
  /// As in `VerifyOptions`.
  std::function<Source(Tick tick, bool traced)> other_build{};
  std::optional<OtherReplay> other_replay{};
  /// For a replay that is known to kill the process that plays it. It is shown up to that tick.
  std::optional<Verdict> fatal{};
  /// The same for its run under the recorded settings and rules.
  std::optional<Tick> recorded_fatal_tick{};
  Progress progress = [](Tick /*tick*/) {};
};

/// One replay, checked and ready to be shown, beside whatever it can be compared with.
class ReplayViewer {
 public:
  /// Throws ReplayError if not one tick can be shown.
  ReplayViewer(const std::string& path, std::span<const Game> games, const ViewerOptions& options);

  const Verdict& verdict() const { return verdict_; }
  /// All that is wrong, or was not compared.
  std::string message() const;
  std::optional<Tick> first_difference() const {
    return divergence_ ? std::optional(divergence_->tick) : std::nullopt;
  }
  /// The first is this build's, if it can play the replay. Throws InputError past the last.
  Run& run(std::size_t index);
  /// The members of an open object, for the page.
  void write_outline(JsonWriter& json) const;

 private:
  struct Divergence {
    Tick tick = 0;
    Tick fields_tick = 0;
    StateDifference difference;
  };
  struct Shown {
    std::string label;
    std::unique_ptr<Run> run;
  };

  void add(std::string label, std::unique_ptr<Run> run);
  void add_other_replay(const Source& source, std::span<const Game> games,
                        const ViewerOptions& options);
  void add_other_build(const Source& source, const ViewerOptions& options);

  Verdict verdict_;
  std::vector<std::string> changes_;  ///< the options that are in force, as they were typed
  std::vector<std::string> remarks_;
  std::vector<Shown> runs_;
  std::optional<Divergence> divergence_;
};

}  // namespace reprise::viewer
