#include "reprise/world.hpp"
#include "viewer/run.hpp"
#include "world/inspection.hpp"

namespace reprise::viewer {
namespace {

/// States from along a rerun, evenly spaced. A replay's own keyframes are of no use past a
/// divergence, or under another setting.
class Bookmarks {
 public:
  void offer(const Simulation& simulation) {
    if (simulation.ticks() != spacing_ * states_.size()) {
      return;
    }
    bytes_ += size_of(states_.emplace_back(simulation.image()));
    if (bytes_ > most_bytes) {
      thin_out();
    }
  }

  /// How many ticks come before the last one that has at most so many.
  Tick ticks_before(Tick ticks) const { return static_cast<Tick>(index_for(ticks)) * spacing_; }
  const StateImage& before(Tick ticks) const { return states_[index_for(ticks)]; }

 private:
  static constexpr std::size_t most_bytes = std::size_t{128} << 20U;

  static std::size_t size_of(const StateImage& state) {
    std::size_t bytes = 0;
    for (const TableImage& table : state.tables) {
      bytes += sizeof table + table.rows.size() + (table.keys.size() * sizeof(std::uint32_t));
    }
    return bytes;
  }

  std::size_t index_for(Tick ticks) const {
    return std::min<std::size_t>(ticks / spacing_, states_.size() - 1);
  }

  void thin_out() {
    std::vector<StateImage> kept;
    bytes_ = 0;
    for (std::size_t index = 0; index < states_.size(); index += 2) {
      bytes_ += size_of(kept.emplace_back(std::move(states_[index])));
    }
    states_ = std::move(kept);
    spacing_ *= 2;
  }

  std::vector<StateImage> states_;
  Tick spacing_ = 240;
  std::size_t bytes_ = 0;
};

class Rerun final : public Run {
 public:
  Rerun(const Source& source, std::span<const Game> games, const PlaybackOptions& options)
      : player_(source, games, options) {}

  void read_through(Tick most, const Progress& progress) {
    bookmarks_.offer(player_.simulation());
    for (; ticks < most && player_.step(); ++ticks) {
      progress(ticks);
      mark_seat_changes(ticks);
      note_events();
      bookmarks_.offer(player_.simulation());
    }
    // A step that threw may have left half a tick behind.
    player_.rewind(0);
  }

  void seek(Tick tick, Sketch* sketch) override {
    if (player_.error() || player_.ticks() > tick ||
        player_.ticks() < bookmarks_.ticks_before(tick)) {
      go_back_before(tick);
    }
    while (player_.ticks() <= tick) {
      inspection::sketch_into(player_.simulation(), player_.ticks() == tick ? sketch : nullptr);
      const bool played = player_.step();
      inspection::sketch_into(player_.simulation(), nullptr);
      if (!played) {
        reject("tick " + std::to_string(player_.ticks()) + " played once and now does not: " +
               player_.error().value_or("the file has changed, or the game keeps hidden state"));
      }
    }
  }

  const ReplayHeader& header() const override { return player_.header(); }
  const Description& description() const override { return player_.simulation().description(); }
  Maps maps() const override {
    Maps all;
    for (const detail::LevelMap& level : inspection::maps(player_.simulation())) {
      all.push_back(level.map);
    }
    return all;
  }

  const TickRecord& record() const override { return player_.record(); }
  TableView table(std::size_t index) const override {
    return inspection::table(player_.simulation(), index);
  }
  std::uint64_t hash() const override { return player_.hash(); }
  Tick state_tick() const override { return player_.ticks() - 1; }
  const Simulation* simulation() const override { return &player_.simulation(); }

 private:
  void go_back_before(Tick tick) {
    // The first tick's events include those of the level's opening, which no state holds.
    if (bookmarks_.ticks_before(tick) == 0) {
      player_.rewind(0);
    } else {
      player_.return_to(bookmarks_.before(tick));
    }
  }

  void note_events() {
    bool pawns_changed = ticks == 0;
    for (const EventView& event : player_.simulation().events()) {
      const std::string& kind = description().events[event.type].name;
      mark(kind, ticks);
      pawns_changed = pawns_changed || kind == detail::row_type<PossessionChanged>.name;
    }
    if (pawns_changed) {
      player_.simulation().world().each<PlayerState, Controller>(
          [this](ControllerId id, const PlayerState& player, const Controller& controller) {
            names[id.value] = names[controller.pawn.value] = player.name.view();
          });
      names.erase(0);
    }
  }

  ReplayPlayer player_;
  Bookmarks bookmarks_;
};

}  // namespace

std::unique_ptr<Run> rerun(const Source& source, std::span<const Game> games,
                           const PlaybackOptions& options, Tick most, const Progress& progress) {
  auto run = std::make_unique<Rerun>(source, games, options);
  run->read_through(most, progress);
  return run;
}

}  // namespace reprise::viewer
