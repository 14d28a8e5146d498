#pragma once

#include <boost/container/static_vector.hpp>
#include <string>
#include <vector>

#include "collision/rotation.hpp"
#include "reprise/geometry.hpp"

namespace reprise::detail {

/// Where an actor is, and how it is turned.
struct Posture {
  Attitude attitude() const { return {transform.yaw, transform.pitch, roll}; }
  Placement placement() const {
    return {to_place(transform.position),
            attitude() == Attitude{} ? Basis() : Basis(Orientation::of(attitude()))};
  }

  Transform transform;
  Angle roll;
};

/// An actor's shape in its own frame, as its components give it.
struct Form {
  using Corners = boost::container::static_vector<Corner, 16>;

  /// Whether it is more than a `Solid`, as it is if turning makes any difference to it.
  bool turns(bool has_roll) const {
    return hull != nullptr || compound != nullptr ||
           (has_roll && (collider.shape.core != Vec3{} || collider.offset != Vec3{}));
  }
  /// Empty unless it has a hull with points.
  Corners hull_corners() const;
  /// Calls `visit(shape, placement)` for all the rest of it.
  template <class Visit>
  void each_shape(Visit visit) const {
    if (hull == nullptr || hull->points.empty()) {
      visit(Shape{collider.shape.core, hull == nullptr ? collider.shape.radius : 0},
            Placement{to_place(collider.offset)});
    }
    for (std::size_t at = 0; compound != nullptr && at < compound->pieces.size(); ++at) {
      const auto& [shape, offset, yaw, pitch, roll] = compound->pieces[at];
      visit(shape, Posture{{offset, yaw, pitch}, roll}.placement());
    }
  }

  /// They hold it, with a hair to spare.
  Bounds bounds(const Placement& placement) const;
  /// How far it can be from its actor, however it is turned.
  Fixed reach() const;

  const Collider& collider;
  const Hull* hull = nullptr;
  const Compound* compound = nullptr;
};

/// Tells when what was worked out from a form is stale.
class FormWatch {
 public:
  /// Since it was last asked.
  bool has_changed(const Form& form);

 private:
  std::optional<Shape> shape_;
  Vec3 offset_;
  bool is_hull_ = false;
  std::vector<Vec3> points_;
  std::vector<Compound::Piece> pieces_;
};

/// These are empty if there is none.
std::string problem_of(const Hull& hull);
std::string problem_of(const Compound& compound);

}  // namespace reprise::detail
