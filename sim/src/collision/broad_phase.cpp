#include "collision/broad_phase.hpp"

namespace reprise::detail {

BroadPhase::BroadPhase() { resize(2 * most_cells_across); }

void BroadPhase::clear() {
  proxies_.clear();
  free_slots_.clear();
  watchers_.clear();
  resize(side_);
}

std::uint32_t BroadPhase::insert(const Proxy& proxy) {
  if (free_slots_.empty()) {
    if (2 * proxies_.size() >= heads_.size()) {
      resize(2 * side_);
    }
    free_slots_.push_back(static_cast<std::uint32_t>(proxies_.size()));
    proxies_.emplace_back();
  }
  const std::uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  proxies_[slot] = proxy;
  link(slot);
  if (proxy.watches()) {
    watchers_.push_back(slot);
  }
  return slot;
}

void BroadPhase::remove(std::uint32_t slot) {
  unlink(slot);
  if (proxies_[slot].watches()) {
    std::erase(watchers_, slot);
  }
  proxies_[slot].solid.actor = {};
  free_slots_.push_back(slot);
}

void BroadPhase::replace(std::uint32_t slot, const Proxy& proxy) {
  if (proxy.watches() && !proxies_[slot].watches()) {
    watchers_.push_back(slot);
  } else if (!proxy.watches() && proxies_[slot].watches()) {
    std::erase(watchers_, slot);
  }
  move(slot, proxy.solid.bounds);
  proxies_[slot] = proxy;
}

void BroadPhase::resize(int side) {
  side_ = side;
  heads_.assign(static_cast<std::size_t>(side) * static_cast<std::size_t>(side), none);
  // Room for as many proxies as this size will ever hold, so that play allocates nothing.
  proxies_.reserve(heads_.size() / 2);
  free_slots_.reserve(heads_.size() / 2);
  links_.reserve(2 * heads_.size());
  links_.clear();
  oversized_.clear();
  free_link_ = none;
  for (std::uint32_t slot = 0; slot < proxies_.size(); ++slot) {
    if (proxies_[slot].solid.actor) {
      link(slot);
    }
  }
}

void BroadPhase::link(std::uint32_t slot) {
  const Cells cells = cells_of(proxies_[slot].solid.bounds);
  if (cells.widest() > most_cells_across) {
    oversized_.push_back(slot);
    return;
  }
  for (int z = cells.low_z; z <= cells.high_z; ++z) {
    for (int x = cells.low_x; x <= cells.high_x; ++x) {
      if (free_link_ == none) {
        free_link_ = static_cast<std::uint32_t>(links_.size());
        links_.push_back({none, none});
      }
      std::uint32_t& head = heads_[bucket(x, z)];
      const std::uint32_t taken = free_link_;
      free_link_ = links_[taken].next;
      links_[taken] = {slot, head};
      head = taken;
    }
  }
}

void BroadPhase::unlink(std::uint32_t slot) {
  const Cells cells = cells_of(proxies_[slot].solid.bounds);
  if (cells.widest() > most_cells_across) {
    std::erase(oversized_, slot);
    return;
  }
  for (int z = cells.low_z; z <= cells.high_z; ++z) {
    for (int x = cells.low_x; x <= cells.high_x; ++x) {
      std::uint32_t* at = &heads_[bucket(x, z)];
      while (links_[*at].slot != slot) {
        at = &links_[*at].next;
      }
      const std::uint32_t freed = *at;
      *at = links_[freed].next;
      links_[freed].next = free_link_;
      free_link_ = freed;
    }
  }
}

}  // namespace reprise::detail
