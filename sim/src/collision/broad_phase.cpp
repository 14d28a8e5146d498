#include "collision/broad_phase.hpp"

namespace reprise::detail {
namespace {

/// What a moving proxy claims beyond its needs: about a fifth of a second's walk.
constexpr std::int64_t territory_margin = 3 * Fixed::raw_one / 4;
/// A proxy joins the crowd where a cell lists so many, and stays until it lists half as many.
constexpr std::size_t full_cell = 48;

}  // namespace

BroadPhase::BroadPhase() { resize(2 * most_cells_across); }

void BroadPhase::clear() {
  filed_.clear();
  neighbours_.clear();
  free_slots_.clear();
  watchers_.clear();
  crowd_.clear();
  any_neighbours_known_ = false;
  resize(grid_.side());
}

std::uint32_t BroadPhase::insert(const Proxy& proxy) {
  if (free_slots_.empty()) {
    if (const auto side = static_cast<std::size_t>(grid_.side());
        2 * filed_.size() >= side * side) {
      resize(2 * grid_.side());
    }
    free_slots_.push_back(static_cast<std::uint32_t>(filed_.size()));
    filed_.emplace_back();
    neighbours_.emplace_back();
  }
  const std::uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  filed_[slot] = {proxy, proxy.solid.bounds};
  neighbours_[slot] = {};
  if (!join_crowd(slot, full_cell)) {
    link(slot);
    if (any_neighbours_known_) {
      meet_neighbours(slot);
    }
  }
  if (proxy.watches()) {
    watchers_.push_back(slot);
  }
  return slot;
}

void BroadPhase::remove(std::uint32_t slot) {
  unlink(slot);
  if (filed_[slot].proxy.watches()) {
    std::erase(watchers_, slot);
  }
  filed_[slot] = {{{nowhere}}, nowhere};
  free_slots_.push_back(slot);
}

void BroadPhase::replace(std::uint32_t slot, const Proxy& proxy) {
  Filed& filed = filed_[slot];
  if (proxy.channel != filed.proxy.channel || proxy.watches() != filed.proxy.watches()) {
    remove(slot);
    insert(proxy);  // takes the slot that was freed last
    return;
  }
  filed.proxy = proxy;
  if (!WideBounds(proxy.solid.bounds).lies_in(filed.territory)) {
    claim(slot, proxy.solid.bounds);
  }
}

void BroadPhase::claim(std::uint32_t slot, Bounds needed) {
  Filed& filed = filed_[slot];
  const Bounds territory = needed.joined(filed.proxy.solid.bounds).grown(territory_margin);
  const bool crowded = crowd_.holds(slot);
  if (!crowded && Grid::Span(territory) == Grid::Span(filed.territory)) {
    filed.territory = territory;
  } else {
    unlink(slot);
    if (join_crowd(slot, crowded ? full_cell / 2 : full_cell)) {
      return;
    }
    filed.territory = territory;
    link(slot);
  }
  meet_neighbours(slot);
}

bool BroadPhase::join_crowd(std::uint32_t slot, std::size_t least_load) {
  const Bounds& bounds = filed_[slot].proxy.solid.bounds;
  if (grid_.load(Grid::Span(bounds)) < least_load || !Crowd::takes(bounds)) {
    return false;
  }
  filed_[slot].territory = bounds;
  neighbours_[slot] = {};
  crowd_.add(slot, bounds);
  return true;
}

std::span<const std::uint32_t> BroadPhase::find_around(std::uint32_t slot, Bounds bounds) {
  const WideBounds wide(bounds);
  const auto near_crowd = [&] { return crowd_.holds(slot) || crowd_.may_touch(wide); };
  if (!near_crowd() && !wide.lies_in(filed_[slot].territory)) {
    claim(slot, bounds);
  }
  // Asked again, since a claim may end in the crowd.
  if (!near_crowd()) {
    const Neighbours& known = neighbours_[slot];
    return known.count == Neighbours::unknown ? find_neighbours(slot)
                                              : std::span(known.slots.data(), known.count);
  }
  found_.clear();
  const auto test = [&](std::uint32_t other) {
    if (other != slot && wide.touches(filed_[other].proxy.solid.bounds)) {
      found_.push_back(other);
    }
  };
  search(bounds, channel::all, test);
  crowd_.search(bounds, test);
  std::ranges::sort(found_, {}, [this](std::uint32_t other) { return spawn_order(other); });
  return found_;
}

boost::container::small_vector<std::uint32_t, 64> BroadPhase::find_in_crowd(Bounds bounds) const {
  const WideBounds wide(bounds);
  boost::container::small_vector<std::uint32_t, 64> found;
  crowd_.search(bounds, [&](std::uint32_t slot) {
    if (wide.touches(filed_[slot].proxy.solid.bounds)) {
      found.push_back(slot);
    }
  });
  return found;
}

void BroadPhase::meet_neighbours(std::uint32_t slot) {
  for (const std::uint32_t other : find_neighbours(slot)) {
    introduce(slot, other);
  }
}

// A list may keep slots that have moved away or been freed, since `around` tests each. So a slot
// that is on it already may have been another actor's, and must be put in its place again.
void BroadPhase::introduce(std::uint32_t slot, std::uint32_t to) {
  Neighbours& known = neighbours_[to];
  if (known.count == Neighbours::unknown) {
    return;
  }
  const WideBounds territory(filed_[to].territory);
  std::uint32_t* const first = known.slots.data();
  std::uint32_t* const last = std::remove_if(first, first + known.count, [&](std::uint32_t other) {
    return other == slot || !territory.touches(filed_[other].territory);
  });
  known.count = static_cast<std::uint32_t>(last - first) + 1;
  if (known.count > known.slots.size()) {
    known.count = Neighbours::unknown;
    return;
  }
  std::uint32_t* at = last;
  for (; at != first && spawn_order(at[-1]) > spawn_order(slot); --at) {
    *at = at[-1];
  }
  *at = slot;
}

std::span<const std::uint32_t> BroadPhase::find_neighbours(std::uint32_t slot) {
  found_.clear();
  const WideBounds territory(filed_[slot].territory);
  search(filed_[slot].territory, channel::all, [&](std::uint32_t other) {
    if (other != slot && territory.touches(filed_[other].territory)) {
      found_.push_back(other);
    }
  });
  std::ranges::sort(found_, {}, [this](std::uint32_t other) { return spawn_order(other); });
  Neighbours& known = neighbours_[slot];
  known.count = Neighbours::unknown;
  if (found_.size() <= known.slots.size()) {
    known.count = static_cast<std::uint32_t>(found_.size());
    std::ranges::copy(found_, known.slots.begin());
    any_neighbours_known_ = true;
  }
  return found_;
}

void BroadPhase::resize(int side) {
  grid_.reset(side);
  // Room for as many proxies as this size will ever hold, so that play allocates nothing.
  const std::size_t room = static_cast<std::size_t>(side) * static_cast<std::size_t>(side) / 2;
  filed_.reserve(room);
  neighbours_.reserve(room);
  free_slots_.reserve(room);
  found_.reserve(room);
  oversized_.clear();
  for (std::uint32_t slot = 0; slot < filed_.size(); ++slot) {
    if (filed_[slot].proxy.solid.actor && !crowd_.holds(slot)) {
      link(slot);
    }
  }
}

void BroadPhase::link(std::uint32_t slot) {
  if (const Grid::Span span(filed_[slot].territory); span.widest() > most_cells_across) {
    oversized_.push_back(slot);
  } else {
    grid_.add(slot, span, filed_[slot].proxy.channel);
  }
}

void BroadPhase::unlink(std::uint32_t slot) {
  if (crowd_.holds(slot)) {
    crowd_.remove(slot);
  } else if (const Grid::Span span(filed_[slot].territory); span.widest() > most_cells_across) {
    std::erase(oversized_, slot);
  } else {
    grid_.remove(slot, span);
  }
}

}  // namespace reprise::detail
