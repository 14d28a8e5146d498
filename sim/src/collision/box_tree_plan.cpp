// Plans a tree by the surface area heuristic: a ray meets a box as often as its area is large, so
// each cut is the one that leaves the least area times items.

#include <numeric>

#include "collision/box_tree.hpp"

namespace reprise::detail {
namespace {

class TreePlanner {
 public:
  explicit TreePlanner(std::span<const Bounds> items) : items_(items) {
    plan_.order.resize(items.size());
    std::iota(plan_.order.begin(), plan_.order.end(), 0U);
  }

  BoxTree::Plan plan() {
    add_node(plan_.order, 1);
    return std::move(plan_);
  }

 private:
  using Group = std::span<std::uint32_t>;
  static constexpr std::size_t leaf_items = 2;
  static constexpr std::size_t bin_count = 16;

  struct Bin {
    Bounds bounds = nowhere;
    std::int64_t count = 0;

    Bin with(const Bin& other) const { return {bounds.joined(other.bounds), count + other.count}; }
    /// With lengths cut to 16 bits by `coarseness`.
    std::int64_t cost(int coarseness) const {
      const Point span = widen(bounds.high) - widen(bounds.low);
      const Point size{span[0] >> coarseness, span[1] >> coarseness, span[2] >> coarseness};
      return count * inner(size, {size[1], size[2], size[0]});
    }
  };

  void add_node(Group group, std::size_t depth) {
    std::vector<Group> parts{group};
    while (parts.size() < 4) {
      const auto largest = std::ranges::max_element(parts, {}, &Group::size);
      if (largest->size() <= leaf_items) {
        break;
      }
      const Group whole = *largest;
      // Halving from here on keeps within the depth, whatever the items are.
      const std::size_t first = depth < BoxTree::max_depth / 2 ? cut(whole) : whole.size() / 2;
      *largest = whole.subspan(first);
      parts.insert(largest, whole.first(first));
    }
    parts.resize(4);
    for (const Group part : parts) {
      const bool is_leaf = part.size() <= leaf_items;
      plan_.outline.push_back(is_leaf ? static_cast<std::uint8_t>(part.size()) : BoxTree::branch);
      if (!is_leaf) {
        add_node(part, depth + 1);
      }
    }
  }

  std::int64_t centre(std::uint32_t item, std::size_t axis) const {
    return (std::int64_t{items_[item].low[axis]} + items_[item].high[axis]) / 2;
  }

  /// Orders the group, and gives the size of its first part.
  std::size_t cut(Group group) {
    Bounds all = nowhere;
    Bounds centres = nowhere;
    for (const std::uint32_t item : group) {
      const Corner middle = to_corner({centre(item, 0), centre(item, 1), centre(item, 2)});
      all = all.joined(items_[item]);
      centres = centres.joined({middle, middle});
    }
    const std::int64_t widest = std::ranges::max(widen(all.high) - widen(all.low));
    const int coarseness = std::max(static_cast<int>(std::bit_width(magnitude(widest))) - 16, 0);
    const Point spread = widen(centres.high) - widen(centres.low) + Point{1, 1, 1};
    const std::int64_t bins_wide = std::int64_t{bin_count} << 32;
    const Point scale{bins_wide / spread[0], bins_wide / spread[1], bins_wide / spread[2]};
    const auto bin_of = [&](std::uint32_t item, std::size_t axis) {
      return static_cast<std::size_t>(((centre(item, axis) - centres.low[axis]) * scale[axis]) >>
                                      32);
    };

    std::int64_t least = INT64_MAX;
    std::size_t best_axis = 0;
    std::size_t best_bin = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      std::array<Bin, bin_count> bins;
      for (const std::uint32_t item : group) {
        Bin& bin = bins[bin_of(item, axis)];
        bin = bin.with({items_[item], 1});
      }
      std::array<Bin, bin_count> from = bins;
      for (std::size_t bin = bin_count - 1; bin-- > 0;) {
        from[bin] = bins[bin].with(from[bin + 1]);
      }
      Bin before = bins[0];
      for (std::size_t bin = 1; bin < bin_count && from[bin].count > 0; ++bin) {
        if (const std::int64_t cost = before.cost(coarseness) + from[bin].cost(coarseness);
            cost < least) {
          least = cost;
          best_axis = axis;
          best_bin = bin;
        }
        before = before.with(bins[bin]);
      }
    }
    if (least == INT64_MAX) {
      return group.size() / 2;
    }
    // Libraries differ in the order that std::partition leaves.
    std::size_t first = 0;
    for (std::uint32_t& item : group) {
      if (bin_of(item, best_axis) < best_bin) {
        std::swap(item, group[first++]);
      }
    }
    return first;
  }

  std::span<const Bounds> items_;
  BoxTree::Plan plan_;
};

}  // namespace

BoxTree::Plan BoxTree::plan(std::span<const Bounds> items) { return TreePlanner(items).plan(); }

}  // namespace reprise::detail
