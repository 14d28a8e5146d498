#include "replication/capture.hpp"

#include <cstring>
#include <numeric>
#include <utility>

#include "reprise/simulation.hpp"
#include "reprise/world.hpp"
#include "snapshot/row_delta.hpp"
#include "state/packed_rows.hpp"
#include "world/inspection.hpp"

namespace reprise {
namespace {

void copy_masked(const std::byte* __restrict from, std::span<const std::byte> mask,
                 std::byte* __restrict to) {
  for (std::size_t i = 0; i < mask.size(); ++i) {
    to[i] = from[i] & mask[i];
  }
}

void round_transform(std::byte* row) {
  Transform transform;
  detail::Codec<Transform>::unpack(transform, row);
  detail::Codec<Transform>::pack(as_others_see(transform), row);
}

bool same_bytes(std::span<const std::byte> a, std::span<const std::byte> b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0);
}

bool same_contents(const CapturedTable& a, const CapturedTable& b) {
  return a.keys == b.keys && a.owners == b.owners && same_bytes(a.shown, b.shown) &&
         same_bytes(a.owned, b.owned);
}

}  // namespace

// Every difference between two of these is coarse, which halves what a walker costs.
Transform as_others_see(Transform transform) {
  const auto nearest = [](std::int64_t value, Kind kind) {
    return detail::wrapping_add(value, coarse_step(kind) / 2) & -coarse_step(kind);
  };
  for (Fixed* axis : {&transform.position.x, &transform.position.y, &transform.position.z}) {
    *axis = Fixed::from_raw(nearest(axis->raw(), Kind::fixed));
  }
  for (Angle* angle : {&transform.yaw, &transform.pitch}) {
    *angle = Angle::from_steps(nearest(angle->steps(), Kind::angle));
  }
  return transform;
}

bool visible_to(const Simulation& simulation, Seats seats, std::uint32_t key, std::size_t table) {
  const auto sees = [&](SeatId seat) {
    return inspection::visible(simulation, seat, {key}, table);
  };
  return seats.empty() ? sees(no_seat) : std::any_of(seats.begin(), seats.end(), sees);
}

CaptureHistory::CaptureHistory(const Simulation& simulation, const StateLayout& layout,
                               std::size_t depth)
    : simulation_(&simulation),
      layout_(&layout),
      transforms_(layout.index_of("Transform").value()),
      characters_(layout.index_of("Character").value()),
      controllers_(layout.index_of("Controller").value()),
      sources_(layout.tables.size()),
      depth_(depth) {
  empty_.tables.assign(sources_.size(), std::make_shared<const CapturedTable>());
  empty_.first_row.resize(sources_.size() + 1);
  kept_.reserve(depth);
  for (Source& source : sources_) {
    source.current = empty_.tables.front();
  }
}

const Capture& CaptureHistory::capture() {
  ++count_;
  // A row can change hands, or start to be rounded, without being written.
  const bool owners_changed = refresh(controllers_, false);
  const std::uint64_t revision = inspection::table_revision(*simulation_, characters_);
  const bool characters_changed = std::exchange(characters_revision_, revision) != revision;

  Capture& capture = make_room();
  capture.number = count_;
  capture.tick = simulation_->ticks() - 1;
  for (const std::size_t index : layout_->replicated) {
    Source& source = sources_[index];
    if (capture.tables[index] != source.current) {
      capture.tables[index] = source.current;  // which may free a copy for `refresh`
    }
    if (refresh(index, (owners_changed && is_personal(index)) ||
                           (characters_changed && index == transforms_))) {
      capture.tables[index] = source.current;
    }
  }
  for (std::size_t index = 0; index < sources_.size(); ++index) {
    capture.first_row[index + 1] = capture.first_row[index] + sources_[index].row_count;
  }
  return capture;
}

Capture& CaptureHistory::make_room() {
  oldest_ = std::max<std::uint64_t>(oldest_, count_ + 1 - std::min<std::uint64_t>(count_, depth_));
  const auto is_forgotten = [this](const Capture& capture) { return capture.number < oldest_; };
  const auto place = std::ranges::find_if(kept_, is_forgotten);
  newest_ = static_cast<std::size_t>(place - kept_.begin());
  if (place == kept_.end()) {
    return kept_.emplace_back(empty_);
  }
  // What a spell of late acknowledgements added must not hold its tables for ever.
  for (Capture& spare : std::span(place + 1, kept_.end())) {
    if (is_forgotten(spare) && spare.number != 0) {
      spare = empty_;
    }
  }
  return *place;
}

const Capture* CaptureHistory::find(std::uint64_t number) const {
  const auto found = std::ranges::find(kept_, number, &Capture::number);
  return number >= oldest_ && found != kept_.end() ? &*found : nullptr;
}

void CaptureHistory::forget_before(std::uint64_t number) {
  oldest_ = std::max(oldest_, std::min(number, count_));
}

/// Whether an owner sees more of a table than others do.
bool CaptureHistory::is_personal(std::size_t index) const {
  return layout_->tables[index].has_private || index == transforms_;
}

/// True if the table is not as it was.
bool CaptureHistory::refresh(std::size_t index, bool forced) {
  Source& source = sources_[index];
  const std::uint64_t revision = inspection::table_revision(*simulation_, index);
  if (std::exchange(source.revision, revision) == revision && !forced) {
    return false;
  }
  const auto unused = std::find_if(source.pool.begin(), source.pool.end(),
                                   [](const auto& copy) { return copy.use_count() == 1; });
  const std::shared_ptr<CapturedTable>& copy =
      unused != source.pool.end() ? *unused
                                  : source.pool.emplace_back(std::make_shared<CapturedTable>());
  copy_table(index, *copy);
  source.copied_for = count_;
  if (same_contents(*copy, *source.current)) {
    return false;
  }
  copy->version = count_;
  source.current = copy;
  source.row_count = copy->keys.size();
  return true;
}

void CaptureHistory::copy_table(std::size_t index, CapturedTable& copy) {
  const TableLayout& table = layout_->tables[index];
  const TableView view = inspection::table(*simulation_, index);
  const std::span<const std::uint32_t> characters = character_keys(index);
  const bool personal = is_personal(index);
  copy.row_size = table.row_size;
  copy.keys.clear();
  copy.owners.clear();
  copy.owned.clear();
  copy.shown.resize(table.has_public ? view.rows.size() : 0);

  auto next_character = characters.begin();
  for (const std::uint32_t row : rising_order(view.keys)) {
    const std::uint32_t key = view.keys[row];
    const std::byte* packed = view.rows.data() + (row * table.row_size);
    const std::size_t offset = copy.keys.size() * table.row_size;
    while (next_character != characters.end() && *next_character < key) {
      ++next_character;
    }
    // One that nobody drives is mostly an obstacle, which a prediction must meet exactly.
    const bool rounds = next_character != characters.end() && *next_character == key &&
                        simulation_->world().controller_of({{key}});
    const SeatId owner = table.has_private || rounds
                             ? inspection::owner(*simulation_, {key}).value_or(no_seat)
                             : no_seat;
    if (!table.has_public && owner == no_seat) {
      continue;
    }
    copy.keys.push_back(key);
    if (table.has_public) {
      copy_masked(packed, table.everyone_mask, copy.shown.data() + offset);
    }
    if (rounds) {
      round_transform(copy.shown.data() + offset);
    }
    if (personal) {
      copy.owners.push_back(owner);
    }
    if (owner != no_seat) {
      copy.owned.resize(offset + table.row_size);
      copy_masked(packed, table.owner_mask, copy.owned.data() + offset);
    }
  }
}

std::span<const std::uint32_t> CaptureHistory::rising_order(std::span<const std::uint32_t> keys) {
  order_.resize(keys.size());
  std::iota(order_.begin(), order_.end(), 0U);
  if (!std::is_sorted(keys.begin(), keys.end())) {
    std::sort(order_.begin(), order_.end(),
              [&](std::uint32_t a, std::uint32_t b) { return keys[a] < keys[b]; });
  }
  return order_;
}

/// Rising. Empty unless the table is that of transforms, the only one that is rounded.
std::span<const std::uint32_t> CaptureHistory::character_keys(std::size_t index) {
  if (index != transforms_) {
    return {};
  }
  const std::span<const std::uint32_t> keys = inspection::table(*simulation_, characters_).keys;
  if (std::is_sorted(keys.begin(), keys.end())) {
    return keys;
  }
  sorted_.assign(keys.begin(), keys.end());
  std::sort(sorted_.begin(), sorted_.end());
  return sorted_;
}

}  // namespace reprise
