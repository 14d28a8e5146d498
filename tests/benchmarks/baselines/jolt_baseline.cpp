// Jolt Physics on one thread at 60 Hz, with its default solver, on the pile of support/piles.hpp.
// Usage: jolt_baseline BODIES
// Prints the seconds of processor time for a step, and for a save and a restore together.

// clang-format off
#include <Jolt/Jolt.h>  // before any other of Jolt's
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorderImpl.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <ctime>
#include <string>

namespace {

constexpr JPH::ObjectLayer scenery = 0;
constexpr JPH::ObjectLayer moving = 1;

template <class Work>
double seconds_each(int times, Work work) {
  const std::clock_t start = std::clock();
  for (int time = 0; time < times; ++time) {
    work();
  }
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / times;
}

void build_pile(JPH::BodyInterface& world, int bodies) {
  const auto add = [&](const JPH::RefConst<JPH::Shape>& shape, JPH::RVec3 at,
                       JPH::ObjectLayer layer) {
    JPH::BodyCreationSettings body(
        shape, at, JPH::Quat::sIdentity(),
        layer == moving ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static, layer);
    body.mAllowSleeping = false;
    body.mFriction = 0.6F;
    world.CreateAndAddBody(body, JPH::EActivation::Activate);
  };
  int across = 1;
  while (4 * across * across < bodies) {
    ++across;
  }
  const float half = static_cast<float>(across) * 0.75F;
  add(new JPH::BoxShape({half + 1, 0.5F, half + 1}), {0, -0.5F, 0}, scenery);
  for (const float side : {-half - 0.5F, half + 0.5F}) {
    add(new JPH::BoxShape({0.5F, 5, half + 1}), {side, 5, 0}, scenery);
    add(new JPH::BoxShape({half + 1, 5, 0.5F}), {0, 5, side}, scenery);
  }
  const JPH::RefConst<JPH::Shape> shapes[] = {new JPH::BoxShape(JPH::Vec3::sReplicate(0.5F)),
                                              new JPH::SphereShape(0.5F),
                                              new JPH::CapsuleShape(0.3F, 0.35F)};
  for (int body = 0; body < bodies; ++body) {
    const int layer = body / (across * across);
    const float shift = (layer % 2 == 1 ? 0.95F : 0.55F) - half;
    const auto metres = [](int cells) { return 1.5F * static_cast<float>(cells); };
    add(shapes[body % 3],
        {metres(body % across) + shift, metres(layer) + 1, metres(body / across % across) + shift},
        moving);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: jolt_baseline BODIES\n", stderr);
    return 2;
  }
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();

  JPH::BroadPhaseLayerInterfaceTable layers(2, 2);
  layers.MapObjectToBroadPhaseLayer(scenery, JPH::BroadPhaseLayer(0));
  layers.MapObjectToBroadPhaseLayer(moving, JPH::BroadPhaseLayer(1));
  JPH::ObjectLayerPairFilterTable pairs(2);
  pairs.EnableCollision(scenery, moving);
  pairs.EnableCollision(moving, moving);
  const JPH::ObjectVsBroadPhaseLayerFilterTable filter(layers, 2, pairs, 2);
  JPH::TempAllocatorImpl scratch(256 << 20);
  JPH::JobSystemSingleThreaded jobs(JPH::cMaxPhysicsJobs);
  JPH::PhysicsSystem system;
  system.Init(16384, 0, 65536, 65536, layers, filter, pairs);
  build_pile(system.GetBodyInterface(), std::stoi(argv[1]));
  system.OptimizeBroadPhase();

  const double step = seconds_each(600, [&] { system.Update(1.0F / 60, 1, &scratch, &jobs); });
  JPH::StateRecorderImpl state;
  const double rewind = seconds_each(200, [&] {
    state.Clear();
    system.SaveState(state);
    state.Rewind();
    system.RestoreState(state);
  });
  std::printf("%g %g\n", step, rewind);
}
