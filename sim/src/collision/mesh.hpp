#pragma once

#include "collision/box_tree.hpp"
#include "collision/facet.hpp"

namespace reprise::detail {

/// Facets in the world: those of a map, or the surfaces of some convex hulls.
class Mesh {
 public:
  /// A hollow one, with its facets in the order of the tree.
  Mesh(std::vector<Facet> facets, BoxTree tree);
  /// An empty one, for `enclose`.
  Mesh() = default;

  /// The corners of a hull's facets, by index, anticlockwise from outside.
  using Faces = std::vector<std::array<std::uint8_t, 3>>;
  /// Empty if the points lie in one plane. The time grows with the fourth power of their number.
  static Faces hull_of(std::span<const Corner> points);
  /// Keeps the memory that it has.
  void clear();
  /// Adds a solid hull.
  void enclose(std::span<const Corner> points, const Faces& faces, Name surface);

  std::span<const Facet> facets() const { return facets_; }
  const Bounds& bounds() const { return bounds_; }
  bool is_hull() const { return !tree_; }
  /// Only a hull has an inside.
  bool contains(const Point& at) const;

  /// Calls `visit(facet, its bounds)`, in order, for exactly those whose bounds touch these.
  template <class Visit>
  void visit_near(const Bounds& bounds, Visit visit) const {
    const auto test = [&](std::uint32_t index) {
      if (const Bounds own = facets_[index].bounds(); touch(own, bounds)) {
        visit(facets_[index], own);
      }
    };
    if (tree_) {
      tree_->visit_near(bounds, test);
    }
    for (std::uint32_t index = 0; !tree_ && index < facets_.size(); ++index) {
      test(index);
    }
  }

  /// Of two that are as near, the earlier facet.
  std::optional<Strike> cast(const RawRay& ray, std::int64_t radius) const;
  bool within(const Solid& solid, std::int64_t gap) const;
  /// Within a millimetre.
  bool touches(const Mesh& hull) const;

 private:
  std::vector<Facet> facets_;
  std::vector<std::size_t> hull_ends_;  ///< places in `facets_`
  std::optional<BoxTree> tree_;
  Bounds bounds_ = nowhere;
};

}  // namespace reprise::detail
