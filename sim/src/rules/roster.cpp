#include "rules/roster.hpp"

#include <algorithm>

namespace reprise::detail {

Roster::Roster(Store& store)
    : entries_(store.rows<RosterEntry>()),
      states_(store.rows<PlayerState>()),
      controllers_(store.rows<Controller>()) {}

std::uint32_t Roster::enter(ControllerId player, SeatId seat, std::string_view asked_name) {
  const Name name = asked_name.empty() ? Name() : Name(asked_name);
  const auto known = waiting_.lower_bound({seat, name, 0, 0});
  const bool returns =
      known != waiting_.end() && std::get<0>(*known) == seat && std::get<1>(*known) == name;
  const std::uint32_t index = returns ? std::get<3>(*known) : free_index();
  if (returns) {
    waiting_.erase(known);
  }
  entries_.edit_row(index) = {player, returns ? entries_[index].order : player.value, name, seat};
  return index;
}

std::uint32_t Roster::index_of(ControllerId player) const {
  const std::uint32_t said = states_.at(player.value).index;
  if (said < entries_.size() && entries_[said].controller == player) {
    return said;
  }
  const std::span<const RosterEntry> all = entries_.all();
  const auto found = std::ranges::find(all, player, &RosterEntry::controller);
  if (found == all.end()) {
    // Only a test can do that, by saving between `World::remove` and the flush.
    fail("player " + std::to_string(player.value) + " was restored after its removal");
  }
  return static_cast<std::uint32_t>(found - all.begin());
}

void Roster::remove(ControllerId player) { set_free(index_of(player)); }

void Roster::remove_waiting(SeatId seat) {
  auto at = waiting_.lower_bound({seat, Name(), 0, 0});
  for (; at != waiting_.end() && std::get<0>(*at) == seat; at = waiting_.erase(at)) {
    set_free(std::get<3>(*at));
  }
}

void Roster::hold_places() {
  for (RosterEntry& entry : entries_.edit_all()) {
    // A bot that has sat a level out gives its place up, or waves of them would use ever higher
    // ones.
    entry = entry.waiting && entry.seat == no_seat ? RosterEntry() : entry;
    entry.waiting = static_cast<bool>(entry.controller);
  }
}

void Roster::restore_indexes() {
  if (restored_states_ == states_.table().revision()) {
    return;
  }
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    const RosterEntry& entry = entries_[index];
    if (plays(entry) && states_.at(entry.controller.value).index != index) {
      states_.edit(entry.controller.value).index = index;
    }
  }
  restored_states_ = states_.table().revision();
}

Roster::Waiting Roster::waiting_at(std::uint32_t index) const {
  const RosterEntry& entry = entries_[index];
  return {entry.seat, entry.asked_name, entry.order, index};
}

std::uint32_t Roster::free_index() {
  while (lowest_maybe_free_ < entries_.size() && entries_[lowest_maybe_free_].controller) {
    ++lowest_maybe_free_;
  }
  if (lowest_maybe_free_ == entries_.table().capacity()) {
    // There is room for more than can play at once, so it is full of bots that never came back.
    assert(!waiting_.empty());
    return std::get<3>(waiting_.extract(std::prev(waiting_.end())).value());
  }
  if (lowest_maybe_free_ == entries_.size()) {
    entries_.add(lowest_maybe_free_);
  }
  return lowest_maybe_free_;
}

void Roster::set_free(std::uint32_t index) {
  entries_.edit_row(index) = {};
  lowest_maybe_free_ = std::min(lowest_maybe_free_, index);
}

void Roster::rebuild_caches() {
  lowest_maybe_free_ = 0;
  waiting_.clear();
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    if (entries_[index].waiting) {
      waiting_.insert(waiting_at(index));
    }
  }
}

void Roster::check_state(const Require& require) const {
  std::size_t playing = 0;
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    const RosterEntry& entry = entries_[index];
    const PlayerState* player = states_.find(entry.controller.value);
    require(plays(entry)
                ? player != nullptr && player->index == index &&
                      controllers_.has(entry.controller.value)
                : player == nullptr && entry.waiting == static_cast<bool>(entry.controller),
            "a player does not have the index that the roster gives it");
    playing += plays(entry) ? 1 : 0;
  }
  const auto is_controller = [this](std::uint32_t key) { return controllers_.has(key); };
  require(playing == static_cast<std::size_t>(std::ranges::count_if(states_.keys(), is_controller)),
          "a player is not on the roster");
}

void Roster::check_caches(const Require& require) const {
  std::size_t waiting = 0;
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    const RosterEntry& entry = entries_[index];
    require(entry.controller || index >= lowest_maybe_free_, "a free index would be passed over");
    require(!entry.waiting || waiting_.contains(waiting_at(index)),
            "a player would lose its index");
    waiting += entry.waiting ? 1 : 0;
  }
  require(waiting == waiting_.size(), "an index is held for nobody");
}

}  // namespace reprise::detail
