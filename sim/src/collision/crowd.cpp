#include "collision/crowd.hpp"

#include <cassert>
#include <utility>

namespace reprise::detail {

bool Crowd::takes(const Bounds& bounds) {
  constexpr std::int64_t widest = 5 * Fixed::raw_one / 2;
  const auto fits = [&](Axis axis) {
    return std::int64_t{bounds.high[axis]} - bounds.low[axis] <= widest;
  };
  return fits(x_axis) && fits(y_axis) && fits(z_axis);
}

void Crowd::add(std::uint32_t slot, const Bounds& bounds) {
  assert(takes(bounds) && !holds(slot));
  if (size_ == 0) {
    all_ = bounds;
    largest_ = {};
  }
  all_ = all_.joined(bounds);
  Cube cube;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    largest_[axis] = std::max(largest_[axis], bounds.high[axis] - bounds.low[axis]);
    cube[axis] = bounds.low[axis] >> cube_bits;
  }
  if (++size_ > buckets_.size()) {
    grow();
  }
  places_.resize(std::max<std::size_t>(places_.size(), slot + 1));
  link({key_of(cube), slot});
}

void Crowd::remove(std::uint32_t slot) {
  assert(holds(slot));
  const auto [key, at] = places_[slot];
  std::vector<Member>& bucket = buckets_[bucket_of(key)];
  bucket[at] = bucket.back();
  places_[bucket[at].slot].at = at;
  bucket.pop_back();
  places_[slot] = {};
  --size_;
}

void Crowd::clear() {
  size_ = 0;
  buckets_.clear();
  places_.clear();
}

void Crowd::link(Member member) {
  std::vector<Member>& bucket = buckets_[bucket_of(member.key)];
  places_[member.slot] = {member.key, static_cast<std::uint32_t>(bucket.size())};
  bucket.push_back(member);
}

void Crowd::grow() {
  constexpr std::size_t fewest_buckets = 64;
  std::vector<std::vector<Member>> old(std::max(2 * buckets_.size(), fewest_buckets));
  buckets_.swap(old);
  for (const std::vector<Member>& bucket : old) {
    for (const Member& member : bucket) {
      link(member);
    }
  }
}

}  // namespace reprise::detail
