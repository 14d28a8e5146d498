#pragma once

#include "game/form.hpp"
#include "physics/inertia.hpp"

namespace reprise::detail::physics {

/// All that the solver works out from an actor's form, kept for as long as that is the same.
class BodyShape {
 public:
  void update(const Form& form) {
    if (watch_.has_changed(form)) {
      rebuild(form);
    }
  }
  void place(const Point& origin, const Orientation& orientation);

  const Inertia& inertia() const { return inertia_; }
  /// Empty if it can be a dynamic body's.
  std::string_view problem() const { return problem_; }
  /// How far from its centre of mass any part that turning moves can be.
  std::int64_t arm() const { return arm_; }
  /// How far any part of it can be from there.
  std::int64_t reach() const { return reach_; }
  /// The radius of a ball that its first piece holds.
  std::int64_t core() const { return core_; }

  // As of the last `place`.
  std::span<const Convex> pieces() const { return placed_; }
  const Placement& placement() const { return placement_; }
  const Orientation& orientation() const { return orientation_; }
  const Point& centre() const { return centre_; }
  const Bounds& bounds() const { return bounds_; }

 private:
  void rebuild(const Form& form);
  void weigh(const Form& form);

  Bounds bounds_;
  Point centre_{};
  std::vector<Convex> placed_;
  bool is_placed_ = false;
  Orientation orientation_;
  Placement placement_;
  FormWatch watch_;
  std::vector<Convex> own_;
  std::unique_ptr<const Wiring> hull_wiring_;
  Inertia inertia_;
  std::string problem_;
  std::int64_t arm_ = 0;
  std::int64_t reach_ = 0;
  std::int64_t core_ = 0;
};

}  // namespace reprise::detail::physics
