#include <map>

#include "platform/profile.hpp"
#include "reprise/testing.hpp"
#include "support/catch.hpp"

namespace reprise::test {
namespace {

using namespace std::chrono_literals;

struct ProfileClock {
  static inline Profile::Time now{};
  static inline int readings = 0;

  static Profile::Time read() {
    ++readings;
    return now;
  }
};

}  // namespace

TEST_CASE("a profile charges each system its own time, and none in use reads no clock") {
  Game game("slow");
  game.bindings.move_and_look();
  game.system([](World& /*world*/) { ProfileClock::now += 2ms; });
  game.system("paths", [](World& /*world*/) {
    ProfileClock::now += 5ms;
    const Profile::Lap inner("hashing");
    ProfileClock::now += 1ms;
  });
  TestMatch match(game);
  Profile profile;
  {
    const Profile::Scope scope(&profile, ProfileClock::read);
    match.step(10);
    ProfileClock::now += 7ms;
  }
  const int readings = ProfileClock::readings;
  match.step(10);
  CHECK(ProfileClock::readings == readings);

  std::map<std::string, Profile::Time> spent;
  for (const auto& [owner, name, time] : profile.entries()) {
    if (time != 0ms) {
      spent[owner + '/' + name] = time;
    }
  }
  CHECK(
      (spent == decltype(spent){
                    {"slow/1", 20ms}, {"slow/paths", 50ms}, {"/hashing", 10ms}, {"/other", 7ms}}));
}

}  // namespace reprise::test
