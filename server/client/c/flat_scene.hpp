#pragma once

#include <array>
#include <vector>

#include "collision/rotation.hpp"
#include "reprise/client.h"
#include "reprise/client.hpp"

namespace reprise::c_api {

inline float to_float(Fixed value) { return static_cast<float>(value.to_double()); }
inline float degrees(Angle angle) { return to_float(angle.degrees()); }
void write_vector(Vec3 vector, float* out);
void write_quaternion(const detail::Attitude& attitude, float* out);

/// A scene as the C API's arrays.
class FlatScene {
 public:
  /// Notes how each actor looks, and makes room to draw. A scene is a little older than its
  /// replica, so it remembers those that were drawn last, even if the replica has lost them.
  void learn(const Replica& replica);
  /// It leaves out an actor that came and went between two replicas that it learnt.
  reprise_scene flatten(std::span<const Pose> poses);

 private:
  static constexpr std::size_t shape_floats = 7;

  struct Look {
    std::uint32_t id = 0;
    std::uint32_t type = 0;
    std::array<float, shape_floats> shape{};
    std::uint32_t channel = 0;
    std::uint32_t colour = 0;
    std::uint32_t flags = 0;
  };

  static Look look_of(const Replica& replica, EntityId actor);

  std::vector<Look> looks_;  ///< by id
  std::vector<Look> older_looks_;
  std::size_t drawn_ = 0;
  std::vector<std::uint32_t> ids_, identities_, classes_, channels_, colours_, flags_;
  std::vector<float> positions_, rotations_, angles_, shapes_;
};

}  // namespace reprise::c_api
