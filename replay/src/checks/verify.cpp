#include "checks/verify.hpp"

#include "checks/known_change.hpp"
#include "checks/last_inputs.hpp"
#include "checks/watch.hpp"
#include "checks/witness.hpp"
#include "io/quantities.hpp"
#include "script/script.hpp"
#include "text/utf8.hpp"
#include "world/inspection.hpp"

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
        player_(source, games, options.playback),
        watch_(player_.simulation().game(), player_.header().metadata),
        changes_{options.playback.ignored,
                 inspection::renamed_classes(player_.simulation().game())} {}

  Verdict run() && {
    player_.watch_ticks(options_->on_tick);
    verdict_.coverage.left_out = player_.comparison().left_out();
    if (options_->from != 0) {
      player_.rewind(options_->from);
      first_ = player_.ticks();
    }
    if (first_ != 0) {
      verdict_.coverage.skip({0, first_ - 1});
      verdict_.coverage.unproved_since = first_;
    }
    while (player_.step()) {
      compare_tick();
      ask_conditions(player_.ticks() - 1);
    }
    if (player_.played_fault() && !player_.error()) {
      ask_conditions(player_.ticks());
    }
    conclude();
    return std::move(verdict_);
  }

 private:
  using Outcome = Comparison::Outcome;

  bool has_other_setup() const {
    return !options_->playback.settings.empty() || options_->playback.current_rules;
  }

  void compare_tick() {
    const Tick tick = player_.ticks() - 1;
    std::optional<StateImage> told;
    if (!player_.divergence() && player_.outcome() == Outcome::unchecked) {
      told = ask_witnesses(tick);
      if (!told && tick > first_ && verdict_.coverage.unproved_since == tick &&
          player_.comparison().leaves_out_only_constants()) {
        player_.presume_different();
        note("what is ignored has not been seen to change, so it is taken to be something else");
      }
    }
    if (!player_.divergence()) {
      const bool same = player_.outcome() == Outcome::same;
      verdict_.coverage.add(tick, same);
      settled_ = same ? player_.comparison().settled() : settled_;
    } else if (told) {
      keep(other_trace_ ? Evidence::other_build : Evidence::recorded_setup, difference_from(*told));
    } else if (verdict_.evidence == Evidence::none) {
      look_for_evidence();
    }
  }

  /// Has a tick compared that its hash could not settle, if someone knows what was recorded.
  std::optional<StateImage> ask_witnesses(Tick tick) {
    std::optional<StateImage> recorded;
    if (options_->other_build) {
      recorded = traced_by_other_build(tick);
    } else if (has_other_setup()) {
      recorded = as_recorded_setup().recorded_state(tick);
    }
    if (recorded) {
      player_.compare_with(*recorded);
    }
    return recorded;
  }

  Witness& as_recorded_setup() { return witness_ ? *witness_ : witness_.emplace(*source_, games_); }

  std::optional<StateImage> traced_by_other_build(Tick tick) {
    if (!std::exchange(asked_for_trace_, true)) {
      try {
        ReplayReader whole(*source_);
        other_trace_.emplace(options_->other_build(summarise(whole).ticks - 1, true));
      } catch (const std::runtime_error& error) {
        note(std::string("the other build was of no help: ") + error.what());
      }
    }
    while (other_trace_ && other_trace_->ticks() <= tick && other_trace_->next()) {
    }
    const bool agrees = other_trace_ && other_trace_->ticks() == tick + 1 &&
                        other_trace_->short_hash() == player_.reader().short_hash() &&
                        other_trace_->header().description.tables == recorded().tables;
    return agrees ? other_trace_->recorded_state() : std::nullopt;
  }

  void ask_conditions(Tick tick) {
    if (std::optional<std::string> problem = watch_.look_at(player_.simulation());
        problem && !broken_) {
      broken_.emplace(tick, std::move(*problem));
    }
  }

  void conclude() {
    verdict_.ticks = player_.ticks();
    verdict_.hash = player_.hash();
    verdict_.verbatim = player_.comparison().verbatim() && player_.salvaged_commands() == 0;
    verdict_.states = watch_.states();
    // What was skipped may have reached the rest.
    std::erase_if(verdict_.states,
                  [this](const auto& state) { return first_ != 0 && !state.second; });
    if (player_.salvaged_commands() != 0) {
      note(counted(player_.salvaged_commands(), "command") +
           " lost fields, or no longer fit and went");
    }
    const bool broke_first = broken_ && broken_->first < player_.divergence().value_or(UINT32_MAX);
    if (player_.divergence() && !broke_first) {
      conclude_diverged();
      look_again();
    } else if (broken_) {
      conclude_broken();
    } else if (player_.error()) {
      conclude_crashed();
    } else {
      conclude_matched();
    }
    if (verdict_.tick) {
      verdict_.inputs = inputs_before(*source_, *verdict_.tick);
    }
  }

  const Description& recorded() const { return player_.header().description; }

  StateDifference difference_from(const StateImage& state) const {
    return compare_states({recorded(), state}, StateView(player_.simulation()), changes_);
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
    if (const std::optional<StateImage> state = reader.recorded_state()) {
      keep(reader.keyframe() != nullptr ? Evidence::keyframe : Evidence::trace,
           difference_from(*state));
    } else if (options_->other_build) {
      ask_other_build(tick);
    }
  }

  void ask_other_build(Tick tick) {
    try {
      ReplayReader other(options_->other_build(tick, false));
      other.seek(tick + 1);
      if (other.ticks() != tick + 1 || other.keyframe() == nullptr) {
        note("the other build did not reach this tick");
        return;
      }
      keep(Evidence::other_build, compare_states({other.header().description, *other.keyframe()},
                                                 StateView(player_.simulation()), changes_));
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
    if (const Tick since = verdict_.coverage.unproved_since; since < *verdict_.tick) {
      verdict_.between = {since, *verdict_.tick};
      // What is left out had stopped changing, so it is hardly what spoilt the next hash.
      verdict_.tick = settled_ ? since : *verdict_.tick;
    }
    if (broken_) {
      note("on tick " + std::to_string(broken_->first) + ", " + broken_->second);
    }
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
      keep(Evidence::keyframe, difference_from(*reader.keyframe()));
      verdict_.fields_tick = reader.ticks() - 1;
    }
  }

  /// Goes back to the tick that differed, for its very fields and for what would get past it.
  void look_again() {
    const Tick tick = *player_.divergence();
    if (!player_.seek(tick)) {
      return;
    }
    // Under other settings or rules, this build may still have the recorded ones.
    const bool exact = verdict_.evidence != Evidence::none && verdict_.fields_tick == tick;
    if (const Simulation* then =
            exact || !has_other_setup() ? nullptr : as_recorded_setup().at(tick)) {
      keep(Evidence::recorded_setup,
           compare_states(StateView(*then), StateView(player_.simulation()), changes_));
    }
    if (!verdict_.between || verdict_.coverage.compared == 0) {
      verdict_.worth_ignoring = fields_to_ignore(*source_, player_, verdict_.difference.names);
    }
  }

  void conclude_broken() {
    verdict_.status = ReplayStatus::crashed;
    verdict_.tick = broken_->first;
    note(broken_->second);
    if (player_.divergence()) {
      note("it then diverges on tick " + std::to_string(*player_.divergence()));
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
    } else if (verdict_.coverage.compared == 0) {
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
  Watch watch_;
  KnownChanges changes_;
  std::optional<Witness> witness_;
  std::optional<ReplayReader> other_trace_;
  bool asked_for_trace_ = false;
  Tick first_ = 0;
  bool settled_ = false;  ///< on the last tick that matched
  std::optional<std::pair<Tick, std::string>> broken_;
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

}  // namespace reprise
