#pragma once

#include <span>
#include <vector>

#include "collision/points.hpp"

namespace reprise::detail {

/// Finds the items near a box or a ray, among many that never move.
///
/// It searches in floats, four boxes at a time, with a margin that is wider than any rounding. So
/// it finds a few items too many, which may differ between platforms, and callers decide in
/// integers.
class BoxTree {
 public:
  /// A tree as a file holds it, depth first. Each node is four codes: 0 for nothing, `branch`, or
  /// how many of the next items make a leaf.
  using Outline = std::vector<std::uint8_t>;
  static constexpr std::uint8_t branch = 8;
  static constexpr std::size_t max_depth = 40;

  struct Plan {
    Outline outline;
    std::vector<std::uint32_t> order;  ///< the items, as the outline takes them
  };
  /// The same on every platform.
  static Plan plan(std::span<const Bounds> items);

  /// None if the outline is not one of so many items. It works out the boxes itself.
  static std::optional<BoxTree> make(std::span<const std::uint8_t> outline,
                                     std::span<const Bounds> items);

  /// Calls `visit(item)` in rising order.
  template <class Visit>
  void visit_near(const Bounds& bounds, Visit visit) const {
    const Sides wanted = sides_of(bounds.grown(rounding_margin));
    Pending<std::uint32_t> pending;
    pending[0] = 0;
    for (std::size_t count = 1; count > 0;) {
      const std::uint32_t link = pending[--count];
      if (is_leaf(link)) {
        each_item(link, visit);
        continue;
      }
      const Node& node = nodes_[link];
      Floats apart{};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        apart = larger_lanes(apart, node.sides[axis] - wanted[axis + 3]);
        apart = larger_lanes(apart, (node.sides[axis + 3] - wanted[axis]) * -1.0F);
      }
      const unsigned lanes = lanes_at_most(apart, Floats{});
      for (std::size_t lane = 4; lane-- > 0;) {
        pending[count] = node.links[lane];
        count += (lanes >> lane) & 1U;
      }
    }
  }

  /// Calls `visit(item)`, roughly nearest first, until none is left within `limit`, which it may
  /// lower.
  template <class Visit>
  void along(const RawRay& ray, std::int64_t radius, const std::int64_t& limit, Visit visit) const {
    const Beam beam(ray, radius + rounding_margin);
    Pending<Reached> pending;
    pending[0] = {0, 0};
    for (std::size_t count = 1; count > 0;) {
      const auto [entry, link] = pending[--count];
      const auto furthest = static_cast<float>(limit);
      if (entry > furthest) {
        continue;
      }
      if (is_leaf(link)) {
        each_item(link, visit);
        continue;
      }
      const Node& node = nodes_[link];
      Floats enter{};
      Floats leave = enter + furthest;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Floats front = node.sides[beam.backwards[axis] ? axis + 3 : axis];
        const Floats back = node.sides[beam.backwards[axis] ? axis : axis + 3];
        enter = larger_lanes(enter, (front - beam.ahead[axis]) * beam.slowness[axis]);
        leave = smaller_lanes(leave, (back - beam.behind[axis]) * beam.slowness[axis]);
      }
      const std::size_t first = count;
      for (unsigned lanes = lanes_at_most(enter, leave); lanes != 0; lanes &= lanes - 1) {
        const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
        std::size_t at = count++;
        for (; at > first && pending[at - 1].entry < enter[lane]; --at) {
          pending[at] = pending[at - 1];
        }
        pending[at] = {enter[lane], node.links[lane]};
      }
    }
  }

 private:
  /// 1.6 cm. A coordinate has 31 bits at most, and a float 24.
  static constexpr std::int64_t rounding_margin = 1024;
  static constexpr std::uint32_t leaf_bit = 1U << 31U;

  /// The three low ones, and then the three high.
  using Sides = std::array<float, 6>;
  template <class T>
  using Pending = std::array<T, (3 * max_depth) + 4>;

  struct Node {
    Floats sides[6];
    /// A node's index, or `leaf_bit` with 8 times the first item, plus the count.
    std::array<std::uint32_t, 4> links;
  };
  struct Reached {
    float entry;
    std::uint32_t link;
  };
  struct Beam {
    Beam(const RawRay& ray, std::int64_t margin);

    std::array<float, 3> ahead{};  ///< the origin, moved on by the margin
    std::array<float, 3> behind{};
    std::array<float, 3> slowness{};
    std::array<bool, 3> backwards{};
  };
  class Reader;

  static Sides sides_of(const Bounds& bounds);
  static bool is_leaf(std::uint32_t link) { return (link & leaf_bit) != 0; }
  template <class Visit>
  static void each_item(std::uint32_t link, Visit& visit) {
    const std::uint32_t first = (link & ~leaf_bit) / branch;
    for (std::uint32_t item = first; item < first + (link % branch); ++item) {
      visit(item);
    }
  }

  std::vector<Node> nodes_;
};

}  // namespace reprise::detail
