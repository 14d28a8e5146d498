#include "source.hpp"

#include <utility>

#include "calls.hpp"
#include "replica/replica_tables.hpp"

namespace reprise::c_api {

void prepare_to_read(const Replica& state) {
  ReplicaWriter::prepare<MatchState, Transform, Collider, Controller, PlayerState, Steer,
                         CameraChannel, detail::OpenMap>(state);
  ReplicaForm(state, {}, {}).turns();
}

Source::Source(bool shows_all)
    : shows_all_(shows_all), fields_(ReplicaWriter::shared_layout(Replica()), shows_all) {}

reprise_info Source::info() {
  return {.status = REPRISE_PLAYING,
          .problem = "",
          .farewell = "",
          .match = "",
          .game = "",
          .touch_layout = "",
          .snapshots = changes_,
          .tick = static_cast<std::int32_t>(replica().tick()),
          .player_count = count_of(players_),
          .field_count = count_of(fields().entries()),
          .prediction_problem = ""};
}

FieldIndex& Source::fields() {
  if (&ReplicaWriter::layout(replica()) != &fields_.layout()) {
    fields_ = FieldIndex(ReplicaWriter::shared_layout(replica()), shows_all_);
  }
  return fields_;
}

void Source::state_changed() {
  moved_on();
  ++changes_;
  fields();
  prepare_to_read(drawn());
  flat_.learn(drawn());
  learn_players();
}

void Source::learn_players() {
  const std::vector<PlayerView> views = replica().players();
  players_.resize(views.size());
  for (std::size_t at = 0; at < views.size(); ++at) {
    players_[at].view = views[at];
    players_[at].name = views[at].state.name.view();
  }
}

void Source::moved_on() {
  poses_.reset();
  scene_.reset();
}

std::span<const Pose> Source::poses() {
  if (!poses_) {
    poses_ = make_poses();
  }
  return *poses_;
}

reprise_scene Source::scene() {
  if (!scene_) {
    scene_ = flat_.flatten(poses());
  }
  return *scene_;
}

SceneView Source::view_of(ControllerId player, double seconds) {
  if (std::exchange(watched_, player) != player) {
    watcher_ = {};
  }
  return follow_scene(watcher_, {drawn(), poses(), player, aim_of(player)}, seconds);
}

ControlRotation Source::aim_of(ControllerId player) {
  const ActorId pawn = drawn().find<Controller>(player).value_or(Controller{}).pawn;
  const Transform facing = place_in(poses(), pawn).value_or(Transform{});
  return {facing.yaw, facing.pitch};
}

}  // namespace reprise::c_api
