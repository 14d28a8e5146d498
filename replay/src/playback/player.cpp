#include "playback/player.hpp"

#include <algorithm>

#include "file/game_error.hpp"
#include "platform/profile.hpp"
#include "playback/old_commands.hpp"
#include "reprise/game.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

/// The seats that are taken, and a spectator.
std::vector<SeatId> possible_viewers(const Simulation& simulation) {
  std::vector<SeatId> seats{no_seat};
  for (int seat = 0; seat < simulation.seat_count(); ++seat) {
    if (simulation.seat_taken(static_cast<SeatId>(seat))) {
      seats.push_back(static_cast<SeatId>(seat));
      inspection::team_of(simulation, seats.back());
    }
  }
  return seats;
}

/// Asks the game all that a server could have.
void ask_what_is_visible(const Simulation& simulation) {
  const std::vector<SeatId> seats = possible_viewers(simulation);
  const std::vector<TableDescription>& tables = simulation.description().tables;
  const auto is_sent = [](const Field& field) { return field.audience != Audience::nobody; };
  for (std::size_t table = 0; table < tables.size(); ++table) {
    if (std::ranges::none_of(tables[table].row.children, is_sent)) {
      continue;
    }
    for (const std::uint32_t key : inspection::table(simulation, table).keys) {
      for (const SeatId seat : seats) {
        inspection::visible(simulation, seat, {key}, table);
      }
    }
  }
  ask_snapshot_priorities(simulation);
}

}  // namespace

void ask_snapshot_priorities(const Simulation& simulation) {
  const auto& ask = simulation.game().snapshot_priority;
  if (!ask) {
    return;
  }
  const Description& description = simulation.description();
  const auto entities =
      static_cast<std::size_t>(find_table(description, "Entity") - description.tables.data());
  for (const SeatId seat : possible_viewers(simulation)) {
    for (const std::uint32_t key : inspection::table(simulation, entities).keys) {
      ask(simulation.world(), seat, {key});
    }
  }
}

void refuse_missing_tick(const ReplayReader& reader, Tick tick) {
  const std::string why =
      "there is no tick " + std::to_string(tick) + ": " +
      (reader.ticks() == 0 ? "no tick can be read"
                           : "the last is " + std::to_string(reader.ticks() - 1));
  if (reader.status() == ReplayStatus::ok) {
    reject(why);
  }
  throw ReplayError(reader.status(), why + " (" + reader.problem() + ')');
}

void refuse_divergence(Tick tick) {
  throw ReplayError(ReplayStatus::diverged,
                    "this build plays tick " + std::to_string(tick) +
                        " differently from the one that recorded it; `verify` says how");
}

void refuse_crash(Tick tick, const std::string& error) {
  throw ReplayError(ReplayStatus::crashed,
                    "game code threw on tick " + std::to_string(tick) + ": " + error);
}

ReplayPlayer::ReplayPlayer(const Source& source, std::span<const Game> games,
                           const PlaybackOptions& options)
    : reader_(source),
      simulation_(simulation_for(header(), games, options)),
      comparison_(source, header().description, simulation_, options.ignored),
      keyframes_fit_(comparison_.projection().identical() && comparison_.whole() &&
                     header().description.tables == simulation_.description().tables &&
                     header().setup.engine_rules == simulation_.setup().engine_rules &&
                     header().setup.rules_version == simulation_.setup().rules_version &&
                     options.settings.empty()),
      commands_fit_(header().description.commands == simulation_.description().commands) {}

bool ReplayPlayer::step() {
  const Profile::Lap lap("reading");
  if (watcher_) {
    watcher_(ticks_, divergence_);
  }
  if (error_ || fault_record_ || (divergence_ && simulation_.over())) {
    return false;
  }
  if (!reader_.next()) {
    const std::optional<Ending>& ending = reader_.ending();
    if (reader_.status() == ReplayStatus::ok && ending && ending->fault) {
      fault_record_ = ending->fault->record;
      if (ending->fault->in_visible) {
        error_ = error_from([this] { ask_what_is_visible(simulation_); });
      } else {
        play(*fault_record_);
      }
    }
    return false;
  }
  if (!play(reader_.record())) {
    return false;
  }
  ++ticks_;
  conclude_tick(comparison_.judge(simulation_, reader_));
  return true;
}

void ReplayPlayer::compare_with(const StateImage& recorded) {
  conclude_tick(comparison_.judge(simulation_, reader_, recorded));
}

void ReplayPlayer::conclude_tick(Comparison::Outcome outcome) {
  outcome_ = outcome;
  unproved_since_ = outcome == Comparison::Outcome::same && !divergence_ ? ticks_ : unproved_since_;
  if (outcome == Comparison::Outcome::different) {
    divergence_ = std::min(ticks_ - 1, divergence_.value_or(ticks_));
  }
}

bool ReplayPlayer::seek(Tick tick) {
  const bool usable = !error_ && !fault_record_;
  if (usable && ticks_ == std::uint64_t{tick} + 1) {
    return true;
  }
  // A keyframe from before the tick, so that the tick is played and has its events.
  const Tick most = keyframes_fit_ ? std::min(tick, divergence_.value_or(tick)) : 0;
  const auto gains = [&](const IndexEntry& entry) {
    return entry.ticks > ticks_ && entry.ticks <= most;
  };
  if (!usable || ticks_ > tick ||
      std::any_of(reader_.keyframes().begin(), reader_.keyframes().end(), gains)) {
    rewind(most);
  }
  while (ticks_ <= tick) {
    if (!step()) {
      return false;
    }
  }
  return true;
}

void ReplayPlayer::reach(Tick tick) {
  const bool reached = seek(tick);
  require_faithful();
  if (!reached) {
    refuse_missing_tick(reader_, tick);
  }
}

void ReplayPlayer::require_faithful() const {
  if (divergence_ && unproved_since_ < *divergence_) {
    throw ReplayError(
        ReplayStatus::diverged,
        "this build plays differently from the one that recorded it, beginning between "
        "ticks " +
            std::to_string(unproved_since_) + " and " + std::to_string(*divergence_) +
            ", so those ticks may be wrong here too; `verify` says how");
  }
  if (divergence_) {
    refuse_divergence(*divergence_);
  }
  if (error_) {
    refuse_crash(ticks_, *error_);
  }
}

const TickRecord& ReplayPlayer::record() const {
  return fault_record_ ? *fault_record_ : reader_.record();
}

bool ReplayPlayer::play(const TickRecord& record) {
  std::optional<TickRecord> salvaged;
  if (!commands_fit_ && !record.changes.empty()) {
    salvaged_ += salvage_commands(salvaged.emplace(record), simulation_.description());
  }
  error_ = error_from([&] { simulation_.step(salvaged ? *salvaged : record); });
  return !error_;
}

void ReplayPlayer::rewind(Tick ticks) {
  error_.reset();
  fault_record_.reset();
  reader_.seek(keyframes_fit_ ? ticks : 0);
  if (!load_keyframe()) {
    reader_.seek(0);
    simulation_ = Simulation(simulation_.game(), simulation_.setup());
  }
  comparison_.forget();
  ticks_ = reader_.ticks();
  unproved_since_ = divergence_ ? unproved_since_ : ticks_;
}

void ReplayPlayer::return_to(const StateImage& state) {
  error_.reset();
  fault_record_.reset();
  simulation_.load(state);
  comparison_.forget();
  ticks_ = simulation_.ticks();
  unproved_since_ = divergence_ ? unproved_since_ : ticks_;
  reader_.seek(ticks_);
  while (reader_.ticks() < ticks_ && reader_.next()) {
  }
}

bool ReplayPlayer::load_keyframe() {
  if (reader_.keyframe() == nullptr) {
    return false;
  }
  try {
    simulation_.load(*reader_.keyframe());
    return simulation_.ticks() == reader_.ticks();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace reprise
