#include "editing/shrink.hpp"

#include <algorithm>
#include <set>

#include "editing/script_edits.hpp"
#include "file/game_error.hpp"

namespace reprise {
namespace {

/// Passes that cost a try for each entry wait until there are only so many.
constexpr std::size_t few_entries = 200;

class Shrinker {
 public:
  Shrinker(Script& best, const std::function<bool(const Script&)>& fails)
      : best_(&best), fails_(&fails), full_length_(best.ticks) {}

  void run() {
    for (std::pair<std::size_t, Tick> before; before != measure();) {
      before = measure();
      shorten();
      drop_seats();
      drop_kinds();
      cut_stretches();
      merge_turns();
      drop_runs();
      if (best_->entries.size() <= few_entries) {
        drop_pairs();
        close_gaps();
      }
      shorten();
    }
  }

 private:
  std::pair<std::size_t, Tick> measure() const { return {best_->entries.size(), best_->ticks}; }

  bool accept(Script candidate) {
    if (candidate.ticks == 0 || !(*fails_)(candidate)) {
      return false;
    }
    *best_ = std::move(candidate);
    return true;
  }

  /// Less input often brings the same failure about a little later, so it is given time to.
  bool accept_fewer(Script candidate) {
    constexpr std::uint64_t least_slack = 600;
    if (candidate.entries.size() == best_->entries.size()) {
      return false;
    }
    candidate.ticks = static_cast<Tick>(
        std::min<std::uint64_t>(full_length_, (2 * std::uint64_t{shortest_}) + least_slack));
    return accept(std::move(candidate));
  }

  template <class Predicate>
  bool drop_if(Predicate is_dropped) {
    return accept_fewer(without(*best_, is_dropped));
  }

  /// Grows from the start, since a short candidate is cheap, and then bisects.
  void shorten() {
    Tick passes = 0;
    for (Tick length = 1; length < best_->ticks && !accept(first_ticks(*best_, length));
         length = std::min(length * 4, best_->ticks)) {
      passes = length;
    }
    while (best_->ticks - passes > 1) {
      const Tick middle = passes + ((best_->ticks - passes) / 2);
      passes = accept(first_ticks(*best_, middle)) ? passes : middle;
    }
    shortest_ = best_->ticks;
  }

  /// The highest first, and then without the join, since joins decide where others spawn.
  void drop_seats() {
    std::set<SeatId, std::greater<>> seats;
    for (const Script::Entry& entry : best_->entries) {
      seats.insert(entry.seat());
    }
    for (const SeatId seat : seats) {
      if (!drop_if([&](std::size_t, const Script::Entry& entry) { return entry.seat() == seat; })) {
        drop_if([&](std::size_t, const Script::Entry& entry) {
          return entry.seat() == seat && event_of(entry) != nullptr;
        });
      }
    }
  }

  void drop_kinds() {
    std::set<EventKind> kinds;
    for (const Script::Entry& entry : best_->entries) {
      if (event_of(entry) != nullptr) {
        kinds.insert(*kind_of(entry));
      }
    }
    for (const EventKind& kind : kinds) {
      drop_if([&](std::size_t, const Script::Entry& entry) { return kind_of(entry) == kind; });
    }
  }

  void cut_stretches() {
    constexpr Tick finest_share = 16;
    for (Tick share = 2; share <= finest_share && shortest_ >= share; share *= 2) {
      const Tick length = shortest_ / share;
      for (Tick from = 0; from + length < std::min(shortest_, best_->ticks);) {
        if (accept_fewer(without_ticks(*best_, from, length))) {
          shorten();
        } else {
          from += length;
        }
      }
    }
  }

  /// A mouse stroke is dozens of events, none of which can go alone.
  void merge_turns() {
    std::set<SeatId> seats;
    for (const Script::Entry& entry : best_->entries) {
      seats.insert(entry.seat());
    }
    for (const SeatId seat : seats) {
      for (std::size_t size = looks_of(*best_, seat).size(); size >= 2; size = (size + 1) / 2) {
        merge_turns(seat, size);
      }
    }
  }

  void merge_turns(SeatId seat, std::size_t size) {
    for (std::size_t first = 0;;) {
      const std::vector<std::size_t> looks = looks_of(*best_, seat);
      if (first + 2 > looks.size()) {
        return;
      }
      const auto stroke = std::span(looks).subspan(first, std::min(size, looks.size() - first));
      const bool merged = accept_fewer(with_looks_merged(*best_, stroke, stroke.back())) ||
                          accept_fewer(with_looks_merged(*best_, stroke, stroke.front()));
      first += merged ? 1 : size;
    }
  }

  /// Delta debugging: halves, then quarters, down to single entries.
  void drop_runs() {
    for (std::size_t size = best_->entries.size(); size > 0; size /= 2) {
      for (std::size_t end = best_->entries.size(); end > 0;) {
        const std::size_t first = end - std::min(size, end);
        drop_if([&](std::size_t index, const Script::Entry& entry) {
          return index >= first && index < end && (size == 1 || !is_join(entry));
        });
        end = std::min(first, best_->entries.size());
      }
    }
  }

  /// A key's press goes with its release, and a release with the next press.
  void drop_pairs() {
    for (std::size_t first = 0; first < best_->entries.size();) {
      const std::vector<Script::Entry>& entries = best_->entries;
      std::size_t second = first + 1;
      while (second < entries.size() && kind_of(entries[second]) != kind_of(entries[first])) {
        ++second;
      }
      const bool dropped = second < entries.size() && kind_of(entries[first]) &&
                           drop_if([&](std::size_t index, const Script::Entry&) {
                             return index == first || index == second;
                           });
      first += dropped ? 0 : 1;
    }
  }

  void close_gaps() {
    for (std::size_t index = 0; index < best_->entries.size(); ++index) {
      const Tick from = index == 0 ? 0 : best_->entries[index - 1].tick + 1;
      const auto gap = [&] { return std::max(best_->entries[index].tick, from) - from; };
      for (Tick length = gap(); length > 0; length = std::min(length / 2, gap())) {
        accept(without_ticks(*best_, from, length));
      }
    }
  }

  Script* best_;
  const std::function<bool(const Script&)>* fails_;
  Tick full_length_;
  Tick shortest_ = 0;  ///< the length that `shorten` last found
};

}  // namespace

Script input_of(ReplayReader& reader) {
  Script script;
  const auto add = [&](const TickRecord& record) {
    for (const SeatChange& change : record.changes) {
      script.entries.push_back({script.ticks, 0, change});
    }
    for (const SeatEvent& event : record.events) {
      script.entries.push_back({script.ticks, 0, event});
    }
    ++script.ticks;
  };
  for (reader.seek(0); reader.next();) {
    add(reader.record());
  }
  if (reader.status() == ReplayStatus::ok && reader.ending() && reader.ending()->fault) {
    add(reader.ending()->fault->record);
  }
  return without(script, [](std::size_t, const Script::Entry&) { return false; });
}

void record_script(Simulation& simulation, const Script& script, ReplayWriter& writer,
                   const std::function<void(Tick)>& on_tick) {
  for (TickRecord record; simulation.ticks() < script.ticks && !simulation.over(); record.clear()) {
    if (on_tick) {
      on_tick(simulation.ticks());
    }
    script.append_to(record, simulation.ticks());
    if (error_from([&] { writer.step(simulation, record); })) {
      return;
    }
  }
  writer.finish(simulation);
}

void shrink(Script& best, const std::function<bool(const Script& candidate)>& fails) {
  Shrinker(best, fails).run();
}

}  // namespace reprise
