#include "checks/diff.hpp"

#include <algorithm>
#include <map>

#include "chunks/desync_report.hpp"
#include "script/script.hpp"

namespace reprise {
namespace {

using Readers = std::array<ReplayReader, 2>;

/// All of a header that bears on play, by name.
std::map<std::string, std::string> setup_facts(const ReplayHeader& header) {
  std::map<std::string, std::string> facts{
      {"game", header.game},
      {"rules version", std::to_string(header.setup.rules_version)},
      {"engine rules version", std::to_string(header.setup.engine_rules)},
      {"tick rate", std::to_string(header.tick_rate)},
      {"seed", std::to_string(header.setup.seed)},
      {"bots", std::to_string(header.setup.bots)}};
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
        level.name + " (contents " + hash_text(contents.hash).substr(8) + ')';
  }
  return facts;
}

std::vector<ReplayDifference::Option> differing_setup(const ReplayHeader& first,
                                                      const ReplayHeader& second) {
  const std::array headers{&first, &second};
  std::map<std::string, ReplayDifference::Pair<std::string>> both;
  for (std::size_t side = 0; side < headers.size(); ++side) {
    for (auto& [name, value] : setup_facts(*headers[side])) {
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

StateDifference compare_recorded(const Readers& readers, const StateImage& first,
                                 const StateImage& second) {
  return compare_states({readers[0].header().description, first},
                        {readers[1].header().description, second});
}

std::optional<StateImage> state_here(ReplayReader& reader, const Source& source,
                                     std::span<const Game> games) {
  if (std::optional<StateImage> recorded = reader.recorded_state()) {
    return recorded;
  }
  std::optional<ReplayPlayer> player = faithful_player(source, games, reader.ticks() - 1);
  return player ? std::optional(player->image()) : std::nullopt;
}

class Differ {
 public:
  Differ(const Source& first, const Source& second, std::span<const Game> games)
      : sources_{first, second},
        readers_{ReplayReader(first), ReplayReader(second)},
        games_(games),
        hashes_compare_(readers_[0].header().description.tables ==
                        readers_[1].header().description.tables) {}

  ReplayDifference run() && {
    found_.setup = differing_setup(readers_[0].header(), readers_[1].header());
    while (!(found_.input && found_.state && found_.state->fields_tick) && readers_[0].next() &&
           readers_[1].next()) {
      if (!found_.input && readers_[0].record() != readers_[1].record()) {
        found_.input = differing_lines(readers_);
      }
      if (!found_.state || !found_.state->fields_tick) {
        compare_tick();
      }
    }
    for (std::size_t side = 0; side < readers_.size(); ++side) {
      found_.files[side] = summarise(readers_[side]);
      if (const std::optional<Ending>& ending = readers_[side].ending()) {
        found_.results[side] = ending->result;
      }
    }
    if (!hashes_compare_ && (found_.state || found_.input)) {
      replay_side_by_side();
    }
    const auto& [first, second] = found_.files;
    found_.lengths_differ =
        first.ticks != second.ticks &&
        (first.ticks < second.ticks ? first : second).status == ReplayStatus::ok;
    return std::move(found_);
  }

 private:
  void compare_tick() {
    const Tick tick = readers_[0].ticks() - 1;
    if (hashes_compare_ && !found_.state) {
      if (readers_[0].short_hash() == readers_[1].short_hash()) {
        return;
      }
      found_.state = {tick};
      const std::optional<StateImage> first = state_here(readers_[0], sources_[0], games_);
      const std::optional<StateImage> second = state_here(readers_[1], sources_[1], games_);
      if (first && second) {
        keep(tick, compare_recorded(readers_, *first, *second));
      }
    } else if (readers_[0].keyframe() != nullptr && readers_[1].keyframe() != nullptr) {
      keep(tick, compare_recorded(readers_, *readers_[0].keyframe(), *readers_[1].keyframe()));
    }
  }

  void keep(Tick tick, StateDifference difference) {
    if (difference.total > 0) {
      found_.state = {found_.state ? found_.state->tick : tick, tick, std::move(difference)};
    }
  }

  /// Hashes under two descriptions do not compare, but this build's hashes of both do.
  void replay_side_by_side() {
    std::optional<ReplayPlayer> first = faithful_player(sources_[0], games_, 0);
    std::optional<ReplayPlayer> second = faithful_player(sources_[1], games_, 0);
    while (first && second && !first->divergence() && !second->divergence()) {
      if (first->simulation().hash() != second->simulation().hash()) {
        found_.state.reset();
        keep(first->ticks() - 1,
             compare_states(StateView(first->simulation()), StateView(second->simulation())));
        return;
      }
      if (!first->step() || !second->step()) {
        return;
      }
    }
  }

  std::array<Source, 2> sources_;
  Readers readers_;
  std::span<const Game> games_;
  bool hashes_compare_;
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
                             std::span<const Game> games) {
  const DesyncReport report = read_desync_report(report_file);
  ReplayPlayer server(replay, games);
  if (const std::string id = label(report.header, "match_id");
      id != label(server.header(), "match_id")) {
    reject("the desync report is of the match " + in_quotes(id) + ", and the replay is not");
  }
  ReplayDifference found{differing_setup(server.header(), report.header)};
  Tick tick = report.first_tick;
  for (auto state = report.states.begin(); state != report.states.end() && !found.state;
       ++state, ++tick) {
    server.reach(tick);
    const StateImage servers = server.image();
    if (StateDifference difference = compare_states({server.header().description, servers},
                                                    {report.header.description, *state});
        difference.total > 0) {
      found.state = {tick, tick, std::move(difference)};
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
                              std::span<const Game> games) {
  return Differ(first, second, games).run();
}

}  // namespace reprise
