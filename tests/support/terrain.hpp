#pragma once

// Meshes for tests and benchmarks, the same on every platform.

#include <algorithm>

#include "maps/map_draft.hpp"
#include "reprise/setup.hpp"

namespace reprise::test {

/// The corners run anticlockwise, as seen from the front.
inline void add_quad(MapDraft& draft, const std::array<Vec3, 4>& corners,
                     std::uint32_t surface = 0) {
  draft.triangles.push_back({{corners[0], corners[1], corners[2]}, surface});
  draft.triangles.push_back({{corners[0], corners[2], corners[3]}, surface});
}

/// Hills, with cliffs, pits and steps among them, on a square grid inside a wall.
class Terrain {
 public:
  struct Options {
    std::uint64_t seed = 1;
    int cells = 32;
    Fixed cell = 1;
    Fixed roughness = 0.3_fx;  ///< of each corner, as a share of a cell
    Vec3 origin{};
  };

  explicit Terrain(const Options& options) : options_(options) {
    Random random(options.seed);
    const Angle phase = random.angle();
    for (int z = 0; z <= options.cells; ++z) {
      for (int x = 0; x <= options.cells; ++x) {
        const auto wave = [&](int at, int degrees) {
          return sin(phase + Angle::from_degrees(options.cell * at * degrees));
        };
        const Fixed bump = random.between(-1, 1) * options.roughness * options.cell;
        const bool is_crag = random.chance(options.roughness / 6);
        const Fixed crag = is_crag ? random.between(-2, 3) : 0;
        const Fixed terrace = (options.cell * x / 6).floor() % 2 == 0 ? 0.35_fx : 0;
        heights_.push_back(wave(x, 17) + wave(z, 23) + bump + crag + terrace);
      }
    }
  }

  Fixed size() const { return options_.cell * options_.cells; }
  Vec3 corner(int x, int z) const {
    const int index = (z * (options_.cells + 1)) + x;
    return options_.origin +
           Vec3{options_.cell * x, heights_[static_cast<std::size_t>(index)], options_.cell * z};
  }
  /// Of the ground at a place, from the grid and not from any map.
  Fixed height_at(Vec3 at) const {
    const Vec3 place = (at - options_.origin) / options_.cell;
    const auto cell = [&](Fixed along) {
      return static_cast<int>(clamp(along, 0, options_.cells - 1).floor());
    };
    const int x = cell(place.x);
    const int z = cell(place.z);
    const Fixed u = place.x - x;
    const Fixed v = place.z - z;
    const Fixed first = corner(x, z).y;
    const Fixed middle = u > v ? corner(x + 1, z).y : corner(x, z + 1).y;
    return first + ((middle - first) * max(u, v)) + ((corner(x + 1, z + 1).y - middle) * min(u, v));
  }
  /// On the ground, clear of the wall.
  Vec3 somewhere(Random& random) const {
    Vec3 at = options_.origin;
    at.x += random.between(1, size() - 1);
    at.z += random.between(1, size() - 1);
    return {at.x, height_at(at), at.z};
  }

  /// Its polygons are the cells that are fairly level.
  MapDraft draft() const {
    MapDraft made{.surfaces = {"", "grass", "stone"}};
    const int last = options_.cells;
    for (int z = 0; z < last; ++z) {
      for (int x = 0; x < last; ++x) {
        const std::array quad{corner(x, z), corner(x, z + 1), corner(x + 1, z + 1),
                              corner(x + 1, z)};
        add_quad(made, quad, 1);
        const auto [low, high] = std::ranges::minmax(quad, {}, &Vec3::y);
        if (high.y - low.y < options_.cell * 0.8_fx) {
          made.polygons.push_back({{quad.begin(), quad.end()}});
        }
      }
    }
    const std::array posts{corner(0, 0), corner(last, 0), corner(last, last), corner(0, last)};
    const Vec3 up{0, 30, 0};
    for (std::size_t side = 0; side < posts.size(); ++side) {
      const Vec3 next = posts[(side + 1) % posts.size()];
      add_quad(made, {posts[side] - up, next - up, next + up, posts[side] + up}, 2);
    }
    return made;
  }

 private:
  Options options_;
  std::vector<Fixed> heights_;
};

inline Level level_on(const MapDraft& draft, std::vector<Level::Actor> actors = {}) {
  return {
      .name = "terrain", .source = "terrain", .actors = std::move(actors), .map = make_map(draft)};
}

}  // namespace reprise::test
