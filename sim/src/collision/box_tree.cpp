#include "collision/box_tree.hpp"

namespace reprise::detail {

class BoxTree::Reader {
 public:
  Reader(std::span<const std::uint8_t> outline, std::span<const Bounds> items)
      : outline_(outline), items_(items) {}

  std::optional<BoxTree> read() {
    read_node(1);
    return is_sound_ && outline_.empty() && next_item_ == items_.size()
               ? std::optional(std::move(tree_))
               : std::nullopt;
  }

 private:
  /// Gives the box round all that is in it.
  Bounds read_node(std::size_t depth) {
    const std::size_t index = tree_.nodes_.size();
    tree_.nodes_.emplace_back();
    Bounds all = nowhere;
    for (std::size_t lane = 0; lane < 4 && is_sound_; ++lane) {
      const std::uint8_t code = outline_.empty() ? UINT8_MAX : outline_.front();
      outline_ = outline_.subspan(outline_.empty() ? 0 : 1);
      Bounds bounds = nowhere;
      std::size_t link = leaf_bit | (next_item_ * branch) | code;
      if (code == branch && depth < max_depth) {
        link = tree_.nodes_.size();
        bounds = read_node(depth + 1);
        is_sound_ &= bounds != nowhere;
      } else if (code < branch && code <= items_.size() - next_item_) {
        for (const Bounds& item : items_.subspan(next_item_, code)) {
          bounds = bounds.joined(item);
        }
        next_item_ += code;
      } else {
        is_sound_ = false;
      }
      Node& node = tree_.nodes_[index];
      node.links[lane] = static_cast<std::uint32_t>(link);
      const Sides sides = sides_of(bounds);
      for (std::size_t side = 0; side < sides.size(); ++side) {
        node.sides[side][lane] = sides[side];
      }
      all = all.joined(bounds);
    }
    return all;
  }

  std::span<const std::uint8_t> outline_;
  std::span<const Bounds> items_;
  std::size_t next_item_ = 0;
  bool is_sound_ = true;
  BoxTree tree_;
};

std::optional<BoxTree> BoxTree::make(std::span<const std::uint8_t> outline,
                                     std::span<const Bounds> items) {
  return Reader(outline, items).read();
}

BoxTree::Sides BoxTree::sides_of(const Bounds& bounds) {
  Sides sides;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    sides[axis] = static_cast<float>(bounds.low[axis]);
    sides[axis + 3] = static_cast<float>(bounds.high[axis]);
  }
  return sides;
}

BoxTree::Beam::Beam(const RawRay& ray, std::int64_t margin) {
  constexpr float never = 1e20F;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int64_t heading = ray.direction[axis];
    backwards[axis] = heading < 0;
    ahead[axis] = static_cast<float>(ray.origin[axis] + (heading < 0 ? -margin : margin));
    behind[axis] = static_cast<float>(ray.origin[axis] - (heading < 0 ? -margin : margin));
    slowness[axis] = heading == 0 ? never : float{Fixed::raw_one} / static_cast<float>(heading);
  }
}

}  // namespace reprise::detail
