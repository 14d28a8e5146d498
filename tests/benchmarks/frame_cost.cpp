// What a display's frame costs a client of the C API. frame_cost.mjs does the same in WebAssembly.
// Usage: frame_cost HOST:PORT FRAMES

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "reprise/client.h"

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Seconds frame_time{1.0 / 60};
constexpr long settling_frames = 240;

void check(reprise_code code) {
  if (code < 0) {
    std::fprintf(stderr, "%s\n", reprise_error_text());
    std::exit(1);
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) {
    return 2;
  }
  const long frames = std::strtol(arguments[2], nullptr, 10);
  const reprise_options options{.size = sizeof options, .address = arguments[1], .names = {"Ada"}};
  reprise_client* client = nullptr;
  check(reprise_open(&options, &client));
  check(reprise_key(client, 0, "KeyW", REPRISE_DOWN));

  reprise_scene scene{.size = sizeof scene};
  reprise_view view{.size = sizeof view};
  Seconds polling{};
  Seconds reading{};
  for (long frame = -settling_frames; frame < frames; ++frame) {
    const auto began = Clock::now();
    check(reprise_poll(client));
    const auto polled = Clock::now();
    check(reprise_get_scene(client, &scene));
    check(reprise_get_view(client, 0, frame_time.count(), &view));
    if (frame >= 0) {
      polling += polled - began;
      reading += Clock::now() - polled;
    }
    std::this_thread::sleep_until(began + frame_time);
  }
  std::printf("{\"actors\": %u, \"polling\": %g, \"reading\": %g}\n", scene.count,
              polling.count() / static_cast<double>(frames),
              reading.count() / static_cast<double>(frames));
  check(reprise_close(client));
}
