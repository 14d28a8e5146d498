#pragma once

// A level's triangles, and the ways across them. `reprise bake` makes a map, and a level names it.

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "reprise/collision/shapes.hpp"
#include "reprise/math/random.hpp"

namespace reprise {

class World;

/// A way over the ground.
struct Route {
  enum class Outcome : std::uint8_t {
    found,
    no_way,      ///< or one of its ends is not near walkable ground
    unfinished,  ///< the work ran out. `points` lead as near to the goal as the search had come
  };

  Outcome outcome = Outcome::no_way;
  std::vector<Vec3> points;  ///< the start, each corner, and the end
  std::uint32_t work = 0;    ///< how many polygons were searched
};

/// The most polygons that `find_route` searches in one tick.
inline constexpr std::uint32_t route_work_per_tick = 8192;

namespace detail {

struct MapContent;

/// Games know it as `Map`. It never changes, so any threads and matches may share one.
class Map {
 public:
  struct Triangle {
    std::array<Vec3, 3> corners;  ///< anticlockwise, as seen from its front
    Name surface;
  };

  /// Takes the bytes of a map file. Rejects one that is damaged or too new, by this name.
  static std::shared_ptr<const Map> open(std::span<const std::byte> bytes, std::string_view name);
  explicit Map(std::unique_ptr<const MapContent> content);
  ~Map();

  std::span<const std::byte> bytes() const;
  /// Of its bytes.
  std::uint64_t hash() const;
  Vec3 low() const;
  Vec3 high() const;
  std::size_t triangle_count() const;
  Triangle triangle(std::size_t index) const;
  /// What a `surface` stands for: the name of a material. Empty if it is none of this map's.
  std::string_view name_of(Name surface) const;

  /// As `reprise::cast` and `overlaps`, with no actor. A `World`'s queries include its map.
  std::optional<RayHit> cast(const Ray& ray, Fixed radius = 0) const;
  bool overlaps(Vec3 centre, const Shape& shape) const;

  /// Looks so far along the ground, and twice as far up and down. The functions below take their
  /// points to walkable ground in this way.
  std::optional<Vec3> nearest_walkable(Vec3 point, Fixed reach = 1) const;
  /// Anywhere on one connected piece of walkable ground, evenly: the lowest of those that are over
  /// half the size of the largest, and so seldom a roof.
  std::optional<Vec3> random_walkable(Random& random) const;
  /// Whether walking in a straight line leads there.
  bool is_straight_walk(Vec3 from, Vec3 to) const;
  Route route(Vec3 from, Vec3 to, std::uint32_t max_work = UINT32_MAX) const;

 private:
  friend struct MapContent;

  std::unique_ptr<const MapContent> content_;
};

}  // namespace detail

using Map = detail::Map;

/// That of the level that is open, or null.
const Map* map_of(const World& world);
/// The actor that queries and `Hit` name for it. It has no collider, and ends with its level.
ActorId map_actor(const World& world);
/// `Map::route`, within what is left of this tick's `route_work_per_tick`.
Route find_route(World& world, Vec3 from, Vec3 to);

}  // namespace reprise
