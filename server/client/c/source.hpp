#pragma once

#include "field_index.hpp"
#include "flat_meshes.hpp"
#include "flat_scene.hpp"
#include "session/scene_camera.hpp"

namespace reprise::c_api {

/// So that reading the engine's own components from it allocates nothing.
void prepare_to_read(const Replica& state);

/// What a handle stands for: a state that can be read and drawn. All that takes memory is worked
/// out when the state changes, so that reading takes none.
class Source {
 public:
  struct Player {
    PlayerView view;
    std::string name;
  };

  virtual ~Source() = default;

  /// What players and fields are read from.
  virtual const Replica& replica() const = 0;
  /// What the scene shows.
  virtual const Replica& drawn() const { return replica(); }
  virtual reprise_info info();

  /// The same until `moved_on`.
  std::span<const Pose> poses();
  reprise_scene scene();
  std::optional<reprise_mesh> mesh(ActorId actor) { return meshes_.flatten(drawn(), actor); }
  /// Any player's camera.
  SceneView view_of(ControllerId player, double seconds);

  FieldIndex& fields();
  const std::vector<Player>& players() const { return players_; }

 protected:
  /// `shows_all` is for a state that is whole, and not only what clients are sent.
  explicit Source(bool shows_all);

  void state_changed();
  /// The part of that which concerns `replica`.
  void learn_players();
  /// Time has passed, so the scene is to be made again.
  void moved_on();

  virtual std::span<const Pose> make_poses() = 0;
  /// By default the way that its pawn is drawn facing.
  virtual ControlRotation aim_of(ControllerId player);

 private:
  bool shows_all_;
  FieldIndex fields_;
  FlatScene flat_;
  FlatMeshes meshes_;
  std::vector<Player> players_;
  std::uint32_t changes_ = 0;
  std::optional<std::span<const Pose>> poses_;
  std::optional<reprise_scene> scene_;
  ControllerId watched_;
  Director watcher_;
};

}  // namespace reprise::c_api
