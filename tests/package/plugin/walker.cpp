// A plug-in, as an engine would load one: it joins a match and walks forward.

#include <chrono>
#include <cstdio>
#include <optional>
#include <reprise/client.hpp>
#include <stdexcept>

namespace {

using namespace reprise;
using namespace std::chrono_literals;

/// Where the server last said that our pawn is.
std::optional<Vec3> own_position(const Client& client) {
  const auto player = client.replica().player(client.match().seats.at(0));
  return player && player->transform ? std::optional(player->transform->position) : std::nullopt;
}

void walk(const char* address, bool udp) {
  Client client = Client::connect({.address = address, .players = {{"Walker"}}, .udp = udp});
  client.send(InputEvent::down(control("KeyW")));
  std::optional<Vec3> start;
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (client.active() && std::chrono::steady_clock::now() < deadline) {
    client.wait(10ms);
    client.poll();
    const std::optional<Vec3> now = own_position(client);
    if (!start) {
      start = now;
    } else if (now && length(Vec3{now->x - start->x, 0, now->z - start->z}) > 1) {
      return;
    }
  }
  throw std::runtime_error("the pawn did not move. " + client.problem());
}

}  // namespace

/// Whether the server moved our pawn a metre. No exception leaves the plug-in.
extern "C" bool walk_a_metre(const char* address, bool udp) {
  try {
    walk(address, udp);
    return true;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "walker: %s\n", error.what());
    return false;
  }
}
