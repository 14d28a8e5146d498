// The functions that open, drive and close a client.

#include "handles.hpp"
#include "platform.hpp"

using namespace reprise;
using namespace reprise::c_api;

reprise_code reprise_open(const reprise_options* options, reprise_client** client) {
  return guarded(REPRISE_ERROR_ARGUMENT, [&] {
    not_null(client, "the place for the client") = nullptr;
    *client = add_handle(std::make_shared<LiveClient>(Options(read_struct(options))));
  });
}

reprise_code reprise_close(reprise_client* client) {
  return guarded(REPRISE_ERROR_SYSTEM, [&] { remove_handle(client); });
}

reprise_code reprise_poll(reprise_client* client) {
  return reading<LiveClient>(client, [](LiveClient& live) {
    live.need_sockets();
    return live.poll();
  });
}

reprise_code reprise_wait(reprise_client* client, double limit) {
  return sending(client, [&](LiveClient& live) {
    constexpr double longest = 86'400;
    live.need_sockets();
    const std::chrono::duration<double> time(
        std::min(checked_seconds(limit, "the limit"), longest));
    system_wait(live.core(), std::chrono::ceil<std::chrono::microseconds>(time));
  });
}

reprise_code reprise_leave(reprise_client* client) {
  return sending(client, [](LiveClient& live) {
    live.session().leave();
    live.flush();
  });
}

reprise_code reprise_forfeit(reprise_client* client, std::uint32_t player, const char* reason) {
  return sending(client, [&](LiveClient& live) {
    live.session().forfeit(optional_text(reason), player);
    live.flush();
  });
}

reprise_code reprise_link_poll(reprise_client* client, double elapsed) {
  return reading<LiveClient>(client, [&](LiveClient& live) {
    live.own_link().pass(checked_seconds(elapsed, "the elapsed time"));
    return live.poll();
  });
}

reprise_code reprise_link_take(reprise_client* client, reprise_link* link) {
  return sending(client, [&](LiveClient& live) {
    const Filled out(link);  // first, so that a refusal takes no bytes
    out.fill(live.own_link().take(live.core().next_deadline()));
  });
}

reprise_code reprise_link_receive(reprise_client* client, const std::uint8_t* bytes,
                                  std::uint32_t count) {
  return sending(client, [&](LiveClient& live) {
    const std::uint8_t* first = count == 0 ? bytes : &not_null(bytes, "the pointer to the bytes");
    live.own_link().receive(std::as_bytes(std::span(first, count)));
  });
}

reprise_code reprise_link_lost(reprise_client* client, const char* reason) {
  return sending(client, [&](LiveClient& live) { live.own_link().lose(optional_text(reason)); });
}
