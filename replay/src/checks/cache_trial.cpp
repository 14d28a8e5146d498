#include "checks/cache_trial.hpp"

#include <algorithm>

#include "file/game_error.hpp"
#include "reprise/world.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

/// Long, since a drop between a missed change and the next read hides the mistake.
constexpr std::uint64_t mean_ticks_between_drops = 600;

/// One answer of the mode's `visible`.
struct RowShown {
  std::size_t table = 0;
  std::uint32_t key = 0;
  bool shown = false;

  friend bool operator==(const RowShown&, const RowShown&) = default;
};

/// All that a cache could spoil on one tick. What a seat is shown is in no hash.
struct TickOutcome {
  std::optional<std::string> error;
  std::uint64_t hash = 0;
  SeatId seat = no_seat;
  std::vector<RowShown> rows;

  friend bool operator==(const TickOutcome&, const TickOutcome&) = default;
};

/// Asks `visible` as a host would, for one seat. They take turns, with the spectators last.
TickOutcome outcome_of(const Simulation& simulation) {
  TickOutcome outcome;
  outcome.hash = simulation.hash();
  if (!inspection::filters_visibility(simulation.game())) {
    return outcome;
  }
  const Found<SeatId> seats = simulation.world().seats();
  const std::size_t turn = simulation.ticks() % (seats.size() + 1);
  outcome.seat = turn < seats.size() ? seats[turn] : no_seat;
  const std::vector<TableDescription>& tables = simulation.description().tables;
  const auto is_sent = [](const Field& field) { return field.audience != Audience::nobody; };
  outcome.error = error_from([&] {
    for (std::size_t table = 0; table < tables.size(); ++table) {
      if (std::ranges::none_of(tables[table].row.children, is_sent)) {
        continue;
      }
      for (const std::uint32_t key : inspection::table(simulation, table).keys) {
        outcome.rows.push_back(
            {table, key, inspection::visible(simulation, outcome.seat, {key}, table)});
      }
    }
  });
  return outcome;
}

/// The cache `dropped` is kept neither into the tick nor out of it.
TickOutcome outcome_after(Simulation& simulation, const TickRecord& record,
                          std::optional<std::size_t> dropped = {}) {
  const auto drop = [&] {
    if (dropped) {
      inspection::drop_game_cache(simulation, *dropped);
    }
  };
  drop();
  TickOutcome failed;
  failed.error = error_from([&] { simulation.step(record); });
  drop();
  return failed.error ? failed : outcome_of(simulation);
}

/// The first answer that differs, for two outcomes of one state.
FieldDifference first_shown_otherwise(const Description& description, const TickOutcome& kept,
                                      const TickOutcome& rebuilt) {
  const RowShown& row = *std::ranges::mismatch(kept.rows, rebuilt.rows).in1;
  const TableDescription& table = description.tables[row.table];
  return {table.scope,
          row.key,
          table.scope == Scope::entity ? "entity " + std::to_string(row.key) : "the match",
          table.row.name,
          kept.seat == no_seat ? "(visible to spectators)"
                               : "(visible to seat " + std::to_string(kept.seat) + ")",
          row.shown ? "true" : "false",
          row.shown ? "false" : "true"};
}

}  // namespace

CacheTrial::CacheTrial(Simulation& match)
    : match_(&match),
      names_(inspection::game_caches(match)),
      moments_(match.setup().seed, Name("cache drops").hash) {
  if (!names_.empty()) {
    twin_.emplace(match.game(), match.setup());
    drop_all(match);
  }
}

std::optional<Verdict> CacheTrial::follow(const TickRecord& record) {
  if (!twin_) {
    return std::nullopt;
  }
  const Tick tick = twin_->ticks();
  if (moments_.below(mean_ticks_between_drops) == 0) {
    drop_all(*twin_);
    last_drop_ = Snapshot();
    twin_->save(*last_drop_);
    records_.clear();
  }
  records_.push_back(record);
  const TickOutcome kept = outcome_after(*twin_, record);
  drop_all(*match_);
  const TickOutcome rebuilt = outcome_of(*match_);
  // So that a difference between the next tick's two runs has some other cause.
  drop_all(*match_);
  if (kept == rebuilt && !rebuilt.error) {
    return std::nullopt;
  }

  Verdict verdict{ReplayStatus::crashed, "", tick};
  verdict.tick = verdict.fields_tick = tick;
  if (rebuilt.error) {
    verdict.message = "game code threw: " + *rebuilt.error;
    return verdict;
  }
  if (kept.error) {
    verdict.message = "game code threw only with its caches kept: " + *kept.error;
  } else {
    verdict.status = ReplayStatus::diverged;
    verdict.evidence = Evidence::first_run;
    if (kept.hash != rebuilt.hash) {
      verdict.message = "playing the tick with the caches dropped gives another state";
      verdict.difference = compare_states(StateView(*twin_), StateView(*match_));
    } else {
      verdict.message = "with the caches dropped, `visible` gives another answer";
      verdict.difference = {{first_shown_otherwise(match_->description(), kept, rebuilt)}, 1};
    }
  }
  verdict.message += "; " + blame_caches(suspects());
  return verdict;
}

void CacheTrial::drop_all(Simulation& simulation) const {
  for (std::size_t index = 0; index < names_.size(); ++index) {
    inspection::drop_game_cache(simulation, index);
  }
}

std::vector<std::string_view> CacheTrial::suspects() const {
  const TickOutcome rebuilt = outcome_of(*match_);
  std::vector<std::string_view> found;
  for (std::size_t index = 0; index < names_.size(); ++index) {
    // No snapshot holds a cache, so the way back to one is to play the twin's life again.
    Simulation again(match_->game(), match_->setup());
    if (last_drop_) {
      again.restore(*last_drop_);
    }
    std::size_t played = 0;
    while (played + 1 < records_.size() && !outcome_after(again, records_[played]).error) {
      ++played;
    }
    if (played + 1 == records_.size() && outcome_after(again, records_.back(), index) == rebuilt) {
      found.push_back(names_[index]);
    }
  }
  return found.empty() ? names_ : found;
}

std::string blame_caches(std::span<const std::string_view> names) {
  std::string list;
  for (const std::string_view name : names) {
    list += (list.empty() ? "" : " or ") + in_quotes(name);
  }
  return "the likely cause is the cache " + list +
         ": list all that it reads with Game::cache, or call World::invalidate, and keep no state "
         "in it";
}

}  // namespace reprise
