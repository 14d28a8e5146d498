#include "collision/obstacles.hpp"

namespace reprise::detail {
namespace {

/// A character may be so far inside a solid or a facet, which is more than rounding puts it.
constexpr std::int64_t solid_slack = 4;
constexpr std::int64_t facet_slack = 16;

bool is_over(const Solid& solid, const Figure& figure, const Point& at) {
  const std::int64_t dx = solid.past_core(x_axis, at[x_axis]);
  const std::int64_t dz = solid.past_core(z_axis, at[z_axis]);
  const std::int64_t apart = figure.radius + solid.radius - solid_slack;
  return (dx * dx) + (dz * dz) < apart * apart;
}

bool is_in(const Solid& solid, const Figure& figure, const Point& feet) {
  return solid.bounds.high[y_axis] > feet[y_axis] + solid_slack &&
         solid.bounds.low[y_axis] < feet[y_axis] + figure.height - height_slack &&
         is_over(solid, figure, feet);
}

bool is_over(const Bounds& bounds, std::int64_t radius, const Point& at) {
  return at[x_axis] > bounds.low[x_axis] - radius && at[x_axis] < bounds.high[x_axis] + radius &&
         at[z_axis] > bounds.low[z_axis] - radius && at[z_axis] < bounds.high[z_axis] + radius;
}

/// A ball that has been lowered on to a facet: the heights of its tip, and of where it touches.
struct Rest {
  std::int64_t tip = 0;
  std::int64_t touch = 0;
};

/// With an `up` of -1 the ball is raised to the facet instead, and all heights are negated.
class Lowering {
 public:
  Lowering(const Facet& facet, const Point& at, std::int64_t radius, std::int64_t up = 1)
      : facet_(facet), at_(at), radius_(radius), up_(up) {}

  /// On its plane, which no rest on the facet is above. It must not be upright.
  Rest on_plane() const {
    const Point normal = upward_normal();
    const Point first = facet_.corner(0);
    const std::int64_t rise = rounding_divide((radius_ * unit) - inner(normal, level(at_ - first)),
                                              size_of(normal[y_axis]));
    const std::int64_t centre = (up_ * first[y_axis]) + rise;
    return {centre - radius_,
            centre - rounding_shift(size_of(normal[y_axis]) * radius_, unit_bits)};
  }
  bool is_on_face(const Rest& on_plane) const {
    Point touch = at_ - scaled(upward_normal(), radius_);
    touch[y_axis] = up_ * on_plane.touch;
    return size_of(on_plane.touch) <= world_extent.raw() && facet_.covers(touch);
  }
  /// The highest on an edge, if that is above `best`.
  std::optional<Rest> on_edges(std::int64_t best) const {
    std::optional<Rest> highest;
    for (std::size_t edge = 0; edge < 3; ++edge) {
      const std::optional<Rest> rest = on_edge(facet_.corner(edge), facet_.corner(edge + 1), best);
      if (rest && rest->tip > best) {
        highest = rest;
        best = rest->tip;
      }
    }
    return highest;
  }
  [[gnu::flatten]] std::optional<Rest> on_facet(std::int64_t best) const {
    if (facet_.normal[y_axis] != 0) {
      if (const Rest rest = on_plane(); rest.tip <= best || is_on_face(rest)) {
        return rest.tip > best ? std::optional(rest) : std::nullopt;
      }
    }
    return on_edges(best);
  }

 private:
  Point upward_normal() const {
    const Point normal = widen(facet_.normal);
    return normal[y_axis] * up_ < 0 ? Point{} - normal : normal;
  }

  std::optional<Rest> on_edge(const Point& a, const Point& b, std::int64_t best) const {
    const Point edge = b - a;
    const std::int64_t flat_squared = inner(level(edge), level(edge));
    if (std::max(up_ * a[y_axis], up_ * b[y_axis]) <= best || flat_squared == 0 ||
        !is_over(Bounds::between(a, b, 0), radius_, at_)) {
      return std::nullopt;
    }
    // In the upright plane of the edge the ball is a circle, which touches a rising line ahead of
    // its centre.
    const std::int64_t flat_length = root_of(flat_squared);
    const std::int64_t aside = turn_of(a, b, at_) / flat_length;
    if (size_of(aside) >= radius_) {
      return std::nullopt;
    }
    const std::int64_t ahead =
        edge[y_axis] == 0
            ? 0
            : up_ * edge[y_axis] * root_of((radius_ * radius_) - (aside * aside)) / length_of(edge);
    const Point touch =
        mix(a, b, share_of(inner(at_ - a, level(edge)) + (ahead * flat_length), flat_squared));
    const std::int64_t off_squared = inner(level(touch - at_), level(touch - at_));
    if (off_squared >= (radius_ - facet_slack) * (radius_ - facet_slack)) {
      return std::nullopt;
    }
    const std::int64_t height = up_ * touch[y_axis];
    return Rest{height + root_of((radius_ * radius_) - off_squared) - radius_, height};
  }

  const Facet& facet_;
  const Point& at_;
  std::int64_t radius_;
  std::int64_t up_;
};

bool is_floor(const Facet& facet, const Figure& figure) {
  return size_of(facet.normal[y_axis]) >= figure.least_up;
}

}  // namespace

Figure::Figure(const Gait& gait, Angle steepest)
    : radius(gait.radius),
      height(gait.height),
      ball(std::min(radius, height / 2)),
      step_height(gait.step_height) {
  // A little over, so that a ramp of exactly the limit passes.
  const Angle limit = Angle::from_degrees(clamp(steepest.degrees(), 10, 80) + 0.25_fx);
  least_up = cos(limit).raw() << (unit_bits - Fixed::fraction_bits);
  rise = sin(limit) / cos(limit);
  run = max(1 / rise, 1);
}

[[gnu::noinline, gnu::flatten]] void Obstacles::add(const Mesh& mesh, const Bounds& bounds,
                                                    ActorId actor) {
  has_hulls_ |= mesh.is_hull();
  mesh.visit_near(bounds, [&](const Facet& facet, const Bounds& own) {
    faces_.push_back({&facet, own, actor});
  });
}

std::int64_t Obstacles::floor_at(const Figure& figure, const Point& at,
                                 const Footing& footing) const {
  std::int64_t best = footing.lowest - 1;
  for (const Solid& solid : solids) {
    const std::int64_t top = solid.bounds.high[y_axis];
    if (top > best && top <= footing.from + footing.step + height_slack &&
        is_over(solid, figure, at)) {
      best = top;
    }
  }
  return faces_.empty() ? best : floor_on_facets(figure, at, footing, best);
}

[[gnu::noinline]] std::int64_t Obstacles::floor_on_facets(const Figure& figure, Point at,
                                                          Footing footing,
                                                          std::int64_t best) const {
  const std::int64_t knee = footing.from + footing.step + height_slack;
  const std::int64_t reach = footing.from + footing.ramp + facet_slack;
  const auto may_raise = [&](const Face& face) {
    return face.bounds.high[y_axis] > best &&
           face.bounds.low[y_axis] <= std::max(knee, reach + figure.ball) &&
           is_over(face.bounds, figure.ball, at);
  };
  const auto take = [&](const std::optional<Rest>& rest) {
    if (rest && (rest->touch <= knee || rest->tip <= reach)) {
      best = std::max(best, rest->tip);
    }
  };
  // Faces come first. They are cheap, and the one underfoot rules out most edges.
  for (const Face& face : faces_) {
    if (is_floor(*face.facet, figure) && may_raise(face)) {
      const Lowering ball(*face.facet, at, figure.ball);
      if (const Rest rest = ball.on_plane(); rest.tip > best && ball.is_on_face(rest)) {
        take(rest);
      }
    }
  }
  for (const Face& face : faces_) {
    if (is_floor(*face.facet, figure) && may_raise(face)) {
      take(Lowering(*face.facet, at, figure.ball).on_facet(best + 1));
    }
  }
  // What is steep is ridden over if it is the front of a step, as a bevel or a kerb is.
  for (const Face& face : faces_) {
    if (!is_floor(*face.facet, figure) && face.bounds.high[y_axis] <= knee && may_raise(face)) {
      const std::optional<Rest> rest =
          Lowering(*face.facet, at, figure.ball).on_facet(best + facet_slack);
      if (rest && has_landing(figure, at, rest->touch - height_slack, knee)) {
        take(rest);
      }
    }
  }
  return best;
}

bool Obstacles::has_landing(const Figure& figure, const Point& at, std::int64_t lowest,
                            std::int64_t highest) const {
  const std::int64_t radius = 3 * figure.ball / 2;
  return std::ranges::any_of(faces_, [&](const Face& face) {
    if (!is_floor(*face.facet, figure) || face.bounds.high[y_axis] < lowest) {
      return false;
    }
    const std::optional<Rest> rest = Lowering(*face.facet, at, radius).on_facet(lowest - radius);
    return rest && rest->touch >= lowest && rest->touch <= highest;
  });
}

std::int64_t Obstacles::ceiling_at(const Figure& figure, const Point& at, std::int64_t from,
                                   std::int64_t highest) const {
  for (const Solid& solid : solids) {
    const std::int64_t under = solid.bounds.low[y_axis] - figure.height;
    if (under < highest && under >= from - height_slack && is_over(solid, figure, at)) {
      highest = std::max(under, from);
    }
  }
  return faces_.empty() ? highest : ceiling_of_facets(figure, at, from, highest);
}

[[gnu::noinline]] std::int64_t Obstacles::ceiling_of_facets(const Figure& figure, Point at,
                                                            std::int64_t from,
                                                            std::int64_t highest) const {
  for (const Face& face : faces_) {
    // One that is steeper than 60 degrees turns a head aside.
    if (size_of(face.facet->normal[y_axis]) >= unit / 2 &&
        face.bounds.low[y_axis] < highest + figure.height &&
        is_over(face.bounds, figure.ball, at)) {
      const std::optional<Rest> rest =
          Lowering(*face.facet, at, figure.ball, -1).on_facet(-highest - figure.height);
      if (rest && -rest->tip - figure.height >= from - facet_slack) {
        highest = std::max(-rest->tip - figure.height, from);
      }
    }
  }
  return highest;
}

std::optional<Obstacles::Push> Obstacles::push_from(const Solid& solid, const Figure& figure,
                                                    const Point& feet) {
  if (!is_in(solid, figure, feet)) {
    return std::nullopt;
  }
  const std::int64_t apart = figure.radius + solid.radius;
  const Point away{solid.past_core(x_axis, feet[x_axis]), 0, solid.past_core(z_axis, feet[z_axis])};
  const std::int64_t distance = length_of(away);
  if (distance == 0) {
    return Push{{}, apart, solid.actor};
  }
  const std::int64_t depth = apart - distance;
  return Push{
      {away[x_axis] * depth / distance, 0, away[z_axis] * depth / distance}, depth, solid.actor};
}

std::optional<Obstacles::Push> Obstacles::push_from(const Face& face, const Figure& figure,
                                                    const Point& feet) {
  const std::int64_t reach = figure.ball - facet_slack;
  if (face.bounds.high[y_axis] <= feet[y_axis] + facet_slack ||
      face.bounds.low[y_axis] >= feet[y_axis] + figure.height - facet_slack ||
      !is_over(face.bounds, reach, feet)) {
    return std::nullopt;
  }
  const Point bottom = feet + Point{0, figure.ball, 0};
  const std::int64_t length = figure.height - (2 * figure.ball);
  const std::int64_t first = face.facet->elevation(bottom);
  const std::int64_t last = first + (face.facet->normal[y_axis] * length);
  if (std::min(first, last) >= reach * unit || std::max(first, last) <= -reach * unit) {
    return std::nullopt;
  }
  const Gap gap = face.facet->gap_to(bottom, y_axis, length);
  if (gap.squared >= reach * reach) {
    return std::nullopt;
  }
  const std::int64_t distance = root_of(gap.squared);
  const std::int64_t depth = figure.ball - distance;
  const std::int64_t sideways = length_of(level(gap.across));
  if (16 * sideways <= distance) {
    return Push{{}, depth, face.actor};
  }
  // It leaves along the ground, which is a longer way out of a slope.
  const std::int64_t way = depth * distance / sideways;
  return Push{{gap.across[x_axis] * way / sideways, 0, gap.across[z_axis] * way / sideways},
              depth,
              face.actor};
}

template <class Kind>
std::optional<Obstacles::Push> Obstacles::deepest_of(const std::vector<Kind>& obstacles,
                                                     const Figure& figure, const Point& feet) {
  std::optional<Push> found;
  for (const Kind& obstacle : obstacles) {
    const std::optional<Push> push = push_from(obstacle, figure, feet);
    if (push && (!found || push->depth > found->depth)) {
      found = push;
    }
  }
  return found;
}

[[gnu::noinline, gnu::flatten]] std::optional<Obstacles::Push> Obstacles::deepest_facet(
    const Figure& figure, Point feet) const {
  return deepest_of(faces_, figure, feet);
}

std::optional<Obstacles::Push> Obstacles::deepest(const Figure& figure, const Point& feet) const {
  const std::optional<Push> solid = deepest_of(solids, figure, feet);
  if (faces_.empty()) {
    return solid;
  }
  const std::optional<Push> facet = deepest_facet(figure, feet);
  return facet && (!solid || facet->depth > solid->depth) ? facet : solid;
}

bool Obstacles::holds(const Figure& figure, const Point& feet) const {
  return std::ranges::any_of(solids,
                             [&](const Solid& solid) { return is_in(solid, figure, feet); });
}

void Obstacles::excuse(const Figure& figure, const Point& feet) {
  const auto is_entered = [&](const auto& obstacle) {
    return push_from(obstacle, figure, feet).has_value();
  };
  std::erase_if(solids, is_entered);
  std::erase_if(faces_, is_entered);
}

bool Obstacles::bar(const Point& from, const Point& to) const {
  const RawRay ray = ray_between(from, to);
  const auto is_entered = [&](const Solid& solid) {
    const std::optional<RayHit> hit = cast(ray, 0, solid);
    return hit && hit->distance > 0;
  };
  return std::ranges::any_of(solids, is_entered) ||
         std::ranges::any_of(faces_, [&](const Face& face) {
           return face.facet->elevation(from) > 0 && face.facet->cast(ray, 0, ray.length);
         });
}

}  // namespace reprise::detail
