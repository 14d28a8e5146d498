#pragma once

#include "reprise/math/angle.hpp"
#include "reprise/math/fixed.hpp"

namespace reprise {

/// A stick or a move: two axes with no place in the world.
struct Vec2 {
  Fixed x;
  Fixed y;

  friend constexpr bool operator==(Vec2, Vec2) = default;
  friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator*(Vec2 a, Fixed k) { return {a.x * k, a.y * k}; }
  friend constexpr Vec2 operator/(Vec2 a, Fixed k) { return {a.x / k, a.y / k}; }
  constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
  constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
};

/// Metres, with Y up. Yaw 0 faces -Z with +X on the right; positive yaw turns left.
struct Vec3 {
  Fixed x;
  Fixed y;
  Fixed z;

  friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
  friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator*(Vec3 a, Fixed k) { return {a.x * k, a.y * k, a.z * k}; }
  friend constexpr Vec3 operator/(Vec3 a, Fixed k) { return {a.x / k, a.y / k, a.z / k}; }
  constexpr Vec3& operator+=(Vec3 other) { return *this = *this + other; }
  constexpr Vec3& operator-=(Vec3 other) { return *this = *this - other; }
};

constexpr Fixed dot(Vec2 a, Vec2 b) { return (a.x * b.x) + (a.y * b.y); }
constexpr Fixed dot(Vec3 a, Vec3 b) { return (a.x * b.x) + (a.y * b.y) + (a.z * b.z); }
constexpr Fixed length_squared(Vec2 v) { return dot(v, v); }
constexpr Fixed length_squared(Vec3 v) { return dot(v, v); }
constexpr Vec3 lerp(Vec3 from, Vec3 to, Fixed part) { return from + ((to - from) * part); }

/// The same vector with no height.
constexpr Vec3 flat(Vec3 v) { return {v.x, 0, v.z}; }

/// Short by less than one step, for lengths up to 46 km.
Fixed length(Vec2 v);
Fixed length(Vec3 v);
inline Fixed distance(Vec3 a, Vec3 b) { return length(b - a); }

/// The unit vector along `v`, or zero for zero.
Vec3 normalized(Vec3 v);

/// `v`, shortened to `limit` if it is longer.
Vec2 clamp_length(Vec2 v, Fixed limit);

/// The unit vector that this yaw and pitch face.
Vec3 forward(Angle yaw, Angle pitch = {});
/// The unit vector to the right of this yaw.
Vec3 right(Angle yaw);
/// The yaw and the pitch that face along `direction`.
Angle yaw_of(Vec3 direction);
Angle pitch_of(Vec3 direction);

/// "(1, 0, -2.5)"
std::string to_string(Vec2 v);
std::string to_string(Vec3 v);
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, Vec2 v) {
  return out << to_string(v);
}
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, Vec3 v) {
  return out << to_string(v);
}

}  // namespace reprise
