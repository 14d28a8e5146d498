#include <cmath>

#include "c_client.hpp"
#include "read_everything.hpp"

namespace reprise::test {
namespace {

void check_error(reprise_code got, reprise_code wanted, const std::string& part) {
  CHECK_THAT(reprise_error_text(), contains(part));
  CHECK(got == wanted);
}

reprise_code open_with(reprise_options options) {
  options.size = sizeof options;
  reprise_client* client = nullptr;
  const reprise_code code = reprise_open(&options, &client);
  CHECK(client == nullptr);
  return code;
}

}  // namespace

TEST_CASE("A handle that is null, closed or made up is refused, even after others have opened") {
  Rig rig;
  reprise_client* closed = CClient(rig).handle;
  const CClient other(rig);
  auto info = sized<reprise_info>();
  check_error(reprise_poll(nullptr), REPRISE_ERROR_HANDLE, "null");
  check_error(reprise_get_info(closed, &info), REPRISE_ERROR_HANDLE, "closed");
  check_error(reprise_close(closed), REPRISE_ERROR_HANDLE, "closed");
  check_error(reprise_release(reinterpret_cast<reprise_client*>(&info), 0), REPRISE_ERROR_HANDLE,
              "never opened");
}

TEST_CASE("A short struct is refused untouched, and a later version's is served") {
  Rig rig;
  const CClient client(rig);
  reprise_stats stats{.size = sizeof stats - 1, .reconnects = 7};
  check_error(reprise_get_stats(client.handle, &stats), REPRISE_ERROR_STRUCT, "sizeof");
  CHECK(stats.reconnects == 7);
  check_error(reprise_get_stats(client.handle, nullptr), REPRISE_ERROR_ARGUMENT, "null");

  struct {
    reprise_stats known;
    std::uint64_t newer = 9;
    std::uint64_t beyond = 9;
  } later{{.size = sizeof(reprise_stats) + 8}};
  CHECK(reprise_get_stats(client.handle, &later.known) == REPRISE_OK);
  CHECK(later.newer == 0);
  CHECK(later.beyond == 9);

  struct {
    reprise_options known;
    std::uint64_t newer = 1;
  } options{{.size = sizeof(reprise_options) + 8, .transport = REPRISE_OWN_LINK}};
  reprise_client* opened = nullptr;
  check_error(reprise_open(&options.known, &opened), REPRISE_ERROR_STRUCT, "newer");
  options.newer = 0;
  CHECK(reprise_open(&options.known, &opened) == REPRISE_OK);
  CHECK(reprise_close(opened) == REPRISE_OK);
}

TEST_CASE("Options that cannot be right are refused with the cause") {
  constexpr reprise_code wrong = REPRISE_ERROR_ARGUMENT;
  check_error(open_with({}), wrong, "address is null");
  check_error(open_with({.address = "no port"}), wrong, "HOST:PORT");
  check_error(open_with({.transport = 3}), wrong, "transport");
  check_error(open_with({.address = ":1", .names = {"\xFF"}}), wrong, "UTF-8");
  check_error(open_with({.address = ":1", .names = {nullptr, "Bo"}}), wrong, "from the first");
  check_error(open_with({.address = ":1", .names = {"A"}, .claims = {"1:zz"}}), wrong, "a claim");
  check_error(open_with({.address = ":1", .names = {"A"}, .claims = {"1:00"}}), wrong, "its match");
  check_error(open_with({.address = ":1", .connect_timeout = NAN}), wrong, "connect_timeout");
  check_error(open_with({.address = ":1", .added_loss = 15}), wrong, "from 0 to 1");
  check_error(open_with({.address = ":1", .flags = 1U << 20U}), REPRISE_ERROR_STRUCT, "newer");
}

TEST_CASE("An unknown name is an error that gives the nearest, and the client plays on") {
  Rig rig(open_arena(), arena_games());
  CClient client(rig);
  reprise_client* const it = client.handle;
  double number = 0;
  check_error(reprise_get_number(it, 0, "Health.points", &number), REPRISE_ERROR_STATE, "let");
  check_error(reprise_set_action(it, 0, "fire", 1), REPRISE_ERROR_STATE, "let");
  check_error(reprise_poll(it), REPRISE_ERROR_STATE, "reprise_link_poll");
  client.play_for(200ms);

  constexpr reprise_code name = REPRISE_ERROR_NAME;
  check_error(reprise_key(it, 0, "W", REPRISE_DOWN), name, "'KeyW'");
  check_error(reprise_key(it, 0, "LeftStickX", REPRISE_DOWN), name, "is an axis");
  check_error(reprise_set_action(it, 0, "fir", 1), name, "'fire'");
  check_error(reprise_get_number(it, 0, "Helth.points", &number), name, "'Health'");
  check_error(reprise_get_number(it, 0, "Health.pints", &number), name, "'points'");
  check_error(reprise_get_number(it, 0, "Weapon.ready_at", &number), name, "does not replicate");

  constexpr reprise_code wrong = REPRISE_ERROR_ARGUMENT;
  check_error(reprise_key(it, 1, "KeyW", REPRISE_DOWN), wrong, "no player 1");
  check_error(reprise_key(it, 0, nullptr, REPRISE_DOWN), wrong, "null");
  check_error(reprise_key(it, 0, "KeyW", -1), wrong, "key state");
  check_error(reprise_look(it, 0, INFINITY, 0), wrong, "finite");
  check_error(reprise_say(it, 0, "two\nlines", 0), wrong, "one line");
  check_error(reprise_send_command(it, 0, "Fly"), wrong, "no typed commands");
  check_error(reprise_get_event_number(it, 5, "victim", &number), wrong, "no event 5");
  check_error(reprise_get_number(it, client.seat().controller, "PlayerState.name", &number), wrong,
              "is text");
  CHECK(client.frame() == REPRISE_OK);
}

TEST_CASE("Bytes that are no message fail the client with a code, on every poll") {
  Rig rig;
  CClient client(rig);
  client.play_for(200ms);
  client.tamper = [](Bytes& bytes) { std::fill(bytes.begin() + 4, bytes.end(), std::byte{0xFF}); };
  reprise_code code = REPRISE_OK;
  for (int frame = 0; frame < 60 && code == REPRISE_OK; ++frame) {
    code = client.frame();
  }
  check_error(code, REPRISE_ERROR_PROTOCOL, "cannot read what the server sent");
  CHECK(client.frame() == REPRISE_ERROR_PROTOCOL);
  CHECK(client.info().status == REPRISE_FAILED);
}

TEST_CASE("Whatever is changed in a server's bytes, every call gives a code") {
  std::map<reprise_code, int> outcomes;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Rig rig(open_arena(2), arena_games());
    CClient client(rig);
    Random random(seed);
    // The first message is the Welcome, which describes all the others.
    client.tamper = [&random, seed, spared = seed % 2 == 0](Bytes& bytes) mutable {
      if (!std::exchange(spared, false) && (bytes.size() > 1000 || random.below(4) == 0)) {
        bytes[4 + random.below(static_cast<std::uint32_t>(bytes.size() - 4))] ^=
            std::byte{1} << static_cast<int>(seed % 8);
      }
    };
    reprise_code code = REPRISE_OK;
    std::uint64_t sum = 0;
    for (int frame = 0; frame < 30 && code == REPRISE_OK; ++frame) {
      reprise_key(client.handle, 0, "Mouse0", frame % 2);
      code = client.frame();
      REQUIRE(read_everything(client.handle, sum) != REPRISE_ERROR_SYSTEM);
    }
    ++outcomes[code];
  }
  CHECK(outcomes[REPRISE_ERROR_PROTOCOL] > 20);
  CHECK(outcomes[REPRISE_OK] > 5);
}

}  // namespace reprise::test
