#include "physics/inertia.hpp"

namespace reprise::detail::physics {

Tensor Inertia::inverse_in(const Basis& basis) const {
  const auto& [x, y, z] = inverse.rows;
  if (x == Point{x[0], 0, 0} && y == Point{0, x[0], 0} && z == Point{0, 0, x[0]}) {
    return inverse;
  }
  // The world's axes, as the body sees them.
  std::array<Point, 3> seen;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    seen[axis] = fine_direction({basis.axes[0][axis], basis.axes[1][axis], basis.axes[2][axis]});
  }
  Tensor turned;
  for (std::size_t row = 0; row < 3; ++row) {
    const Point answer = inverse(seen[row]);
    for (std::size_t column = row; column < 3; ++column) {
      turned.rows[row][column] = turned.rows[column][row] = to_fine(inner(seen[column], answer));
    }
  }
  return turned;
}

InertiaSum::InertiaSum(const Bounds& bounds)
    : origin_(mix(widen(bounds.low), widen(bounds.high), unit / 2)),
      size_(std::max(std::ranges::max(widen(bounds.high) - widen(bounds.low)), millimetre)) {}

InertiaSum::Vector InertiaSum::relative(const Point& point) const {
  const Point from = point - origin_;
  return {Real::ratio(from[0], size_), Real::ratio(from[1], size_), Real::ratio(from[2], size_)};
}

void InertiaSum::add_square(Matrix& sum, const Vector& vector, Real weight) {
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      sum[row][column] += vector[row] * vector[column] * weight;
    }
  }
}

// Along each axis a rounded box is a prism, with a cap at either end.
void InertiaSum::add(const Shape& shape, const Placement& placement) {
  constexpr Real pi = Real::ratio(355, 113);
  const Real r = Real::ratio(shape.radius.raw(), size_);
  const Real r2 = r * r;
  const Point core = to_place(shape.core);
  const auto half = [&](std::size_t axis) {
    // Any thinner, and its volume would round to nothing.
    return Real::ratio(std::max(core[axis % 3], (size_ / 512) - shape.radius.raw()), size_);
  };
  Real volume;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Real a = half(axis);
    const Real face = 4 * half(axis + 1) * half(axis + 2);
    const Real rim = half(axis + 1) + half(axis + 2);
    const Real section = face + (4 * rim * r) + (pi * r2);
    // A cap's volume, and its first and second moments from its base.
    const Real cap = r * (face + (pi * rim * r) + (2 * pi * r2 / 3));
    const Real first = r2 * ((face / 2) + (4 * rim * r / 3) + (pi * r2 / 4));
    const Real second = r * r2 * ((face / 3) + (pi * rim * r / 4) + (2 * pi * r2 / 15));
    volume = 2 * ((a * section) + cap);
    const Point& way = placement.basis.axes[axis];
    add_square(second_moment_,
               {Real::ratio(way[0], unit), Real::ratio(way[1], unit), Real::ratio(way[2], unit)},
               2 * ((a * a * ((a * section / 3) + cap)) + (2 * a * first) + second));
  }
  const Vector centre = relative(placement.origin);
  volume_ += volume;
  add_square(second_moment_, centre, volume);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    first_moment_[axis] += centre[axis] * volume;
  }
}

// Each triangle of each face makes a tetrahedron with the origin.
void InertiaSum::add_hull(const Convex& hull) {
  for (const auto& [loop, corners] : hull.wiring->faces) {
    for (std::size_t at = 2; at < loop.size(); ++at) {
      const Vector a = relative(hull.corners[loop[0]]);
      const Vector b = relative(hull.corners[loop[at - 1]]);
      const Vector c = relative(hull.corners[loop[at]]);
      Real volume;
      Vector sum;
      for (std::size_t i = 0; i < 3; ++i) {
        volume += a[i] * ((b[(i + 1) % 3] * c[(i + 2) % 3]) - (b[(i + 2) % 3] * c[(i + 1) % 3]));
        sum[i] = a[i] + b[i] + c[i];
      }
      volume = volume / 6;
      volume_ += volume;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        first_moment_[axis] += sum[axis] * volume / 4;
      }
      for (const Vector& vector : {a, b, c, sum}) {
        add_square(second_moment_, vector, volume / 20);
      }
    }
  }
}

std::optional<Tensor> InertiaSum::inverse_of(const Matrix& matrix, Real least) {
  const auto cofactor = [&](std::size_t i, std::size_t j) {
    return (matrix[(i + 1) % 3][(j + 1) % 3] * matrix[(i + 2) % 3][(j + 2) % 3]) -
           (matrix[(i + 1) % 3][(j + 2) % 3] * matrix[(i + 2) % 3][(j + 1) % 3]);
  };
  Real determinant;
  Real trace;
  for (std::size_t i = 0; i < 3; ++i) {
    determinant += matrix[0][i] * cofactor(0, i);
    trace += cofactor(i, i);
  }
  if (determinant.raw <= std::max<std::int64_t>((trace * least).raw, 0)) {
    return std::nullopt;
  }
  Tensor inverse;
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = 0; j < 3; ++j) {
      inverse.rows[i][j] = rounding_divide(cofactor(i, j).raw * fine_one, determinant.raw);
    }
  }
  return inverse;
}

Inertia InertiaSum::result() const {
  const Real volume = volume_.raw > 0 ? volume_ : 1;
  Inertia inertia;
  Vector centre;
  Matrix spread;
  for (std::size_t i = 0; i < 3; ++i) {
    centre[i] = Real::ratio(within_limit(first_moment_[i].raw, volume.raw / 2), volume.raw);
    inertia.centre[i] = origin_[i] + rounding_shift(centre[i].raw * size_, Real::bits);
    for (std::size_t j = 0; j < 3; ++j) {
      spread[i][j] = Real::ratio(within_limit(second_moment_[i][j].raw, volume.raw), volume.raw);
    }
  }
  add_square(spread, centre, -1);

  // The inertia, as a share of the mean square distance from the centre.
  Real whole = spread[0][0] + spread[1][1] + spread[2][2];
  whole.raw = std::max(whole.raw, Real::ratio(1, 1000).raw);
  Matrix matrix;
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = 0; j < 3; ++j) {
      matrix[i][j] =
          Real(i == j ? 1 : 0) - Real::ratio(within_limit(spread[i][j].raw, whole.raw), whole.raw);
    }
  }
  constexpr Real least = Real::ratio(1, 128);
  std::optional<Tensor> inverse = inverse_of(matrix, least);
  for (; !inverse; inverse = inverse_of(matrix, least)) {
    for (std::size_t i = 0; i < 3; ++i) {
      matrix[i][i] += least;
    }
  }
  const std::int64_t radius = rounding_shift(root_of(whole.raw << Real::bits) * size_, Real::bits);
  // No part of the inverse passes 10,000.
  const std::int64_t square = std::max(radius * radius, inverse->trace() * 4096 / 10'000);
  for (std::size_t i = 0; i < 3; ++i) {
    inertia.inverse.rows[i] = divided(multiplied(inverse->rows[i], std::int64_t{1} << 32), square);
  }
  return inertia;
}

}  // namespace reprise::detail::physics
