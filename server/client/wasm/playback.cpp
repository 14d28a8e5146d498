// A handle over a replay's states, so that the viewer reads and draws them as a client does.
// These functions are for the page alone, and are no part of the C API.

#include "handles.hpp"
#include "replica/replica_tables.hpp"
#include "viewer/viewer_messages.hpp"

namespace reprise::c_api {
namespace {

/// The whole state of one tick, with its actors part of the way to where the next has them.
class Playback final : public Source {
 public:
  explicit Playback(const Replica& empty) : Source(true), states_{empty, empty} { state_changed(); }

  const Replica& replica() const override { return states_[0]; }

  void load(bool next, std::size_t index, std::span<const std::uint32_t> keys, ByteView rows) {
    Replica& state = states_[next ? 1 : 0];
    const TableLayout& layout = item_at(fields().layout().tables, index, "table");
    if (rows.size() != std::uint64_t{layout.row_size} * keys.size()) {
      reject("a table's rows do not match its keys");
    }
    ReplicaWriter::table(state, index) = {{keys.begin(), keys.end()}, {rows.begin(), rows.end()}};
    loaded_ = true;
  }

  void show(Tick tick, double part, double tick_seconds) {
    part_ = part;
    tick_seconds_ = tick_seconds;
    moved_on();
    ReplicaWriter::set_tick(states_[0], tick);
    if (std::exchange(loaded_, false)) {
      list_poses(states_[1], next_poses_);
      state_changed();
    }
  }

 private:
  std::span<const Pose> make_poses() override {
    list_poses(states_[0], poses_);
    blend_poses(next_poses_, 1 - part_, tick_seconds_, poses_);
    return poses_;
  }

  ControlRotation aim_of(ControllerId player) override {
    const Steer now = states_[0].find<Steer>(player).value_or(Steer{});
    const ControlRotation next = states_[1].find<Steer>(player).value_or(now).aim;
    return {now.aim.yaw + ((next.yaw - now.aim.yaw) * to_fixed(part_)),
            now.aim.pitch + ((next.pitch - now.aim.pitch) * to_fixed(part_))};
  }

  std::array<Replica, 2> states_;
  bool loaded_ = false;
  double part_ = 0;
  double tick_seconds_ = 0;
  std::vector<Pose> poses_;
  std::vector<Pose> next_poses_;
};

}  // namespace

extern "C" {

/// Takes the answer to `replay/run`.
REPRISE_API reprise_code reprise_playback_open(const std::byte* run, std::size_t size,
                                               reprise_client** handle) {
  return guarded(REPRISE_ERROR_PROTOCOL, [&] {
    Replica empty(viewer::description_in({run, size}));
    ReplicaWriter::set_maps(empty, std::make_shared<ReplicaMaps>(viewer::maps_in({run, size})));
    *handle = add_handle(std::make_shared<Playback>(empty));
  });
}

/// Replaces one table of the tick to show, or of the `next`.
REPRISE_API reprise_code reprise_playback_load(reprise_client* handle, bool next, std::size_t index,
                                               const std::uint32_t* keys, std::size_t count,
                                               const std::byte* rows, std::size_t size) {
  return reading<Playback>(
      handle, [&](Playback& playback) { playback.load(next, index, {keys, count}, {rows, size}); });
}

REPRISE_API reprise_code reprise_playback_show(reprise_client* handle, Tick tick, double part,
                                               double tick_seconds) {
  return reading<Playback>(handle,
                           [&](Playback& playback) { playback.show(tick, part, tick_seconds); });
}

}  // extern "C"
}  // namespace reprise::c_api
