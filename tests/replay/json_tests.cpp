#include <cmath>
#include <reprise/games.hpp>
#include <reprise/testing.hpp>

#include "recordings.hpp"
#include "support/programs.hpp"

namespace reprise::test {
namespace {

JsonValue entities_of(const StateView& state) {
  std::string text;
  JsonWriter json(text);
  write_entities(json, state);
  return JsonValue::parse(text);
}

JsonValue components_of(const JsonValue& entities, EntityId entity) {
  for (const JsonValue& candidate : entities.items()) {
    if (candidate["id"].integer() == entity.value) {
      return candidate["components"];
    }
  }
  return JsonValue::parse("{}");
}

}  // namespace

TEST_CASE("JSON has plain decimals, and any bytes become valid text") {
  std::string text;
  JsonWriter json(text);
  json.begin_array().value(0.5_fx).value(-1e-9).value(1200.0).value(std::nan(""));
  json.value(std::string_view("\"\\\n\x01\xFFé\0", 8)).begin_object().end_object().end_array();
  CHECK(text == "[0.5, 0, 1200, null, \"\\\"\\\\\\n\\u0001\uFFFDé\\u0000\", {}]");
}

TEST_CASE("state as JSON shows a viewer only the fields that it is sent") {
  TestMatch match(games::arena());
  const ActorId ada = match.world().pawn_of(match.join(0, "Ada"));
  const ActorId bob = match.world().pawn_of(match.join(1, "Bob"));
  StateView state(match.simulation());
  CHECK(components_of(entities_of(state), bob)["Weapon"].has("ready_at"));

  state.viewer = 0;
  const JsonValue seen = entities_of(state);
  CHECK(components_of(seen, ada)["Weapon"]["ammo"].integer() == 12);
  CHECK_FALSE(components_of(seen, ada)["Weapon"].has("ready_at"));
  CHECK_FALSE(components_of(seen, bob).has("Weapon"));
  CHECK(components_of(seen, bob)["Health"]["points"].integer() == 100);
}

TEST_CASE("comparing states names rows that only one has, and keeps to its limit") {
  TestMatch match(games::arena());
  match.join(0, "Ada");
  const StateImage before = match.simulation().image();
  const ActorId box = match.world().spawn_box({1, 2, 3}, {1, 1, 1});
  for (int more = 0; more < 20; ++more) {
    match.world().spawn_box({more, 9, 3}, {1, 1, 1});
  }
  const StateView was(match.simulation().description(), before);

  const StateDifference difference = compare_states(was, StateView(match.simulation()));
  REQUIRE(difference.fields.size() == 50);
  CHECK(difference.total > 50);
  CHECK(difference.fields[0].owner == "entity " + std::to_string(box.value) + " (Box)");
  CHECK(difference.fields[0].field == FieldDifference::presence);
  CHECK(difference.fields[0].actual == "true");
  CHECK(compare_states(was, was).total == 0);
}

}  // namespace reprise::test
