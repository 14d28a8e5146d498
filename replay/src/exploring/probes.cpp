#include "exploring/probes.hpp"

#include <algorithm>
#include <cstring>

#include "codec/bytes.hpp"
#include "file/game_error.hpp"
#include "reprise/world.hpp"
#include "state/hash.hpp"
#include "world/inspection.hpp"

namespace reprise::exploring {
namespace {

template <class... Parts>
std::uint64_t probe_of(bool own, const Parts&... parts) {
  detail::Fingerprint hash;
  (hash.add(parts), ...);
  return (hash.value() << 1U) | (own ? 1U : 0U);
}

/// Input and its echoes take every value at once, and lead nowhere.
bool is_worth_probing(const TableDescription& table) {
  constexpr std::array<std::string_view, 3> echoes{"Clock", "MoveIntent", "Steer"};
  return table.hashed && table.scope != Scope::seat && !table.row.name.starts_with("engine:") &&
         std::ranges::count(echoes, table.row.name) == 0;
}

/// The ids in the engine's state change with every spawn, and say nothing of progress.
bool is_measured(Kind kind, bool own) {
  return kind <= Kind::fixed || kind == Kind::name || (kind == Kind::entity && own);
}

/// A place counts in whole metres. The game's other fractions may be a bar that fills from 0 to 1.
unsigned bits_to_drop(const Leaf& leaf, bool own) {
  const bool is_coordinate =
      leaf.path.ends_with(".x") || leaf.path.ends_with(".y") || leaf.path.ends_with(".z");
  return leaf.kind != Kind::fixed ? 0 : own && !is_coordinate ? 8 : 16;
}

}  // namespace

std::optional<std::int64_t> Probes::Gauge::read(const std::byte* row) const {
  if (row == nullptr || !is_in_use(leaf, row)) {
    return std::nullopt;
  }
  return read_leaf(leaf, row) >> dropped_bits;
}

Probes::Probes(const Simulation& simulation)
    : simulation_(&simulation), game_(Name(simulation.game().name).hash) {
  const Description& description = simulation.description();
  inspection::OwnNames own = inspection::own_names(simulation);
  own.components.insert(own.components.end(), {"MatchState", "PlayerState"});
  for (std::size_t index = 0; index < description.tables.size(); ++index) {
    if (const TableDescription& table = description.tables[index]; is_worth_probing(table)) {
      tables_.push_back(
          {index, table.scope == Scope::entity,
           layout_of(table.row, std::ranges::count(own.components, table.row.name) != 0,
                     table.scope != Scope::timer)});
    }
  }
  events_.reserve(description.events.size());
  for (const Field& event : description.events) {
    const bool is_own = std::ranges::count(own.events, event.name) != 0;
    events_.push_back(layout_of(event, is_own, is_own));
  }
}

Probes::Layout Probes::layout_of(const Field& row, bool own, bool with_fields) const {
  // Past so many, the items of an array share a probe, or a large grid would take all the effort.
  constexpr std::size_t most_leaves_apart = 96;

  Layout layout{probe_of(own, game_, std::string_view(row.name)), packed_size(row)};
  const std::vector<Leaf> all = with_fields ? leaves(row) : std::vector<Leaf>{};
  for (const Leaf& leaf : all) {
    if (!is_measured(leaf.kind, own)) {
      continue;
    }
    const std::string shared = without_indices(leaf.path);
    const std::string_view path = all.size() > most_leaves_apart ? shared : leaf.path;
    Gauge gauge{leaf, probe_of(own, layout.probe, path)};
    gauge.dropped_bits = bits_to_drop(leaf, own);
    gauge.is_flag = own && (leaf.kind == Kind::boolean || !leaf.field->enumerators.empty());
    if (leaf.kind != Kind::fixed && leaf.kind != Kind::entity) {
      const std::uint64_t probe = probe_of(own, std::string_view(shared), layout.probe);
      const auto total = std::ranges::find(layout.totals, probe, &Total::probe);
      gauge.total = static_cast<std::size_t>(total - layout.totals.begin());
      if (total == layout.totals.end()) {
        layout.totals.push_back(
            {probe, {}, leaf.kind == Kind::name || !leaf.field->enumerators.empty()});
      }
      layout.totals[*gauge.total].gauges.push_back(layout.gauges.size());
    }
    layout.gauges.push_back(std::move(gauge));
  }
  return layout;
}

void Probes::begin() {
  for (Table& table : tables_) {
    remember(table);
  }
  match_values_ = match_values();
  flag_pattern_ = flag_pattern();
  gathered_.clear();
}

void Probes::remember(Table& table) const {
  const TableView now = inspection::table(*simulation_, table.index);
  table.seen.keys.assign(now.keys.begin(), now.keys.end());
  table.seen.rows.assign(now.rows.begin(), now.rows.end());
  table.revision = inspection::table_revision(*simulation_, table.index);
}

void Probes::hear_events() {
  for (const EventView& event : simulation_->events()) {
    const Layout& layout = events_[event.type];
    gathered_.push_back({.probe = layout.probe, .is = -1, .lasts = false});
    for (const Gauge& gauge : layout.gauges) {
      gathered_.push_back(
          {.probe = gauge.probe, .is = gauge.read(event.packed.data()), .lasts = false});
    }
  }
}

const std::vector<Reading>& Probes::look() {
  constexpr std::size_t engine_values = 2;
  for (Table& table : tables_) {
    if (table.revision != inspection::table_revision(*simulation_, table.index)) {
      compare(table);
      remember(table);
    }
  }
  if (std::exchange(flags_changed_, false)) {
    const std::int64_t was = std::exchange(flag_pattern_, flag_pattern());
    gathered_.push_back(
        {.probe = probe_of(true, game_), .was = was, .is = flag_pattern_, .most_values = 512});
  }
  const std::vector<std::int64_t> before = std::exchange(match_values_, match_values());
  for (std::size_t index = 0; index < before.size(); ++index) {
    if (before[index] != match_values_[index]) {
      gathered_.push_back({probe_of(index >= engine_values, game_, std::uint64_t{index}),
                           before[index], match_values_[index]});
    }
  }
  readings_.swap(gathered_);
  gathered_.clear();
  return readings_;
}

std::vector<std::int64_t> Probes::match_values() const {
  constexpr int seconds_in_a_period = 10;
  const World& world = simulation_->world();
  std::vector<std::int64_t> values{
      std::int64_t{simulation_->ticks()} / seconds_in_a_period / world.tick_rate(),
      std::ssize(world.seats())};
  for (const detail::Condition& state : detail::Registry::of(simulation_->game()).sometimes) {
    // It is for `Watch` to report a condition that throws.
    values.push_back(0);
    error_from([&] { values.back() = world.tick() != 0 && state.holds(world) ? 1 : 0; });
  }
  return values;
}

// A sum, so that it does not matter which entity has which flags.
std::int64_t Probes::flag_pattern() const {
  std::uint32_t pattern = 0;
  for (const Table& table : tables_) {
    for (const Gauge& gauge : table.layout.gauges) {
      for (std::size_t at = 0; gauge.is_flag && at < table.seen.rows.size();
           at += table.layout.row_size) {
        const std::int64_t value = gauge.read(&table.seen.rows[at]).value_or(0);
        pattern += static_cast<std::uint32_t>(gauge.probe * zigzag(value));
      }
    }
  }
  return pattern;
}

void Probes::compare(Table& table) {
  const TableView was{table.seen.keys, table.seen.rows};
  const TableView is = inspection::table(*simulation_, table.index);
  Layout& layout = table.layout;
  const auto row = [&](TableView view, std::size_t index) {
    return view.rows.data() + (index * layout.row_size);
  };
  const auto owner = [&](std::uint32_t key) { return EntityId{table.of_entities ? key : 0}; };

  // Most rows keep their places, so only those past the first that moved are looked up.
  const auto kept =
      static_cast<std::size_t>(std::ranges::mismatch(was.keys, is.keys).in1 - was.keys.begin());
  std::map<std::uint32_t, std::pair<const std::byte*, const std::byte*>> moved;
  for (std::size_t index = 0; index < kept; ++index) {
    compare_rows(layout, owner(is.keys[index]), row(was, index), row(is, index));
  }
  for (std::size_t index = kept; index < was.keys.size(); ++index) {
    moved[was.keys[index]].first = row(was, index);
  }
  for (std::size_t index = kept; index < is.keys.size(); ++index) {
    moved[is.keys[index]].second = row(is, index);
  }
  for (const auto& [key, rows] : moved) {
    compare_rows(layout, owner(key), rows.first, rows.second);
  }
  if (was.keys.size() != is.keys.size() && (!table.of_entities || is_games_own(layout.probe))) {
    gathered_.push_back({layout.probe, std::ssize(was.keys), std::ssize(is.keys)});
  }
  compare_totals(layout, was, is);
}

void Probes::compare_rows(Layout& layout, EntityId owner, const std::byte* was,
                          const std::byte* is) {
  if (was != nullptr && is != nullptr && std::memcmp(was, is, layout.row_size) == 0) {
    return;
  }
  // What the engine gives a new entity follows from its class, which is counted.
  const bool comes_or_goes = (was == nullptr || is == nullptr) && !is_games_own(layout.probe);
  for (const Gauge& gauge : layout.gauges) {
    if (comes_or_goes && gauge.leaf.kind != Kind::name) {
      continue;
    }
    const Reading reading{gauge.probe, gauge.read(was), gauge.read(is), owner};
    if (reading.was != reading.is && (was != nullptr || reading.is != 0)) {
      flags_changed_ = flags_changed_ || gauge.is_flag;
      gathered_.push_back(reading);
      if (gauge.total) {
        layout.totals[*gauge.total].stale = true;
      }
    }
  }
}

void Probes::compare_totals(Layout& layout, TableView was, TableView is) {
  for (Total& total : layout.totals) {
    const bool of_many = std::max(was.keys.size(), is.keys.size()) * total.gauges.size() > 1;
    if (!std::exchange(total.stale, false) || !of_many) {
      continue;
    }
    std::map<std::uint64_t, std::array<std::uint64_t, 2>> sums;
    for (std::size_t side = 0; const TableView& view : {was, is}) {
      for (std::size_t at = 0; at < view.rows.size(); at += layout.row_size) {
        for (const std::size_t gauge : total.gauges) {
          if (const auto value = layout.gauges[gauge].read(view.rows.data() + at)) {
            const auto bits = static_cast<std::uint64_t>(*value);
            sums[total.by_value ? bits : 0][side] += total.by_value ? 1 : bits;
          }
        }
      }
      ++side;
    }
    for (const auto& [value, sum] : sums) {
      if (sum[0] != sum[1]) {
        gathered_.push_back({probe_of(is_games_own(total.probe), total.probe, value),
                             static_cast<std::int64_t>(sum[0]), static_cast<std::int64_t>(sum[1])});
      }
    }
  }
}

}  // namespace reprise::exploring
