// A game client with its own loop: it walks in circles and draws the match from above, in text.
//
//   radar HOST:PORT [SECONDS]

#include <chrono>
#include <cmath>
#include <iostream>
#include <reprise/client.hpp>
#include <string>
#include <thread>
#include <vector>

using namespace reprise;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

namespace {

void draw(std::span<const Pose> scene, const Replica& state) {
  constexpr long metres = 36;
  std::vector<std::string> rows(metres / 2, std::string(metres, '.'));
  for (const Pose& pose : scene) {
    const long column = std::lround(pose.transform.position.x.to_double()) + (metres / 2);
    const long depth = std::lround(pose.transform.position.z.to_double()) + (metres / 2);
    if (column >= 0 && column < metres && depth >= 0 && depth < metres) {
      const bool alive = state.value(pose.actor, "Health", "points") > 0;
      rows[depth / 2][column] = pose.predicted ? '@' : alive ? 'o' : '#';
    }
  }
  std::cout << "\x1B[H\x1B[J";
  for (const std::string& row : rows) {
    std::cout << row << '\n';
  }
  for (const PlayerView& player : state.players()) {
    std::cout << player.state.name.view() << ": " << player.state.score << '\n';
  }
  std::cout.flush();
}

void play(const std::string& address, std::chrono::seconds time) {
  Client client = Client::connect({.address = address, .players = {{"Radar"}}, .udp = true});
  client.send(InputEvent::down(control("KeyW")));
  for (const auto end = Clock::now() + time; client.active() && Clock::now() < end;) {
    client.send(InputEvent::look(1_deg, 0_deg));
    client.poll();
    draw(client.scene(), client.replica());
    std::this_thread::sleep_for(16ms);  // A real client waits for its display here.
  }
  if (client.status() == ClientStatus::failed) {
    throw std::runtime_error(client.problem());
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "usage: radar HOST:PORT [SECONDS]\n";
    return 2;
  }
  try {
    play(argv[1], std::chrono::seconds(argc > 2 ? std::stoi(argv[2]) : 60));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
