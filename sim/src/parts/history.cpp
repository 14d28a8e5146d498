#include "parts/history.hpp"

#include <numeric>

#include "platform/compiler.hpp"

namespace reprise::detail {
namespace {

std::size_t ring_index(Tick sample) { return 3 * std::size_t{sample % PositionHistory::samples}; }

Point sample_at(const PositionHistory& history, Tick sample) {
  const std::size_t at = ring_index(sample);
  return in_world({history.ring[at], history.ring[at + 1], history.ring[at + 2]});
}

}  // namespace

History::History(Store& store, const Entities& entities, int tick_rate)
    : entities_(entities),
      clock_(store.rows<Clock>()),
      transforms_(store.rows<Transform>()),
      colliders_(store.rows<Collider>()),
      histories_(store.rows<PositionHistory>()),
      alterations_(store.find(row_type<Alteration>)),
      longest_rewind_(longest_rewind(tick_rate)),
      stride_(static_cast<Tick>((tick_rate + 59) / 60)) {}

void History::record() {
  if (alterations_ != nullptr && alterations_->size() != 0) {
    forget_old_alterations();
  }
  if (now() % stride_ != 0 || histories_.size() == 0) {
    return;
  }
  const std::size_t newest = ring_index(now() / stride_);
  const std::span<const std::uint32_t> actors = histories_.keys();
  PositionHistory* const rows = histories_.edit_all().data();
  RowWalk<const Transform> transform(transforms_);
  // A small table stays in the cache.
  constexpr std::size_t lead = 12;
  const std::size_t rows_to_prefetch = actors.size() > 8 * lead ? actors.size() - lead : 0;
  for (std::size_t row = 0; row < actors.size(); ++row) {
    if (row < rows_to_prefetch) {
      prefetch(rows[row + lead].ring[newest]);
      prefetch(rows[row + lead].filled);
    }
    if (!transform.seek(actors[row])) {
      continue;
    }
    const Point position = to_place(transform->position);
    PositionHistory& history = rows[row];
    const auto store = [&](std::size_t at) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        history.ring[at + axis] = static_cast<std::int32_t>(position[axis]);
      }
    };
    store(newest);
    // A newcomer counts as having stood here all along.
    if (!history.filled) {
      history.filled = true;
      for (Tick sample = 0; sample < PositionHistory::samples; ++sample) {
        store(ring_index(sample));
      }
    }
  }
}

void History::note_alteration(ActorId actor, const Posture& posture, const Collider& collider,
                              bool teleported) {
  // Past four for each entity that there is room for, an actor is seen as it is now.
  if (alterations_->size() < alterations_->capacity()) {
    Rows<Alteration>(*alterations_)
        .add(alterations_->size(), {actor, now(), collider, posture.transform.yaw,
                                    posture.transform.pitch, posture.roll, teleported});
  }
}

bool History::is_steady(ActorId actor, const Point& way) const {
  const PositionHistory& history = histories_.at(actor.value);
  const Tick newest = (now() - 1) / stride_;
  const Point last = sample_at(history, newest) - sample_at(history, newest - 1);
  return 2 * length_of(way - scaled(last, unit / stride_)) <= length_of(way);
}

void History::forget_old_alterations() {
  Rows<Alteration> rows(*alterations_);
  const auto is_old = [this](const Alteration& alteration) {
    return now() - alteration.tick > PositionHistory::samples * stride_;
  };
  const auto old = std::ranges::find_if_not(rows.all(), is_old) - rows.all().begin();
  if (old != 0) {
    std::ranges::copy(rows.all().subspan(static_cast<std::size_t>(old)), rows.edit_all().begin());
    boost::container::small_vector<std::uint32_t, 64> last(static_cast<std::size_t>(old));
    std::iota(last.begin(), last.end(), rows.size() - static_cast<std::uint32_t>(old));
    alterations_->remove({last.data(), last.size()});
  }
}

History::Moment History::moment_at(Fixed rewind) const {
  const Fixed back = min(clamp(rewind, 0, longest_rewind_), now());
  if (back == 0) {
    return {now(), now(), 0, now()};
  }
  const auto whole = static_cast<Tick>(now() + (-back).floor());
  const Tick before = whole - (whole % stride_);
  const Tick after = std::min(before + stride_, now());
  Moment moment{before, after, (Fixed(now() - before) - back) / (after - before),
                static_cast<Tick>(now() - back.floor())};
  if (alterations_ != nullptr) {
    for (const Alteration& alteration : Rows<Alteration>(*alterations_).all()) {
      if (alteration.tick > before) {
        moment.alterations.push_back(&alteration);
      }
    }
    std::ranges::sort(moment.alterations, {},
                      [](const Alteration* one) { return std::pair(one->actor.value, one); });
  }
  return moment;
}

History::Past History::past_of(ActorId actor, const PositionHistory& history,
                               const Moment& moment) const {
  Past past{transforms_.at(actor.value)};
  if (!history.filled || moment.before == now()) {
    return past;
  }
  Fixed share = moment.share;
  for (const Alteration* alteration :
       std::ranges::equal_range(moment.alterations, actor.value, {},
                                [](const Alteration* one) { return one->actor.value; })) {
    if (alteration->teleported && alteration->tick <= moment.after) {
      share = alteration->tick <= moment.shown ? 1 : 0;
    }
    if (alteration->tick > moment.shown) {
      past = {{past.transform.position, alteration->yaw, alteration->pitch},
              &alteration->collider,
              alteration->roll};
      break;
    }
  }
  const auto sampled = [&](Tick tick) { return to_vector(sample_at(history, tick / stride_)); };
  past.transform.position =
      lerp(sampled(moment.before),
           moment.after == now() ? past.transform.position : sampled(moment.after), share);
  return past;
}

}  // namespace reprise::detail
