#include "viewer/replay_viewer.hpp"

#include <filesystem>

#include "checks/diff.hpp"
#include "console/coverage_report.hpp"
#include "io/quantities.hpp"
#include "reprise/io_error.hpp"

namespace reprise::viewer {
namespace {

std::vector<std::string> as_typed(const PlaybackOptions& options) {
  std::vector<std::string> typed;
  typed.reserve(options.settings.size() + options.ignored.size() + 1);
  for (const SettingValue& setting : options.settings) {
    typed.push_back("--set " + setting.name + '=' + setting.text);
  }
  for (const std::string& name : options.ignored) {
    typed.push_back("--ignore " + name);
  }
  if (options.current_rules) {
    typed.emplace_back("--current-rules");
  }
  return typed;
}

/// Null if this build cannot play it, or is to play none of it.
std::unique_ptr<Run> try_rerun(const Source& source, std::span<const Game> games,
                               const PlaybackOptions& playback, Tick most,
                               const Progress& progress) {
  try {
    return most == 0 ? nullptr : rerun(source, games, playback, most, progress);
  } catch (const ReplayError&) {
    return nullptr;
  }
}

/// Of the other replay, and then this one.
std::vector<std::string> remarks_on(const ReplayDifference& found) {
  const auto remark = [](const ReplayDifference::Option& option) {
    return "The " + option.name + " is " + in_quotes(option.values[1]) + " here and " +
           in_quotes(option.values[0]) + " there";
  };
  if (const auto game = std::ranges::find(found.setup, "game", &ReplayDifference::Option::name);
      game != found.setup.end()) {
    return {remark(*game)};
  }
  std::vector<std::string> remarks;
  const auto& [there, here] = found.files;
  if (!found.state) {
    remarks.push_back("No state differs between the two replays in the " +
                      counted(found.coverage.compared, "tick") + " that could be compared");
  }
  if (here.ticks != there.ticks) {
    remarks.push_back("This one has " + counted(here.ticks, "tick") + " and the other " +
                      with_commas(there.ticks));
  }
  if (found.results[0] && found.results[1] && found.results[0] != found.results[1]) {
    remarks.emplace_back("Their results differ");
  }
  std::ranges::transform(found.setup, std::back_inserter(remarks), remark);
  if (found.input) {
    remarks.push_back("Their input first differs on tick " + std::to_string(found.input->tick));
  }
  return remarks;
}

void write_difference(JsonWriter& json, const FieldDifference& field) {
  constexpr std::array scopes{"entity", "seat", "timer", "match", "pair"};
  json.begin_object().field("scope", scopes.at(static_cast<std::size_t>(field.scope)));
  json.field("key", field.key).field("owner", field.owner).field("component", field.component);
  json.field("field", field.field).field("expected", field.expected);
  json.field("actual", field.actual).end_object();
}

}  // namespace

ReplayViewer::ReplayViewer(const std::string& path, std::span<const Game> games,
                           const ViewerOptions& options)
    : changes_(as_typed(options.playback)) {
  const Source source = Source::file(path);
  const auto checking = [&](Tick tick, std::optional<Tick> /*divergence*/) {
    options.progress(tick);
  };
  verdict_ = options.fatal
                 ? *options.fatal
                 : verify_replay(source, games, {options.playback, options.other_build, checking});
  if (verdict_.status == ReplayStatus::diverged && verdict_.tick) {
    const bool has_fields = verdict_.evidence != Evidence::none;
    divergence_ = {*verdict_.tick, has_fields ? verdict_.fields_tick : *verdict_.tick,
                   verdict_.difference};
  }

  const Tick most = options.fatal ? verdict_.ticks : UINT32_MAX;
  const bool is_altered = !options.playback.settings.empty() || options.playback.current_rules;
  add(is_altered ? "Changed" : "This build",
      try_rerun(source, games, options.playback, most, options.progress));
  if (options.other_replay) {
    add_other_replay(source, games, options);
  } else if (options.other_build) {
    add_other_build(source, options);
  }
  const bool differs = divergence_ || is_altered;
  if (options.recorded_fatal_tick) {
    remarks_.push_back("As it was recorded, the game dies or hangs on tick " +
                       std::to_string(*options.recorded_fatal_tick));
  }
  if (runs_.empty() || (runs_.size() == 1 && differs && runs_[0].run->header().traced)) {
    add("Recorded", recorded_run(source, options.progress));
  } else if (runs_.size() == 1 && is_altered) {
    const Tick safe = std::min(most, options.recorded_fatal_tick.value_or(most));
    add("Recorded settings", try_rerun(source, games, {}, safe, options.progress));
  }
  if (runs_.empty()) {
    throw ReplayError(
        verdict_.status == ReplayStatus::ok ? ReplayStatus::incomplete : verdict_.status,
        "there is no tick to show: " + verdict_.message);
  }
}

void ReplayViewer::add(std::string label, std::unique_ptr<Run> run) {
  if (run && run->ticks != 0) {
    runs_.push_back({std::move(label), std::move(run)});
  }
}

void ReplayViewer::add_other_replay(const Source& source, std::span<const Game> games,
                                    const ViewerOptions& options) {
  const OtherReplay& that = options.other_replay.value();
  const Source other = Source::file(that.path);
  // A rerun stands for a recording only if it is faithful to it.
  if (const std::optional<Divergence> own = std::exchange(divergence_, std::nullopt)) {
    remarks_.push_back("This build diverges from this replay on tick " + std::to_string(own->tick));
    runs_.clear();
  }
  if (runs_.empty()) {
    add("Recorded", recorded_run(source, options.progress));
  }
  if (runs_.empty()) {
    return;
  }
  const Tick most =
      that.status == ReplayStatus::diverged ? 0 : that.fatal_tick.value_or(UINT32_MAX);
  std::unique_ptr<Run> run = try_rerun(other, games, {}, most, options.progress);
  runs_[0].label = "This replay";
  add(std::filesystem::path(that.path).filename(),
      run ? std::move(run) : recorded_run(other, options.progress));

  const bool may_play = !options.fatal && !that.fatal_tick;
  const ReplayDifference found = diff_replays(
      other, source, may_play ? games : std::span<const Game>(), options.playback.ignored);
  if (const auto& state = found.state) {
    divergence_ = {state->tick, state->fields_tick.value_or(state->tick), state->difference};
  }
  if (that.status != ReplayStatus::ok) {
    remarks_.push_back("The other replay's verdict is " + std::string(name_of(that.status)) + ", " +
                       that.headline);
  }
  std::ranges::move(remarks_on(found), std::back_inserter(remarks_));
}

void ReplayViewer::add_other_build(const Source& source, const ViewerOptions& options) {
  try {
    ReplayReader whole(source);
    const Source traced = options.other_build(std::max(summarise(whole).ticks, Tick{1}) - 1, true);
    add("Other build", recorded_run(traced, options.progress));
  } catch (const IoError& error) {
    remarks_.push_back(std::string("The other build's run cannot be shown: ") + error.what());
  }
}

std::string ReplayViewer::message() const {
  std::string message = verdict_.message;
  for (const auto& sentences : {cli::not_compared(verdict_.coverage), remarks_}) {
    for (const std::string& sentence : sentences) {
      message += (message.empty() ? "" : message.ends_with('.') ? " " : ". ") + sentence;
    }
  }
  return message;
}

Run& ReplayViewer::run(std::size_t index) {
  if (index >= runs_.size()) {
    reject("there is no run " + std::to_string(index));
  }
  return *runs_[index].run;
}

void ReplayViewer::write_outline(JsonWriter& json) const {
  const ReplayHeader& header = runs_[0].run->header();
  json.field("game", header.game).field("tickRate", header.tick_rate);
  json.field("status", name_of(verdict_.status)).field("message", message());
  json.key("changes").values(changes_).key("metadata").begin_array();
  for (const auto& [key, value] : header.metadata) {
    json.begin_array().value(key).value(value).end_array();
  }
  json.end_array().key("runs").begin_array();
  for (const auto& [label, run] : runs_) {
    json.begin_object().field("label", label).field("ticks", run->ticks);
    json.field("isRerun", run->simulation() != nullptr).field("traced", run->header().traced);
    json.end_object();
  }
  json.end_array();
  if (verdict_.status == ReplayStatus::crashed && verdict_.tick) {
    json.field("failure", *verdict_.tick);
  }
  if (divergence_) {
    json.key("divergence").begin_object().field("tick", divergence_->tick);
    json.field("fieldsTick", divergence_->fields_tick);
    json.field("fieldCount", divergence_->difference.total).key("fields").begin_array();
    for (const FieldDifference& field : divergence_->difference.fields) {
      write_difference(json, field);
    }
    json.end_array().end_object();
  }
}

}  // namespace reprise::viewer
