#include "viewer/scans.hpp"

#include <algorithm>
#include <cmath>

#include "described/field_choice.hpp"
#include "state/kinds.hpp"
#include "viewer/event_lines.hpp"

namespace reprise::viewer {
namespace {

/// Calls `visit(json, tick, end)`, which gives the next tick to visit, until the scan or its time
/// is over.
template <class Visit>
std::string answer(const Run& run, Scan scan, std::string_view list, Visit visit) {
  constexpr std::size_t enough_bytes = 1U << 17U;
  const auto deadline = std::chrono::steady_clock::now() + scan.patience;
  std::string text;
  JsonWriter json(text);
  json.begin_object().key(list).begin_array();
  const Tick end = std::min(scan.end, run.ticks);
  Tick tick = scan.from;
  while (tick < end) {
    tick = visit(json, tick, end);
    if (std::chrono::steady_clock::now() >= deadline || text.size() > enough_bytes) {
      break;
    }
  }
  json.end_array().field("next", tick < end ? std::optional(tick) : std::nullopt).end_object();
  return text;
}

/// One leaf of a table, read on tick after tick.
class Column {
 public:
  Column(const Run& run, const std::string& name) : run_(&run) {
    const FieldChoice choice(run.description(), name);
    if (choice.parts.size() != 1 || choice.parts[0].kind == Kind::text) {
      reject(in_quotes(name) + " is not one number");
    }
    table_ = choice.table;
    leaf_ = choice.parts[0];
    row_size_ = packed_size(run.description().tables[table_].row);
  }

  std::span<const std::uint32_t> keys() const { return run_->table(table_).keys; }

  std::optional<double> in_row(std::size_t index) const {
    const std::byte* row = run_->table(table_).rows.data() + (index * row_size_);
    if (!is_in_use(leaf_, row)) {
      return std::nullopt;
    }
    const std::int64_t raw = read_leaf(leaf_, row);
    if (leaf_.kind == Kind::fixed || leaf_.kind == Kind::angle) {
      return (leaf_.kind == Kind::fixed ? Fixed::from_raw(raw) : Angle::from_steps(raw).degrees())
          .to_double();
    }
    return detail::is_signed(leaf_.kind) ? static_cast<double>(raw)
                                         : static_cast<double>(static_cast<std::uint64_t>(raw));
  }

  std::optional<double> of(std::uint32_t key) const {
    const std::span<const std::uint32_t> all = keys();
    const auto found = std::ranges::find(all, key);
    return found == all.end() ? std::nullopt
                              : in_row(static_cast<std::size_t>(found - all.begin()));
  }

 private:
  const Run* run_;
  std::size_t table_ = 0;
  Leaf leaf_;
  std::size_t row_size_ = 0;
};

bool is_marked(const std::vector<std::uint8_t>& bits, Tick tick) {
  return tick / 8 < bits.size() && ((bits[tick / 8] >> (tick % 8)) & 1U) != 0;
}

}  // namespace

std::string plot(Run& run, Scan scan, const PlotQuestion& question) {
  const Column column(run, question.field);
  const Column indexes(run, "PlayerState.index");
  const Column pawns(run, "Controller.pawn");
  const auto of_player = [&]() -> std::optional<double> {
    const std::span<const std::uint32_t> players = indexes.keys();
    for (std::size_t row = 0; row < players.size(); ++row) {
      if (indexes.in_row(row) == question.key) {
        const std::optional<double> own = column.of(players[row]);
        return own ? own
                   : column.of(static_cast<std::uint32_t>(pawns.of(players[row]).value_or(0)));
      }
    }
    return std::nullopt;
  };
  const Tick step = std::clamp(question.step, Tick{1}, run.ticks);
  return answer(run, scan, "points", [&](JsonWriter& json, Tick first, Tick end) {
    std::optional<std::pair<double, double>> range;
    const Tick next = std::min(first + step, end);
    for (Tick tick = first; tick < next; ++tick) {
      run.seek(tick, nullptr);
      if (const auto value = question.of_player ? of_player() : column.of(question.key)) {
        const auto [low, high] = range.value_or(std::pair(*value, *value));
        range = {std::min(low, *value), std::max(high, *value)};
      }
    }
    if (range) {
      json.begin_array().value(first).value(range->first).value(range->second).end_array();
    }
    return next;
  });
}

std::string find_events(Run& run, Scan scan, const EventQuestion& question) {
  const auto is_wanted = [&](const std::string& kind) {
    return std::ranges::count(question.kinds, kind) != 0;
  };
  std::vector<const std::vector<std::uint8_t>*> tracks;
  for (const auto& [kind, bits] : run.marks) {
    if (is_wanted(kind) && run.simulation() != nullptr) {
      tracks.push_back(&bits);
    }
  }
  return answer(run, scan, "events", [&](JsonWriter& json, Tick tick, Tick /*end*/) {
    if (std::ranges::none_of(tracks, [tick](const auto* bits) { return is_marked(*bits, tick); })) {
      return tick + 1;
    }
    run.seek(tick, nullptr);
    for (const EventView& event : run.simulation()->events()) {
      if (!is_wanted(run.description().events[event.type].name)) {
        continue;
      }
      if (const EventLine line(run, event); line.mentions(question.words)) {
        line.write(json);
      }
    }
    return tick + 1;
  });
}

std::string trace_paths(Run& run, Scan scan) {
  using Place = std::array<double, 3>;
  constexpr Tick stride = 4;
  // In metres. Anything further in one stride was put there.
  constexpr double longest = 8;
  const std::array axes{Column(run, "Transform.position.x"), Column(run, "Transform.position.y"),
                        Column(run, "Transform.position.z")};
  const auto places_on = [&](Tick tick) {
    run.seek(tick, nullptr);
    std::map<std::uint32_t, Place> places;
    const std::span<const std::uint32_t> keys = axes[0].keys();
    for (std::size_t row = 0; row < keys.size(); ++row) {
      std::ranges::transform(axes, places[keys[row]].begin(),
                             [row](const Column& axis) { return axis.in_row(row).value_or(0); });
    }
    return places;
  };
  std::map<std::uint32_t, Place> before;
  return answer(run, scan, "lines", [&](JsonWriter& json, Tick tick, Tick end) {
    before = tick == scan.from ? places_on(tick) : std::move(before);
    const Tick next = std::min(tick + stride, end - 1);
    if (next == tick) {
      return end;
    }
    std::map<std::uint32_t, Place> after = places_on(next);
    for (const auto& [key, to] : after) {
      const Place from = before.contains(key) ? before.at(key) : to;
      if (from != to && std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]) < longest) {
        for (const double part : {from[0], from[1], from[2], to[0], to[1], to[2]}) {
          json.value(part, 2);
        }
      }
    }
    before = std::move(after);
    return next;
  });
}

}  // namespace reprise::viewer
