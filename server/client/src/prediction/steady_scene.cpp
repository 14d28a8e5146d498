#include "prediction/steady_scene.hpp"

#include <algorithm>

namespace reprise {
namespace {

/// A correction fades by a factor of e in this time.
constexpr std::chrono::duration<double> smoothing_time{0.1};
/// Past this distance, and what an actor travels in this time, a correction is a teleport.
constexpr double max_smoothed_metres = 2;
constexpr double max_smoothed_seconds = 0.25;
constexpr double min_smoothed_metres = 0.001;
/// Each renumbered actor is held against so many that were lost, at most.
constexpr std::size_t max_candidates = 64;

/// Finds actors in a list in spawn order, if they are asked for in that order too.
template <class Item, class IdOf>
auto finder(std::span<const Item> items, IdOf id_of) {
  return [items, id_of](ActorId actor) mutable -> const Item* {
    while (!items.empty() && id_of(items.front()) < actor) {
      items = items.subspan(1);
    }
    return !items.empty() && id_of(items.front()) == actor ? items.data() : nullptr;
  };
}

Transform scaled(const Transform& error, Fixed share) {
  return {error.position * share, error.yaw * share, error.pitch * share};
}

Transform summed(const Transform& a, const Transform& b) {
  return {a.position + b.position, a.yaw + b.yaw, a.pitch + b.pitch};
}

bool is_zero(const Transform& error) {
  return error.position == Vec3{} && error.yaw == Angle() && error.pitch == Angle();
}

double smoothed_reach(const Spot& before, const Spot& after, double seconds) {
  const Spot start = blend({before.transform}, {after.transform}, 0, seconds);
  return max_smoothed_metres + (metres(after.transform.position - start.transform.position) /
                                seconds * max_smoothed_seconds);
}

/// What is too little to see is dropped.
detail::Orientation faded(const detail::Orientation& twist, Fixed share) {
  return detail::length_of(twist.axis) < detail::unit / 4096
             ? detail::Orientation{}
             : detail::Orientation{}.towards(twist, share_in_units(share));
}

}  // namespace

SteadyScene::Checked SteadyScene::update(const Update& update, Instant now) {
  const auto id_of = [](const Placed& placed) { return placed.actor; };
  std::swap(shown_, old_);
  shown_.clear();
  auto find_before = finder(update.before, id_of);
  for (const Placed& after : update.after) {
    const Placed* before = find_before(after.actor);
    shown_.push_back({after, (before != nullptr ? *before : after).spot, before != nullptr});
  }
  match_pictures();

  Checked checked;
  const Fixed left = unfaded(now);
  auto find_revised = finder(update.revised, id_of);
  for (std::size_t at = 0; at < shown_.size(); ++at) {
    Shown& shown = shown_[at];
    const Shown* was = was_[at];
    shown.identity = was != nullptr ? was->identity : new_identity(shown.after.actor);
    highest_seen_ = std::max(highest_seen_, shown.after.actor.value);
    if (was != nullptr && !is_zero(was->error)) {
      shown.error = scaled(was->error, left);
      if (metres(shown.error.position) < min_smoothed_metres) {
        shown.error.position = {};
      }
    }
    shown.twist = was != nullptr ? faded(was->twist, left) : detail::Orientation{};
    if (const Placed* is = find_revised(shown.after.actor);
        is != nullptr && was != nullptr && was->had_before) {
      ++checked.actors;
      checked.moved += is->spot.transform.position != was->before.transform.position ? 1 : 0;
      add_error(shown, was->before, is->spot);
    }
  }
  settled_ = update.settled;
  updated_at_ = now;
  return checked;
}

/// An id that was not settled may have passed to another actor. So such an actor is known by its
/// class and its place.
void SteadyScene::match_pictures() {
  const auto gap = [](const Shown& a, const Shown& b) {
    return metres(a.after.spot.transform.position - b.after.spot.transform.position);
  };
  auto find_old =
      finder(std::span<const Shown>(old_), [](const Shown& old) { return old.after.actor; });
  const auto stays = [&](const Shown& shown, const Shown* old) {
    return old != nullptr &&
           (old->after.actor <= settled_ ||
            (old->after.type == shown.after.type &&
             (old->after.spot.transform.position == shown.before.transform.position ||
              gap(*old, shown) == 0)));
  };
  was_.clear();
  lost_.clear();
  const Shown* unclaimed = old_.data();
  const auto lose_up_to = [&](const Shown* end) {
    for (; unclaimed != end; ++unclaimed) {
      if (unclaimed->after.actor > settled_) {
        lost_.push_back(unclaimed);
      }
    }
  };
  for (const Shown& shown : shown_) {
    const Shown* old = find_old(shown.after.actor);
    was_.push_back(stays(shown, old) ? old : nullptr);
    if (was_.back() != nullptr) {
      lose_up_to(old);
      ++unclaimed;
    }
  }
  lose_up_to(old_.data() + old_.size());

  auto first = lost_.begin();
  for (std::size_t at = 0; at < shown_.size() && first != lost_.end(); ++at) {
    const Shown& shown = shown_[at];
    if (was_[at] != nullptr || shown.after.actor <= settled_) {
      continue;
    }
    const auto distance = [&](const Shown* old) {
      return old->after.type == shown.after.type ? gap(*old, shown) : HUGE_VAL;
    };
    const auto last = first + std::min<std::ptrdiff_t>(lost_.end() - first, max_candidates);
    const auto nearest = std::ranges::min_element(first, last, {}, distance);
    if (distance(*nearest) <= smoothed_reach(shown.before, shown.after.spot, tick_seconds_)) {
      was_[at] = *nearest;
      std::iter_swap(first++, nearest);
    }
  }
}

std::uint32_t SteadyScene::new_identity(ActorId actor) {
  const bool may_be_taken = actor.value <= highest_seen_ && actor > settled_;
  return may_be_taken ? next_spare_identity_-- : actor.value;
}

void SteadyScene::add_error(Shown& shown, const Spot& was, const Spot& is) const {
  Transform error{was.transform.position - is.transform.position};
  if (!is.roll) {
    error.yaw = was.transform.yaw - is.transform.yaw;
    error.pitch = was.transform.pitch - is.transform.pitch;
  } else if (!was.faces_as(is)) {
    shown.twist = shown.twist * was.orientation() * is.orientation().inverse();
  }
  shown.error = summed(shown.error, error);
  if (!is_zero(shown.error) && metres(shown.error.position) >
                                   smoothed_reach(shown.before, shown.after.spot, tick_seconds_)) {
    shown.error = {};
    shown.twist = {};
  }
}

Fixed SteadyScene::unfaded(Instant now) const {
  return to_fixed(std::exp(-((now - updated_at_) / smoothing_time)));
}

Pose SteadyScene::pose(std::size_t index, Fixed progress, Fixed unfaded) const {
  const Shown& shown = shown_[index];
  Spot spot = blend(shown.before, shown.after.spot, still_ ? Fixed(1) : progress, tick_seconds_);
  if (!is_zero(shown.error)) {
    spot.transform = summed(spot.transform, scaled(shown.error, unfaded));
  }
  if (spot.roll && shown.twist != detail::Orientation{}) {
    spot.turn_to(faded(shown.twist, unfaded) * spot.orientation());
  }
  return {shown.after.actor, spot.transform, true, shown.identity, spot.roll};
}

}  // namespace reprise
