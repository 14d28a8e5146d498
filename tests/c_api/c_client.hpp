#pragma once

#include <functional>

#include "hosting/rig.hpp"
#include "reprise/client.h"

namespace reprise::test {

inline constexpr Instant frame_time = 16'666'667ns;

template <class Struct>
Struct sized() {
  return {.size = sizeof(Struct)};
}

/// An endless round of arena in an open field.
HostConfig open_arena(std::uint32_t bots = 0);
std::span<const Game> arena_games();

/// A client of the C API, on a Rig's clock and network.
class CClient {
 public:
  explicit CClient(Rig& rig, reprise_options options = {.names = {"Ada"}});
  CClient(const CClient&) = delete;
  CClient& operator=(const CClient&) = delete;
  ~CClient() { reprise_close(handle); }

  /// Lets a display's frame pass, and polls once.
  reprise_code frame();
  /// Frames pass, which must not fail, until the condition holds.
  void play_until(const std::function<bool()>& condition);
  void play_for(Instant time);

  reprise_info info() const;
  reprise_seat seat(std::uint32_t player = 0) const;
  reprise_scene scene() const;
  /// Where the first player's pawn is in `scene`.
  std::size_t own_index() const;

  reprise_client* handle = nullptr;
  std::shared_ptr<Pipe> pipe;
  /// May change what the server sent, before the client sees it.
  std::function<void(Bytes&)> tamper;

 private:
  Rig& rig_;
  std::uint32_t link_number_ = 0;
};

}  // namespace reprise::test
