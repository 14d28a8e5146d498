#pragma once

// A deathmatch in 3D: its settings and state, and what its files offer each other.

#include <reprise/reprise.hpp>

namespace reprise::games::deathmatch {

namespace settings {
inline constexpr Setting<Fixed> size{"size", 32, 8, 4000, "side of the floor, in metres"};
inline constexpr Setting<int> boxes{"boxes", 20, 0, 100, "boxes for each 32 by 32 metres"};
inline constexpr Setting<Fixed> warmup{"warmup", 3, 0, 3600, "seconds before each round"};
inline constexpr Setting<int> rounds{"rounds", 1, 1, 1000, "rounds, on alternating levels"};
inline constexpr Setting<int> score_limit{"score_limit", 20, 0, 1'000'000,
                                          "kills that end a round; 0 for no limit"};
inline constexpr Setting<Fixed> time_limit{"time_limit", 300, 0, 1'000'000,
                                           "seconds in a round; 0 for no limit"};
inline constexpr Setting<Fixed> walk_speed{"walk_speed", 4, 0, 100, "metres a second"};
inline constexpr Setting<int> damage{"damage", 25, 0, 10'000, "of one shot, against 100 health"};
inline constexpr Setting<Fixed> gravity{"gravity", 9.81_fx, -100, 100,
                                        "pulls props down, in metres a second squared"};
inline constexpr Setting<bool> stand_ins{"stand_ins", false,
                                         "the AI plays for whoever has dropped"};
}  // namespace settings

inline constexpr RandomStream layout_stream{"layout"};
inline constexpr RandomStream spawn_stream{"spawns"};
inline constexpr Action switch_camera{"camera"};

inline constexpr int full_health = 100;
inline constexpr int magazine = 12;
inline constexpr Vec3 eye_offset{0, 1.65_fx, 0};

struct Health {
  std::int32_t points = full_health;
};
REPRISE_COMPONENT(Health, points)
REPRISE_REPLICATE(Health, points)

struct Weapon {
  std::int32_t ammo = magazine;
  Tick ready_at = 0;
  bool reloading = false;
};
REPRISE_COMPONENT(Weapon, ammo, ready_at, reloading)
REPRISE_REPLICATE_TO_OWNER(Weapon, ammo, reloading)

/// `target` is whatever the shot met, if anything.
struct ShotFired {
  ControllerId shooter;
  ActorId target;
  Vec3 from;
  Vec3 to;
};
REPRISE_NAMED(ShotFired, "shot", shooter, target, from, to)
REPRISE_REPLICATE(ShotFired, shooter, target, to)

struct Killed {
  ControllerId killer;
  ControllerId victim;
};
REPRISE_NAMED(Killed, "kill", killer, victim)

struct Soldier : Actor {
  static constexpr std::string_view name = "Soldier";
  void construct(World& world, ActorId self) const override;
  void possessed_by(World& world, ActorId self, ControllerId by) const override;
};

struct HealthPack : Actor {
  static constexpr std::string_view name = "HealthPack";
  void construct(World& world, ActorId self) const override;
  void tick(World& world, ActorId self) const override;
};

struct Buggy : Actor {
  static constexpr std::string_view name = "Buggy";
  void construct(World& world, ActorId self) const override;
};

struct Fighter : AiController {
  static constexpr std::string_view name = "Fighter";
  void begin_play(World& world, ControllerId self) const override;
  void tick(World& world, ControllerId self, Steer& steer, Random& random) const override;
};

/// Each file declares its own state, classes and handlers to the game.
void add_soldiers(Game& game);
void add_health_packs(Game& game);
void add_buggies(Game& game);
void add_props(Game& game);
void drop_fallen_props(World& world, Fixed lowest);
void add_fighters(Game& game);
void add_levels(Game& game);
void add_rules(Game& game);
void add_conditions(Game& game);

/// Enters the buggy within reach, or leaves the one being driven.
void use_buggy(World& world, ControllerId player);
/// Does nothing to a player on foot.
void leave_buggy(World& world, ControllerId player);
/// The soldier in a buggy, or the actor itself if it is anything else.
ActorId occupant(const World& world, ActorId actor);

/// The way to set out over the level's map. None if there is no map, or no way.
std::optional<Angle> way_towards(World& world, Vec3 here, Vec3 there);
/// False if the map has a wall or a drop within a few steps.
bool has_ground_ahead(const World& world, Vec3 here, Angle way);

/// Whether something of this radius could stand with its feet here.
bool has_room(const World& world, Vec3 feet, Fixed radius);
/// A place on the floor with room around it. In a crowd, one above the crowd.
Vec3 free_spot(const World& world, Random& random, Fixed radius);

}  // namespace reprise::games::deathmatch
