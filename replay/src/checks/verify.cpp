#include "checks/verify.hpp"

#include <deque>

#include "script/script.hpp"
#include "text/utf8.hpp"

namespace reprise {
namespace {

/// A result as a file holds it, which has no name that was cut in the middle of a character.
MatchResult as_recorded(MatchResult result) {
  for (Standing& standing : result.standings) {
    standing.name = is_utf8(standing.name) ? standing.name : printable(standing.name);
  }
  return result;
}

class Verification {
 public:
  Verification(const Source& source, std::span<const Game> games, const VerifyOptions& options)
      : source_(&source),
        games_(games),
        options_(&options),
        player_(source, games, options.playback) {}

  Verdict run() && {
    if (options_->from != 0) {
      player_.rewind(options_->from);
      first_ = player_.ticks();
    }
    if (first_ != 0) {
      note("the ticks before " + std::to_string(first_) + " were not compared");
    }
    while (step()) {
      if (player_.divergence() && verdict_.evidence == Evidence::none) {
        look_for_evidence();
      }
    }
    verdict_.ticks = player_.ticks();
    verdict_.hash = player_.hash();
    if (player_.divergence()) {
      conclude_diverged();
      compare_with_recorded_setup();
    } else if (player_.error()) {
      conclude_crashed();
    } else {
      conclude_matched();
    }
    if (verdict_.tick) {
      verdict_.inputs = inputs_before(*source_, *verdict_.tick);
    }
    return std::move(verdict_);
  }

 private:
  bool step() {
    if (options_->on_tick) {
      options_->on_tick(player_.ticks(), player_.divergence());
    }
    return player_.step();
  }

  void note(const std::string& text) {
    verdict_.message += (verdict_.message.empty() ? "" : "; ") + text;
  }

  /// Until it finds some: on the diverging tick, then on each keyframe after it.
  void look_for_evidence() {
    const Tick tick = player_.ticks() - 1;
    ReplayReader& reader = player_.reader();
    const bool first = player_.divergence() == tick;
    if (!first && reader.keyframe() == nullptr) {
      return;
    }
    if (const std::optional<StateImage> recorded = reader.recorded_state()) {
      const StateImage actual = player_.image();
      const Description& description = player_.header().description;
      keep(reader.keyframe() != nullptr ? Evidence::keyframe : Evidence::trace,
           compare_states({description, *recorded}, {description, actual}));
    } else if (options_->other_build) {
      ask_other_build(tick);
    }
  }

  void ask_other_build(Tick tick) {
    try {
      ReplayReader other(options_->other_build(tick));
      other.seek(tick + 1);
      if (other.ticks() != tick + 1 || other.keyframe() == nullptr) {
        note("the other build did not reach this tick");
        return;
      }
      keep(Evidence::other_build, compare_states({other.header().description, *other.keyframe()},
                                                 StateView(player_.simulation())));
      if (verdict_.evidence == Evidence::none) {
        note("the other build has the same state at this tick");
      }
    } catch (const std::runtime_error& error) {
      note(std::string("the other build was of no help: ") + error.what());
    }
  }

  void keep(Evidence evidence, StateDifference difference) {
    if (difference.total > 0) {
      verdict_.evidence = evidence;
      verdict_.fields_tick = player_.ticks() - 1;
      verdict_.difference = std::move(difference);
    }
  }

  void conclude_diverged() {
    verdict_.status = ReplayStatus::diverged;
    verdict_.tick = player_.divergence();
    ReplayReader& reader = player_.reader();
    if (player_.error()) {
      note("game code then threw on tick " + std::to_string(player_.ticks()) + ": " +
           *player_.error());
      return;
    }
    if (reader.status() != ReplayStatus::ok) {
      note("the file is also " + std::string(name_of(reader.status())) + ": " + reader.problem());
      return;
    }
    const std::optional<Ending>& ending = reader.ending();
    if (!ending || ending->fault) {
      return;
    }
    if (player_.ticks() < ending->ticks) {
      note("the match now ends on tick " + std::to_string(player_.ticks() - 1) + ", not " +
           std::to_string(ending->ticks - 1));
      compare_final_states();
    }
    if (MatchResult actual = as_recorded(player_.simulation().result()); actual != ending->result) {
      verdict_.recorded_result = ending->result;
      verdict_.actual_result = std::move(actual);
    }
  }

  /// For a match that ended before its next keyframe.
  void compare_final_states() {
    ReplayReader& reader = player_.reader();
    if (verdict_.evidence != Evidence::none) {
      return;
    }
    while (reader.next() && reader.keyframe() == nullptr) {
    }
    if (reader.keyframe() != nullptr) {
      const StateImage actual = player_.image();
      const Description& description = player_.header().description;
      keep(Evidence::keyframe,
           compare_states({description, *reader.keyframe()}, {description, actual}));
      verdict_.fields_tick = reader.ticks() - 1;
    }
  }

  /// When other settings or rules were asked for, this build may still have the recorded ones.
  void compare_with_recorded_setup() {
    const PlaybackOptions& playback = options_->playback;
    const bool exact = verdict_.evidence != Evidence::none && verdict_.fields_tick == verdict_.tick;
    if (exact || (playback.settings.empty() && !playback.current_rules)) {
      return;
    }
    const Tick tick = *verdict_.tick;
    if (const std::optional<ReplayPlayer> recorded = faithful_player(*source_, games_, tick);
        recorded && player_.seek(tick)) {
      keep(Evidence::recorded_setup,
           compare_states(StateView(recorded->simulation()), StateView(player_.simulation())));
    }
  }

  void conclude_crashed() {
    verdict_.status = ReplayStatus::crashed;
    verdict_.tick = player_.ticks();
    note(std::string(player_.played_fault() ? "game code threw, as it did when recorded: "
                                            : "game code threw: ") +
         *player_.error());
  }

  void conclude_matched() {
    ReplayReader& reader = player_.reader();
    verdict_.status = reader.status();
    if (reader.status() != ReplayStatus::ok) {
      note(reader.problem());
    } else if (player_.ticks() == first_) {
      verdict_.status = ReplayStatus::incomplete;
      note("it holds no ticks to compare");
    } else if (player_.played_fault()) {
      note("the error that ended the recording no longer happens: " +
           reader.ending()->fault->message);
    } else if (as_recorded(player_.simulation().result()) != reader.ending()->result) {
      verdict_.status = ReplayStatus::damaged;
      note("its result is not the one that its ticks lead to");
    }
  }

  const Source* source_;
  std::span<const Game> games_;
  const VerifyOptions* options_;
  ReplayPlayer player_;
  Tick first_ = 0;
  Verdict verdict_;
};

}  // namespace

Verdict verify_replay(const Source& source, std::span<const Game> games,
                      const VerifyOptions& options) {
  try {
    return Verification(source, games, options).run();
  } catch (const ReplayError& error) {
    return {error.status, error.what()};
  }
}

std::vector<std::string> inputs_before(const Source& source, Tick tick) {
  constexpr std::size_t usual_lines = 6;
  constexpr std::size_t most_lines = 32;

  ReplayReader reader(source);
  std::deque<std::pair<Tick, TickRecord>> recent;
  const auto remember = [&](Tick when, const TickRecord& record) {
    if (!record.changes.empty() || !record.events.empty()) {
      recent.emplace_back(when, record);
    }
    if (recent.size() > usual_lines) {
      recent.pop_front();
    }
  };
  while (reader.ticks() <= tick && reader.next()) {
    remember(reader.ticks() - 1, reader.record());
  }
  if (reader.ticks() == tick && reader.ending() && reader.ending()->fault) {
    remember(tick, reader.ending()->fault->record);
  }

  // Whole ticks, since any of a tick's lines may be the cause.
  std::vector<std::string> lines;
  for (; !recent.empty() && lines.size() < usual_lines; recent.pop_back()) {
    const std::vector<std::string> more =
        format_lines(recent.back().first, recent.back().second, reader.header().bindings);
    lines.insert(lines.begin(), more.begin(), more.end());
  }
  if (lines.size() > most_lines) {
    lines.erase(lines.begin(), lines.end() - most_lines);
  }
  return lines;
}

}  // namespace reprise
