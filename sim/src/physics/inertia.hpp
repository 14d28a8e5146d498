#pragma once

#include "physics/convex.hpp"
#include "physics/numbers.hpp"

namespace reprise::detail::physics {

/// How a kilogram that is spread evenly through some shapes answers a push.
struct Inertia {
  /// The inverse in a frame that has been turned.
  Tensor inverse_in(const Basis& basis) const;

  Point centre{};
  Tensor inverse;
};

/// Adds up shapes. Where they overlap, the space counts twice.
class InertiaSum {
 public:
  /// They all lie within these.
  explicit InertiaSum(const Bounds& bounds);

  void add(const Shape& shape, const Placement& placement);
  void add_hull(const Convex& hull);
  /// A needle, or something tiny, is given more than it has, or it would spin at a touch.
  Inertia result() const;

 private:
  /// Lengths are taken as shares of `size_`, so that their fifth powers keep their precision.
  class Real {
   public:
    static constexpr int bits = 28;

    constexpr Real(int whole = 0)  // NOLINT(google-explicit-constructor)
        : raw(std::int64_t{whole} * (1 << bits)) {}
    static constexpr Real ratio(std::int64_t part, std::int64_t whole) {
      return of(rounding_divide(part * (1 << bits), whole));
    }

    friend constexpr Real operator+(Real a, Real b) { return of(a.raw + b.raw); }
    friend constexpr Real operator-(Real a, Real b) { return of(a.raw - b.raw); }
    friend constexpr Real operator*(Real a, Real b) {
      return of(rounding_shift(a.raw * b.raw, bits));
    }
    friend constexpr Real operator/(Real a, Real b) { return ratio(a.raw, b.raw); }
    friend constexpr Real operator/(Real a, int b) { return of(a.raw / b); }
    constexpr Real& operator+=(Real other) { return *this = *this + other; }

    std::int64_t raw;

   private:
    static constexpr Real of(std::int64_t raw) {
      Real real;
      real.raw = raw;
      return real;
    }
  };
  using Vector = std::array<Real, 3>;
  using Matrix = std::array<Vector, 3>;

  Vector relative(const Point& point) const;
  /// Adds `weight` times the outer product of a vector with itself.
  static void add_square(Matrix& sum, const Vector& vector, Real weight);
  /// Nothing if it has a principal value that is too small.
  static std::optional<Tensor> inverse_of(const Matrix& matrix, Real least);

  Point origin_;
  std::int64_t size_;
  Real volume_;
  Vector first_moment_{};
  Matrix second_moment_{};
};

}  // namespace reprise::detail::physics
