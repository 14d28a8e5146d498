#include "viewer/shelf.hpp"

#include <algorithm>
#include <chrono>

#include "json/state_json.hpp"

namespace reprise::viewer {
namespace {

constexpr std::size_t most_open = 3;
constexpr std::size_t most_players_listed = 16;

/// What needs a look comes first: the game's faults, then the file's.
int urgency(ReplayStatus status) {
  return status == ReplayStatus::ok ? 2 : exit_code_of(status) == 1 ? 0 : 1;
}

/// As much as the file tells.
void write_match(JsonWriter& json, const std::string& path) {
  ReplayHeader header;
  Ending ending;
  bool has_scores = false;
  try {
    ReplayReader reader(Source::file(path));
    header = reader.header();
    ending = reader.ending().value_or(Ending{});
    has_scores = !ending.result.standings.empty();
    if (!has_scores) {
      const ReplaySummary summary = summarise(reader);
      ending.ticks = summary.ticks;
      for (const ReplaySummary::Stay& stay : summary.players) {
        ending.result.standings.push_back({.seat = stay.seat, .name = stay.name});
      }
    }
  } catch (const std::runtime_error&) {
    ending = {};  // Its verdict says what is wrong with it.
  }
  std::vector<Standing>& standings = ending.result.standings;
  json.field("game", header.game).field("tickRate", header.tick_rate).field("ticks", ending.ticks);
  json.field("playerCount", standings.size()).field("hasScores", has_scores);
  standings.resize(std::min(standings.size(), most_players_listed));
  write_result(json.key("result"), ending.result);
}

}  // namespace

Shelf::Shelf(std::string_view title, std::vector<Entry> entries, Open open)
    : entries_(std::move(entries)),
      open_(std::move(open)),
      id_(std::to_string(std::chrono::system_clock::now().time_since_epoch().count())) {
  std::ranges::sort(entries_, {}, [](const Entry& entry) {
    return std::pair(urgency(entry.status), std::string_view(entry.name));
  });
  JsonWriter json(listing_);
  json.begin_object().field("title", title).key("replays").begin_array();
  for (const Entry& entry : entries_) {
    json.begin_object().field("name", entry.name).field("status", name_of(entry.status));
    json.field("headline", entry.headline);
    write_match(json, entry.path);
    json.end_object();
  }
  json.end_array().end_object();
}

const Shelf::Entry& Shelf::find(const std::string& name) const {
  const auto found =
      name.empty() ? entries_.begin() : std::ranges::find(entries_, name, &Entry::name);
  if (found == entries_.end()) {
    reject("there is no replay " + in_quotes(name));
  }
  return *found;
}

ReplayViewer& Shelf::open(const Entry& entry) {
  const auto known = std::ranges::find(opened_, &entry, [](const auto& one) { return one.first; });
  if (known != opened_.end()) {
    std::rotate(known, known + 1, opened_.end());
  } else {
    opened_.emplace_back(&entry, open_(entry));
  }
  if (opened_.size() > most_open) {
    opened_.erase(opened_.begin());
  }
  return *opened_.back().second;
}

}  // namespace reprise::viewer
