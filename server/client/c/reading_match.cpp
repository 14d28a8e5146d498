// The functions that read how a match stands, and what to draw.

#include "handles.hpp"

using namespace reprise;
using namespace reprise::c_api;

namespace {

static_assert(REPRISE_STEERED_BY_NOTHING == static_cast<int>(Steering::fixed));

std::int32_t seat_number(std::optional<SeatId> seat) { return seat ? *seat : -1; }

double in_seconds(const ClientStats::Timing& timing) {
  return std::chrono::duration<double>(timing.latest).count();
}

reprise_code give_view(const SceneView& shown, const Filled<reprise_view>& out) {
  if (!shown.shot) {
    return REPRISE_ABSENT;
  }
  const auto& [position, yaw, pitch, field_of_view, unused] = shown.view;
  reprise_view view{.yaw = degrees(yaw),
                    .pitch = degrees(pitch),
                    .field_of_view = degrees(field_of_view),
                    .steering = static_cast<std::int32_t>(shown.shot->steering),
                    .follows = shown.shot->follows,
                    .target = shown.target.value,
                    .distance = to_float(shown.shot->distance)};
  write_vector(position, view.position);
  write_quaternion({yaw, pitch}, view.rotation);
  out.fill(view);
  return REPRISE_OK;
}

}  // namespace

reprise_code reprise_get_info(reprise_client* client, reprise_info* info) {
  return reading(client, [&](Source& source) { Filled(info).fill(source.info()); });
}

reprise_code reprise_get_seat(reprise_client* client, std::uint32_t player, reprise_seat* seat) {
  return reading<LiveClient>(client, [&](LiveClient& live) {
    const Filled out(seat);
    const std::optional<reprise_seat> found = live.seat(player);
    if (found) {
      out.fill(*found);
    }
    return found ? REPRISE_OK : REPRISE_ABSENT;
  });
}

reprise_code reprise_get_action(reprise_client* client, std::uint32_t index,
                                reprise_action* action) {
  return reading<LiveClient>(client,
                             [&](LiveClient& live) { Filled(action).fill(live.action(index)); });
}

reprise_code reprise_get_scene(reprise_client* client, reprise_scene* scene) {
  return reading(client, [&](Source& source) { Filled(scene).fill(source.scene()); });
}

reprise_code reprise_get_mesh(reprise_client* client, std::uint32_t actor, reprise_mesh* mesh) {
  return reading(client, [&](Source& source) {
    const Filled out(mesh);
    const std::optional<reprise_mesh> found = source.mesh({{actor}});
    if (found) {
      out.fill(*found);
    }
    return found ? REPRISE_OK : REPRISE_ABSENT;
  });
}

reprise_code reprise_get_view(reprise_client* client, std::uint32_t player, double elapsed,
                              reprise_view* view) {
  return reading<LiveClient>(client, [&](LiveClient& live) {
    const Filled out(view);
    live.input(player);
    return give_view(
        live.core().view(live.poses(), checked_seconds(elapsed, "the elapsed time"), player), out);
  });
}

reprise_code reprise_get_view_of(reprise_client* client, std::uint32_t controller, double elapsed,
                                 reprise_view* view) {
  return reading(client, [&](Source& source) {
    const Filled out(view);
    return give_view(source.view_of({{controller}}, checked_seconds(elapsed, "the elapsed time")),
                     out);
  });
}

reprise_code reprise_get_player(reprise_client* client, std::uint32_t index,
                                reprise_player* player) {
  return reading(client, [&](Source& source) {
    const auto& [view, name] = item_at(source.players(), index, "player");
    Filled(player).fill({.controller = view.controller.value,
                         .name = name.c_str(),
                         .seat = seat_number(view.seat),
                         .index = view.state.index,
                         .pawn = view.pawn.value,
                         .score = view.state.score,
                         .won = view.state.won,
                         .forfeited = view.state.forfeited,
                         .away = view.away});
  });
}

reprise_code reprise_get_chat(reprise_client* client, std::uint32_t index, reprise_chat* chat) {
  return reading<LiveClient>(client, [&](LiveClient& live) {
    const std::span<const Client::ChatLine> lines = live.core().chat();
    const Client::ChatLine& line = item_at(lines, index, "line of chat");
    Filled(chat).fill({.tick = line.tick,
                       .name = line.name.c_str(),
                       .text = line.text.c_str(),
                       .refusal = line.refusal.c_str(),
                       .seat = line.seat,
                       .to_team = line.team});
  });
}

reprise_code reprise_get_standing(reprise_client* client, std::uint32_t index,
                                  reprise_standing* standing) {
  return reading<LiveClient>(client, [&](LiveClient& live) {
    const std::optional<MatchResult>& result = live.session().result();
    if (!result) {
      refuse(REPRISE_ERROR_STATE, "the server has sent no result");
    }
    const Standing& line = item_at(result->standings, index, "standing");
    Filled(standing).fill({.seat = seat_number(line.seat),
                           .name = line.name.c_str(),
                           .index = line.index,
                           .score = line.score,
                           .won = line.won,
                           .forfeited = line.forfeited});
  });
}

reprise_code reprise_get_stats(reprise_client* client, reprise_stats* stats) {
  return reading<LiveClient>(client, [&](LiveClient& live) {
    const ClientStats& all = live.session().stats();
    Filled(stats).fill({.reconnects = static_cast<std::uint32_t>(all.reconnects),
                        .round_trip = in_seconds(all.round_trip),
                        .input_delay = in_seconds(all.input_delay),
                        .frames_sent = all.frames_sent,
                        .late_frames = all.late_frames,
                        .snapshots = all.snapshots,
                        .bytes_up = all.bytes_up,
                        .bytes_down = all.bytes_down,
                        .dropped_datagrams = all.dropped_datagrams,
                        .predictions = all.predictions,
                        .corrections = all.corrections,
                        .rollbacks = all.rollbacks,
                        .rolled_back_ticks = all.rolled_back_ticks,
                        .desyncs = all.desyncs});
  });
}

reprise_code reprise_get_desync_report(reprise_client* client, const std::uint8_t** bytes,
                                       std::uint32_t* count) {
  return reading<LiveClient>(client, [&](LiveClient& live) {
    const std::uint8_t*& first = not_null(bytes, "the place for the bytes");
    std::uint32_t& size = not_null(count, "the place for the count");
    const ByteView report = live.session().desync_report();
    if (!report.empty()) {
      first = reinterpret_cast<const std::uint8_t*>(report.data());
      size = count_of(report);
    }
    return report.empty() ? REPRISE_ABSENT : REPRISE_OK;
  });
}
