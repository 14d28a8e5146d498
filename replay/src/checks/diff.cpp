#include "checks/diff.hpp"

#include <algorithm>
#include <map>

#include "checks/witness.hpp"
#include "chunks/desync_report.hpp"
#include "described/ignored_fields.hpp"
#include "playback/games.hpp"
#include "reprise/map.hpp"
#include "script/script.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

using Readers = std::array<ReplayReader, 2>;

/// All of a header that bears on play, by name.
std::map<std::string, std::string> setup_facts(const ReplayHeader& header,
                                               std::span<const Game> games) {
  std::map<std::string, std::string> facts{
      {"game", header.game},
      {"rules version", std::to_string(header.setup.rules_version)},
      {"engine rules version", std::to_string(header.setup.engine_rules)},
      {"tick rate", std::to_string(header.tick_rate)},
      {"seed", std::to_string(header.setup.seed)},
      {"bots", std::to_string(header.setup.bots)}};
  // A setting that is newer than the replay plays at its default.
  if (const Game* game = find_game(games, header.game)) {
    for (const SettingInfo& setting : game->settings()) {
      facts["setting " + std::string(setting.name)] = setting.format(setting.initial);
    }
  }
  for (const SettingValue& setting : header.setup.settings) {
    facts["setting " + setting.name] = setting.text;
  }
  int number = 0;
  for (const Level& level : header.setup.levels) {
    Name contents("");
    for (const Level::Actor& actor : level.actors) {
      contents = contents.followed_by('\n' + actor.type);
      for (const Level::Value& value : actor.values) {
        contents =
            contents.followed_by(' ' + value.component + '.' + value.path + '=' + value.text);
      }
    }
    facts["level " + std::to_string(++number)] =
        level.name + " (contents " + hash_text(contents.hash).substr(8) +
        (level.map ? ", map " + hash_text(level.map->hash()) : "") + ')';
  }
  return facts;
}

std::vector<ReplayDifference::Option> differing_setup(const ReplayHeader& first,
                                                      const ReplayHeader& second,
                                                      std::span<const Game> games) {
  const std::array headers{&first, &second};
  std::map<std::string, ReplayDifference::Pair<std::string>> both;
  for (std::size_t side = 0; side < headers.size(); ++side) {
    for (auto& [name, value] : setup_facts(*headers[side], games)) {
      both[name][side] = std::move(value);
    }
  }
  std::vector<ReplayDifference::Option> options;
  for (auto& [name, values] : both) {
    if (values[0] != values[1]) {
      options.push_back({name, std::move(values)});
    }
  }
  return options;
}

ReplayDifference::Input differing_lines(const Readers& readers) {
  ReplayDifference::Input input{readers[0].ticks() - 1};
  ReplayDifference::Pair<std::vector<std::string>> all;
  std::map<std::string, int> surplus;  // of the first over the second
  for (std::size_t side = 0; side < readers.size(); ++side) {
    all[side] = format_lines(input.tick, readers[side].record(), readers[side].header().bindings);
    for (const std::string& line : all[side]) {
      surplus[line] += side == 0 ? 1 : -1;
    }
  }
  for (std::size_t side = 0; side < readers.size(); ++side) {
    std::copy_if(
        all[side].begin(), all[side].end(), std::back_inserter(input.lines[side]),
        [&](const std::string& line) { return side == 0 ? surplus[line] > 0 : surplus[line] < 0; });
  }
  if (input.lines[0].empty() && input.lines[1].empty()) {
    input.lines = std::move(all);
  }
  return input;
}

KnownChanges known_changes(const ReplayHeader& header, std::span<const Game> games,
                           const std::vector<std::string>& ignored) {
  const Game* game = find_game(games, header.game);
  return {ignored,
          game == nullptr ? std::vector<detail::Renaming>{} : inspection::renamed_classes(*game)};
}

LeftOut left_out_between(const Description& first, const Description& second,
                         const std::vector<std::string>& ignored) {
  return {ignored_in_either(first, second, ignored), state_only_in(first, second),
          state_only_in(second, first)};
}

class Differ {
 public:
  Differ(const Source& first, const Source& second, std::span<const Game> games,
         const std::vector<std::string>& ignored)
      : readers_{ReplayReader(first), ReplayReader(second)},
        witnesses_{Witness(first, games, ignored), Witness(second, games, ignored)},
        changes_(known_changes(readers_[0].header(), games, ignored)),
        hashes_compare_(described(0).tables == described(1).tables &&
                        ClassNames(described(0), described(1), changes_.renamed_classes).same()) {
    found_.setup = differing_setup(readers_[0].header(), readers_[1].header(), games);
  }

  ReplayDifference run() && {
    found_.coverage.left_out = left_out_between(described(0), described(1), changes_.ignored);
    while (!(found_.input && found_.state && found_.state->fields_tick) && readers_[0].next() &&
           readers_[1].next()) {
      if (!found_.input && readers_[0].record() != readers_[1].record()) {
        found_.input = differing_lines(readers_);
      }
      if (!found_.state) {
        compare_tick();
      } else if (!found_.state->fields_tick) {
        look_for_fields();
      }
    }
    for (std::size_t side = 0; side < readers_.size(); ++side) {
      found_.files[side] = summarise(readers_[side]);
      if (const std::optional<Ending>& ending = readers_[side].ending()) {
        found_.results[side] = ending->result;
      }
    }
    const auto& [first, second] = found_.files;
    found_.lengths_differ =
        first.ticks != second.ticks &&
        (first.ticks < second.ticks ? first : second).status == ReplayStatus::ok;
    return std::move(found_);
  }

 private:
  const Description& described(std::size_t side) const {
    return readers_[side].header().description;
  }
  Tick tick() const { return readers_[0].ticks() - 1; }

  void compare_tick() {
    if (hashes_compare_ && readers_[0].short_hash() == readers_[1].short_hash()) {
      found_.coverage.add(tick(), true);
      return;
    }
    std::optional<StateDifference> difference = compare_both_states();
    const bool hashes_tell = hashes_compare_ && found_.coverage.left_out.ignored.empty();
    if (difference && difference->total > 0) {
      found_.state = {tick(), tick(), std::move(*difference), found_.coverage.unproved_since};
    } else if (hashes_tell || (!difference && build_plays_just_one())) {
      found_.state = {.tick = tick(), .since = tick()};
    } else {
      found_.coverage.add(tick(), difference.has_value());
    }
  }

  /// From the same start and input, this build plays this tick as one has it and not as the other.
  bool build_plays_just_one() {
    const auto differs_from = [this](std::size_t side) {
      return witnesses_[side].covers_build() && witnesses_[side].at(tick()) != nullptr &&
             witnesses_[1 - side].at(tick()) == nullptr && witnesses_[1 - side].diverges_on(tick());
    };
    return found_.setup.empty() && !found_.input && (differs_from(0) || differs_from(1));
  }

  void look_for_fields() {
    if (readers_[0].keyframe() == nullptr || readers_[1].keyframe() == nullptr) {
      return;
    }
    if (std::optional<StateDifference> difference = compare_both_states(); difference->total > 0) {
      found_.state->fields_tick = tick();
      found_.state->difference = std::move(*difference);
    }
  }

  /// None if either state is neither in its file nor to be had from a rerun.
  std::optional<StateDifference> compare_both_states() {
    std::array<std::optional<StateImage>, 2> images;
    std::array<std::optional<StateView>, 2> states;
    for (std::size_t side = 0; side < readers_.size(); ++side) {
      images[side] = readers_[side].recorded_state();
      if (images[side]) {
        states[side].emplace(described(side), *images[side]);
      } else if (const Simulation* rerun = witnesses_[side].at(tick())) {
        states[side].emplace(*rerun);
      } else {
        return std::nullopt;
      }
    }
    const Description& first = *states[0]->description;
    const Description& second = *states[1]->description;
    return comparers_.try_emplace({&first, &second}, first, second, changes_)
        .first->second.compare(*states[0], *states[1]);
  }

  Readers readers_;
  std::array<Witness, 2> witnesses_;
  KnownChanges changes_;
  bool hashes_compare_;
  std::map<std::pair<const Description*, const Description*>, StateComparer> comparers_;
  ReplayDifference found_;
};

DesyncReport read_desync_report(const Source& source) {
  try {
    if (source.size > max_chunk_bytes) {
      malformed("it is larger than the limit of " + std::to_string(max_chunk_bytes) + " bytes");
    }
    Bytes bytes(source.size);
    source.read(0, bytes);
    return decode_desync_report(bytes);
  } catch (const DecodeError& error) {
    throw ReplayError(ReplayStatus::damaged,
                      std::string("the desync report is damaged: ") + error.what());
  }
}

std::string label(const ReplayHeader& header, std::string_view name) {
  const auto found = header.metadata.find(name);
  return found == header.metadata.end() ? "" : found->second;
}

}  // namespace

bool is_desync_report(const Source& source) {
  std::array<std::byte, desync_signature.size()> start{};
  if (source.size >= start.size()) {
    source.read(0, start);
  }
  return text_of(start) == desync_signature;
}

ReplayDifference diff_desync(const Source& replay, const Source& report_file,
                             std::span<const Game> games, const std::vector<std::string>& ignored) {
  const DesyncReport report = read_desync_report(report_file);
  ReplayPlayer server(replay, games);
  if (const std::string id = label(report.header, "match_id");
      id != label(server.header(), "match_id")) {
    reject("the desync report is of the match " + in_quotes(id) + ", and the replay is not");
  }
  ReplayDifference found{differing_setup(server.header(), report.header, games)};
  found.coverage.left_out =
      left_out_between(server.header().description, report.header.description, ignored);
  if (report.first_tick != 0) {
    found.coverage.skip({0, report.first_tick - 1});
  }
  Tick tick = report.first_tick;
  for (auto state = report.states.begin(); state != report.states.end() && !found.state;
       ++state, ++tick) {
    server.reach(tick);
    if (StateDifference difference =
            compare_states(StateView(server.simulation()), {report.header.description, *state},
                           known_changes(server.header(), games, ignored));
        difference.total > 0) {
      found.state = {tick, tick, std::move(difference), tick};
    } else {
      found.coverage.add(tick, true);
    }
  }
  if (!found.state) {
    found.client_fault = label(report.header, "fault");
  }
  found.files[0] = summarise(server.reader());
  found.files[1].ticks = report.first_tick + static_cast<Tick>(report.states.size());
  return found;
}

ReplayDifference diff_replays(const Source& first, const Source& second,
                              std::span<const Game> games,
                              const std::vector<std::string>& ignored) {
  return Differ(first, second, games, ignored).run();
}

}  // namespace reprise
