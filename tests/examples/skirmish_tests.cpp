// The manual's strategy game, tested as its author would.

#include <reprise/testing.hpp>

#include "mouse.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace skirmish {
namespace {

/// The units in a `World` or a `Replica`, with their places. `no_seat` gives those of all seats.
template <class State>
std::map<ActorId, Vec3> army_in(const State& state, SeatId seat = no_seat) {
  std::map<ActorId, Vec3> army;
  state.template each<Unit, Transform>([&](ActorId id, const Unit& unit, const Transform& place) {
    if (seat == no_seat || unit.commander == seat) {
      army[id] = place.position;
    }
  });
  return army;
}

/// Seats 0 and 2 play against seat 1, with two units each.
struct Battle {
  std::vector<ActorId> enlist(SeatId seat) {
    match.join(seat);
    const auto army = army_in(std::as_const(world), seat);
    return {army.begin()->first, army.rbegin()->first};
  }
  void station(ActorId unit, Vec3 place) {
    world.move(unit, place);
    world.set(unit, Task{{place}});
  }
  Pointing target_of(ActorId unit) { return world.get<const Task>(unit).target; }
  template <class Event>
  std::vector<SeatId> told() const {
    std::vector<SeatId> seats{0, 1, 2, no_seat};
    std::erase_if(seats, [&](SeatId seat) { return match.events_sent_to<Event>(seat).empty(); });
    return seats;
  }

  TestMatch match{game(), {.settings = {{"seats", "4"}, {"units", "2"}, {"health", "3"}}}};
  World& world = match.world();
  std::vector<ActorId> red = enlist(0);
  std::vector<ActorId> blue = enlist(1);
  std::vector<ActorId> ally = enlist(2);
};

test::Outcome run_skirmish(const test::Arguments& arguments) {
  auto options = test::reprise_with(arguments);
  options.arguments.front() = REPRISE_SKIRMISH;
  return test::run_program(options);
}

/// A real client, and all that it has been told.
struct Commander {
  Commander(const test::Serve& server, const std::string& name, SeatId seat, bool udp)
      : client({.address = server.listen(),
                .players = {{name, seat}},
                .udp = udp,
                .connect_timeout = 120s}) {}

  void poll() {
    client.poll();
    if (!client.active()) {
      FAIL(client.problem());
    }
    for (const Client::Event& event : client.events()) {
      heard.emplace(event.name());
      if (const std::optional<UnitLost> loss = event.as<UnitLost>()) {
        lost.push_back(loss->unit);
      }
    }
    for (const Client::ChatLine& line : client.chat()) {
      chat.push_back(line.name + ": " + line.text);
    }
  }
  ScreenView screen() { return {client.view(1s), 1920, 1080}; }
  std::size_t select_all() { return mouse.drag(screen(), {0, 0}, {1920, 1080}); }
  bool click_on(Vec3 place) { return mouse.click(screen(), to_screen(screen(), place).value()); }
  std::map<ActorId, Vec3> army(SeatId seat = no_seat) const {
    return army_in(client.replica(), seat);
  }

  Client client;
  Mouse mouse{client};
  std::set<std::string> heard;
  std::vector<ActorId> lost;
  std::vector<std::string> chat;
};

}  // namespace

TEST_CASE_METHOD(Battle, "ordered units march to a point, and stand apart") {
  match.send_command(0, Order{{red[0], red[1]}, {{-30, 0, 30}}}).step(2s);
  CHECK(world.position(red[0]) == Vec3{-31, 0, 29});
  CHECK(world.position(red[1]) == Vec3{-30, 0, 29});
}

TEST_CASE_METHOD(Battle, "an order for beyond the field stops at its edge") {
  match.send_command(0, Order{{red[0]}, {{-900'000, 70, 900'000}}}).step(5s);
  CHECK(world.position(red[0]) == Vec3{-edge, 0, edge});
  CHECK_FALSE(match.sees(1, red[0]));
}

TEST_CASE_METHOD(Battle, "only a seat's own units obey it") {
  auto expected = army_in(std::as_const(world));
  const Order order{{blue[0], ally[0], ActorId{{9999}}, ActorId{}, red[0]}, {{-30, 0, 30}}};
  match.send_command(0, order).step(2s);
  expected[red[0]] = {-31, 0, 29};
  CHECK(army_in(std::as_const(world)) == expected);
}

TEST_CASE_METHOD(Battle, "only an enemy in sight can be attacked") {
  const auto quarry_after = [&](ActorId actor) {
    match.send_command(0, Order{{red[0]}, {{1, 0, 2}, actor}}).step();
    return target_of(red[0]);
  };
  CHECK(quarry_after(blue[0]) == Pointing{{1, 0, 2}});
  CHECK(quarry_after(ally[0]) == Pointing{{1, 0, 2}});
  station(blue[0], {-8, 0, 18});
  CHECK(quarry_after(blue[0]) == Pointing{{-8, 0, 18}, blue[0]});

  station(blue[0], {40, 0, -40});
  match.step();
  CHECK(target_of(red[0]) == Pointing{{-8, 0, 18}});
}

TEST_CASE_METHOD(Battle, "a unit strikes the nearest enemy, unless it is sent after another") {
  station(red[0], {0, 0, 0});
  station(blue[0], {6, 0, 0});
  station(blue[1], {5, 0, 0});
  match.step(1s);
  CHECK(world.get<const Health>(blue[1]).points == 2);
  world.set(red[0], Health{9});
  station(red[1], {40, 0, 40});
  world.set(red[0], Task{{{}, blue[0]}, {-6, 0, 0}});  // keeps its distance
  match.step(1s);
  CHECK(world.get<const Health>(blue[0]).points == 2);
  CHECK(world.get<const Health>(blue[1]).points == 2);
}

TEST_CASE_METHOD(Battle, "a team shares its sight, and keeps its orders to itself") {
  CHECK(match.sees<Task>(2, red[0]));
  CHECK_FALSE(match.sees(0, blue[0]));
  CHECK_FALSE(match.sees(no_seat, blue[0]));

  station(ally[0], {30, 0, 0});
  station(blue[0], {30, 0, -8});
  for (const SeatId seat : {SeatId{0}, SeatId{2}, no_seat}) {
    CHECK(match.sees<Health>(seat, blue[0]));
    CHECK_FALSE(match.sees<Task>(seat, blue[0]));
    CHECK_FALSE(match.sees(seat, blue[1]));
  }
  world.destroy(ally[0]);
  CHECK_FALSE(match.sees(0, blue[0]));
}

TEST_CASE_METHOD(Battle, "a team is warned once of an attack, and one seat told of its loss") {
  station(red[0], {0, 0, 0});
  station(blue[0], {5, 0, 0});
  world.set(blue[0], Health{9});
  match.step(3s);
  for (const SeatId seat : {SeatId{0}, SeatId{1}, SeatId{2}}) {
    const auto alarms = match.events_sent_to<UnderAttack>(seat);
    REQUIRE(alarms.size() == 1);
    CHECK(alarms[0].where == Vec3{seat == 1 ? 5 : 0, 0, 0});
  }
  CHECK(match.events_sent_to<UnderAttack>(no_seat).empty());
  CHECK(told<Strike>() == std::vector<SeatId>{0, 1, 2, no_seat});
  CHECK(told<UnitLost>() == std::vector<SeatId>{0});
  CHECK(match.events_sent_to<UnitLost>(0).at(0).unit == red[0]);
  CHECK(world.get<const PlayerState>(world.player_at(1)).score == 1);
}

TEST_CASE_METHOD(Battle,
                 "a strike from the fog needs a scout, and does not give its attacker away") {
  station(blue[0], {7, 0, 0});
  station(red[0], {17, 0, 0});
  CHECK(match.step(1s).events<Strike>().empty());

  station(ally[0], {-7, 0, -7});  // sees it, from out of range
  match.step(1s);
  REQUIRE(match.events<Strike>().size() == 1);
  CHECK(told<Strike>() == std::vector<SeatId>{0, 2});
  CHECK(told<UnderAttack>() == std::vector<SeatId>{1});
  CHECK_FALSE(match.sees(1, red[0]));
}

TEST_CASE_METHOD(Battle, "the team with units left wins") {
  SECTION("by battle") {
    match.send_command(0, Order{{red[0], red[1]}, {{-24, 0, 0}}});
    match.send_command(2, Order{{ally[0], ally[1]}, {{-24, 0, 0}}}).step(4s);
    match.send_command(1, Order{{blue[0], blue[1]}, {{-24, 0, 0}}});
    while (!match.simulation().over() && world.tick() < 400) {
      match.step();
    }
  }
  SECTION("when the other leaves") { match.send({SeatChange::Verb::leave, 1}).step(); }
  SECTION("when the other forfeits") { match.send({SeatChange::Verb::forfeit, 1, "late"}).step(); }
  CHECK(match.simulation().over());
  CHECK(army_in(std::as_const(world), 1).empty());
  for (const SeatId seat : world.seats()) {
    CHECK(world.get<const PlayerState>(world.player_at(seat)).won == (seat != 1));
  }
}

TEST_CASE("a lone army waits for an enemy") {
  TestMatch match(game());
  match.join(0);
  CHECK(match.step(1s).world().phase() == Phase::waiting);
  match.join(1);
  CHECK(match.world().phase() == Phase::playing);
}

TEST_CASE("captains fight a skirmish to its end, which verifies and passes the check") {
  const test::TempFolder folder;
  const JsonValue played =
      run_skirmish({"run", "--brain", "captain", "--brain", "captain", "--seed", "1", "--set",
                    "units=8", "--ticks", "5000", "--out", folder / "match.rpl", "--json"})
          .expect(0)
          .json();
  CHECK(played["result"]["winners"].size() == 1);
  run_skirmish({"verify", folder.path()}).expect(0);
  run_skirmish({"check", folder.path()}).expect(0);
}

TEST_CASE("a skirmish passes the check under random orders") {
  const test::TempFolder folder;
  run_skirmish({"check", "--players", "2", "--set", "units=8", "--out", folder / "match.rpl"})
      .expect(0);
  CHECK_THAT(run_skirmish({"export", folder / "match.rpl", "--what", "inputs"}).output,
             test::contains(" send Order "));
}

TEST_CASE("two clients select, order and watch 400 units, and get their notices and chat",
          "[slow]") {
  const test::TempFolder folder;
  test::Serve server({"--set", "units=200", "--set", "health=400", "--record", folder.path()}, {},
                     REPRISE_SKIRMISH);
  Commander red(server, "Red", 0, false);
  Commander blue(server, "Blue", 1, true);
  const auto comes_to = [&](const std::function<bool()>& condition) {
    return test::eventually([&] {
      red.poll();
      blue.poll();
      return condition();
    });
  };
  REQUIRE(comes_to([&] { return red.army().size() == 200 && blue.army().size() == 200; }));
  CHECK_FALSE(red.click_on({}));
  REQUIRE(comes_to([&] { return red.select_all() == 200 && blue.select_all() == 200; }));
  CHECK(red.army(1).empty());

  red.client.say("go for the middle", Client::ChatTo::team);
  red.client.say("good luck");
  REQUIRE(comes_to([&] { return red.chat.size() == 2 && !blue.chat.empty(); }));
  CHECK(red.chat == std::vector<std::string>{"Red: go for the middle", "Red: good luck"});
  CHECK(blue.chat == std::vector<std::string>{"Red: good luck"});

  // So many moves do not fit a snapshot, yet each client ends up with every unit in its place.
  REQUIRE(red.click_on({}));
  REQUIRE(blue.click_on({}));
  const auto arrived = [](const auto& unit) { return abs(unit.second.z) < 7.5_fx; };
  REQUIRE(comes_to([&] {
    const auto held = red.army();
    return held.size() == 400 && std::ranges::all_of(held, arrived) && held == blue.army();
  }));
  CHECK(red.select_all() == 200);

  // One steps out of the crowd, to be clicked on.
  const ActorId stray = blue.army(1).begin()->first;
  const Vec3 aside{-12, 0, -7};
  blue.client.send_command(Order{{stray}, {aside}});
  REQUIRE(comes_to([&] {
    return std::ranges::any_of(red.client.scene(), [&](const Pose& pose) {
      return pose.actor == stray && pose.transform.position == aside;
    });
  }));
  REQUIRE(red.click_on(aside));
  REQUIRE(comes_to([&] { return !blue.lost.empty() && !red.army().contains(stray); }));
  CHECK(blue.lost.front() == stray);
  CHECK(blue.heard == std::set<std::string>{"Strike", "UnderAttack", "UnitLost"});
  CHECK(std::ranges::count(red.lost, stray) == 0);

  server.stop().expect(0);
  CHECK_THAT(run_skirmish({"export", folder.files(".rpl").at(0), "--what", "inputs"}).output,
             test::contains("actor=" + std::to_string(stray.value)));
  run_skirmish({"verify", folder.path()}).expect(0);
}

}  // namespace skirmish
