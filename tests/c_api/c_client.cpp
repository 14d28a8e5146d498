#include "c_client.hpp"

#include "reprise/games.hpp"

namespace reprise::test {

HostConfig open_arena(std::uint32_t bots) {
  HostConfig config;
  config.plan.random_seed = false;
  config.plan.setup.bots = bots;
  config.plan.setup.settings = {{"warmup", "0"}, {"boxes", "0"}, {"score_limit", "0"}};
  return config;
}

std::span<const Game> arena_games() {
  static const std::array games{games::arena()};
  return games;
}

CClient::CClient(Rig& rig, reprise_options options) : rig_(rig) {
  options.size = sizeof options;
  options.transport = REPRISE_OWN_LINK;
  REQUIRE(reprise_open(&options, &handle) == REPRISE_OK);
}

reprise_code CClient::frame() {
  rig_.run_for(frame_time);
  const auto deliver = [&](ByteView piece) {
    Bytes bytes(piece.begin(), piece.end());
    if (tamper) {
      tamper(bytes);
    }
    reprise_link_receive(handle, reinterpret_cast<const std::uint8_t*>(bytes.data()),
                         static_cast<std::uint32_t>(bytes.size()));
  };
  if (pipe && !pipe->read(pipe->down, deliver)) {
    reprise_link_lost(handle, "reset");
  }
  const reprise_code code =
      reprise_link_poll(handle, std::chrono::duration<double>(frame_time).count());

  auto link = sized<reprise_link>();
  REQUIRE(reprise_link_take(handle, &link) == REPRISE_OK);
  if (std::exchange(link_number_, link.number) != link.number) {
    pipe = rig_.connect().pipe;
  }
  if (link.byte_count != 0) {
    pipe->write(pipe->up, std::as_bytes(std::span(link.bytes, link.byte_count)));
  }
  pipe->up.ended = link.done != 0;
  return code;
}

void CClient::play_until(const std::function<bool()>& condition) {
  for (int frames = 0; !condition(); ++frames) {
    const reprise_code code = frame();
    INFO(reprise_error_text());
    REQUIRE(code == REPRISE_OK);
    REQUIRE(frames < 6000);
  }
}

void CClient::play_for(Instant time) {
  play_until([this, end = rig_.now + time] { return rig_.now >= end; });
}

reprise_info CClient::info() const {
  auto info = sized<reprise_info>();
  REQUIRE(reprise_get_info(handle, &info) == REPRISE_OK);
  return info;
}

reprise_seat CClient::seat(std::uint32_t player) const {
  auto seat = sized<reprise_seat>();
  REQUIRE(reprise_get_seat(handle, player, &seat) == REPRISE_OK);
  return seat;
}

reprise_scene CClient::scene() const {
  auto scene = sized<reprise_scene>();
  REQUIRE(reprise_get_scene(handle, &scene) == REPRISE_OK);
  return scene;
}

std::size_t CClient::own_index() const {
  const reprise_scene drawn = scene();
  const auto at = std::find(drawn.ids, drawn.ids + drawn.count, seat().pawn) - drawn.ids;
  REQUIRE(at < drawn.count);
  return static_cast<std::size_t>(at);
}

}  // namespace reprise::test
