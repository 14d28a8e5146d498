#include "physics/approach.hpp"

namespace reprise::detail::physics {
namespace {

constexpr std::int64_t cosine_of_one_degree = unit - (unit / 6566);
/// Parts of one surface may be so far out of line.
constexpr std::int64_t seam_height = 3 * millimetre;

/// Whether all of a shape is behind the plane of a contact.
bool lies_behind(const Convex& shape, const Manifold& contact) {
  const std::int64_t highest =
      -shape.lowest(Point{} - contact.normal) - inner(contact.normal, contact.touches[0].on_second);
  return (highest >> unit_bits) + shape.radius <= seam_height;
}

std::optional<Strike> cast_at_faces(const Convex& shape, const Point& origin,
                                    const Point& direction, std::int64_t length) {
  const Point way = scaled(direction, length);
  std::int64_t enter = -1;
  std::int64_t leave = unit;
  std::size_t entry = 0;
  for (std::size_t face = 0; face < shape.normals.size(); ++face) {
    const std::int64_t before = inner(shape.normals[face], origin - shape.corner_of(face));
    // No part of a ray is in front of a face that it starts further behind than it is long.
    if (before < -length * unit) {
      continue;
    }
    const std::int64_t after = before + inner(shape.normals[face], way);
    if (before > 0 && after > 0) {
      return std::nullopt;
    }
    if (before > 0 || after > 0) {
      const std::int64_t share = share_of(size_of(before), size_of(after - before));
      if (after > 0) {
        leave = std::min(leave, share);
      } else if (share > enter) {
        enter = share;
        entry = face;
      }
    }
  }
  return enter >= 0 && enter <= leave
             ? std::optional(
                   Strike{rounding_shift(enter * length, unit_bits), shape.normals[entry]})
             : std::nullopt;
}

}  // namespace

// Newton's method. The gap is a convex function of the share, so no step goes past the meeting.
[[gnu::noinline]] std::optional<std::int64_t> foresee(const Convex& first, const Convex& second,
                                                      const Approach& approach,
                                                      Manifold& manifold) {
  constexpr int most_steps = 8;
  std::int64_t share = 0;
  Point shift{};
  for (int step = 0; step < most_steps && manifold.separation > millimetre / 2; ++step) {
    const std::int64_t closing = -along(manifold.normal, approach.travel);
    const std::int64_t left = rounding_shift(closing * (unit - share), unit_bits);
    if (manifold.separation > std::max<std::int64_t>(left, 0) + approach.slack ||
        (closing <= 0 && step > 0)) {
      return std::nullopt;
    }
    if (manifold.separation >= left) {
      break;
    }
    share += share_of(manifold.separation - (millimetre / 4), closing);
    shift = scaled(approach.travel, share);
    if (!collide(first.shifted(shift), second, approach.margin, manifold)) {
      return std::nullopt;
    }
  }
  if (share != 0) {
    const std::int64_t closed = -along(manifold.normal, shift);
    if (closed < 0) {
      return std::nullopt;
    }
    manifold.separation += closed;
    for (Touch& touch : manifold.touches) {
      touch.on_first = touch.on_first - shift;
      touch.separation += closed;
    }
  }
  return share;
}

namespace {

[[gnu::noinline]] std::optional<Strike> cast_at_rounded(const Convex& shape, const Point& origin,
                                                        const Point& direction,
                                                        std::int64_t length) {
  const Convex tip = Convex(Shape{}).shifted(origin);
  const Approach approach(scaled(direction, length), -contact_margin);
  Manifold manifold;
  if (!collide(tip, shape, length, manifold) || manifold.separation < 0) {
    return std::nullopt;
  }
  const std::optional<std::int64_t> share = foresee(tip, shape, approach, manifold);
  return share ? std::optional(Strike{rounding_shift(*share * length, unit_bits), manifold.normal})
               : std::nullopt;
}

}  // namespace

std::optional<Strike> cast_at(const Convex& shape, const Point& origin, const Point& direction,
                              std::int64_t length) {
  return shape.radius == 0 ? cast_at_faces(shape, origin, direction, length)
                           : cast_at_rounded(shape, origin, direction, length);
}

void SceneryContacts::start(const Convex& moving) {
  moving_ = &moving;
  count_ = 0;
}

SceneryContacts::Found* SceneryContacts::try_next(const Convex& shape, const Approach& approach,
                                                  std::uint32_t source) {
  if (count_ == found_.size()) {
    found_.emplace_back();
  }
  Found& found = found_[count_];
  if (!collide(*moving_, shape, approach.margin, found.manifold)) {
    return nullptr;
  }
  ++count_;
  found.source = source;
  found.shape = nullptr;
  found.approach = approach;
  return &found;
}

void SceneryContacts::add(const Convex& shape, const Approach& approach, std::uint32_t source) {
  if (Found* found = try_next(shape, approach, source)) {
    found->shape = &shape;
  }
}

void SceneryContacts::add(const Facet& facet, const Approach& approach, std::uint32_t source) {
  if (Found* found = try_next(Convex(facet), approach, source)) {
    found->facet = &facet;
  }
}

std::span<SceneryContacts::Found* const> SceneryContacts::finish() {
  order_.clear();
  kept_.clear();
  for (Found& found : std::span(found_).first(count_)) {
    order_.push_back(&found);
  }
  // A face comes before an edge that is as near, but for rounding.
  std::ranges::sort(order_, {}, [](const Found* found) {
    return std::pair(found->manifold.separation - (found->manifold.is_on_face ? 4 : 0), found);
  });
  for (Found* found : order_) {
    if (found->shape != nullptr) {
      consider(*found, *found->shape);
    } else {
      consider(*found, Convex(*found->facet));
    }
  }
  return {kept_.data(), kept_.size()};
}

void SceneryContacts::consider(Found& found, const Convex& shape) {
  Manifold& own = found.manifold;
  const auto is_level_with = [&](const Found* nearer) {
    const Manifold& other = nearer->manifold;
    return along(own.normal, other.normal) >= cosine_of_one_degree &&
           size_of(along(other.normal, own.touches[0].on_second - other.touches[0].on_second)) <=
               seam_height;
  };
  // A nearer contact holds the body in front of its plane for the whole tick. Yet the body may tip
  // over that plane's edge, on to a slope beyond it.
  const auto hides_it = [&](const Found* nearer) {
    const bool may_tip = own.is_on_face && along(own.normal, nearer->manifold.normal) > unit / 2;
    return !may_tip && lies_behind(shape, nearer->manifold);
  };
  if (const auto twin = std::ranges::find_if(kept_, is_level_with); twin != kept_.end()) {
    Manifold& other = (*twin)->manifold;
    for (Touch& touch : own.touches) {
      touch.on_first = touch.on_first + scaled(own.normal - other.normal, moving_->radius);
    }
    own.normal = other.normal;
    if ((*twin)->source == found.source) {
      if (moving_->corners.size() > 1) {
        other.touches.insert(other.touches.end(), own.touches.begin(), own.touches.end());
        other.keep_four();
      }
      return;
    }
  } else if (std::ranges::any_of(kept_, hides_it) ||
             !foresee(*moving_, shape, found.approach, own)) {
    return;
  }
  if (kept_.size() < most_planes) {
    kept_.push_back(&found);
  }
}

}  // namespace reprise::detail::physics
