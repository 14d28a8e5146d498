#include "service/match_request.hpp"

#include <set>

#include "access/keys.hpp"
#include "game/lookup.hpp"
#include "json/json_writer.hpp"
#include "json/user_json.hpp"
#include "service/request_body.hpp"

namespace reprise {
namespace {

MatchPlan requested_plan(const JsonValue& body, const hosting::Context& context) {
  const MatchPlan& usual = context.config.plan;
  MatchPlan plan = usual;
  if (body.has("game")) {
    // The server's settings and levels mean nothing to another game.
    const MatchPlan other{.game = body["game"].text()};
    plan = &game_of(other, context.games) == &game_of(plan, context.games) ? plan : other;
    plan.setup.engine_rules = usual.setup.engine_rules;
  }
  if (body.has("engine_rules")) {
    plan.setup.engine_rules = whole_of<std::uint32_t>(body, "engine_rules", 0, UINT32_MAX);
    if (const std::string problem = engine_rules_problem(plan.setup.engine_rules);
        !problem.empty()) {
      reject("'engine_rules': the match " + problem);
    }
  }
  if (body.has("seed")) {
    plan.setup.seed = whole_of<std::uint64_t>(body, "seed", 0, INT64_MAX);
    plan.random_seed = false;
  }
  if (body.has("bots")) {
    plan.setup.bots = whole_of<std::uint32_t>(body, "bots", 0, max_bots);
  }
  if (body.has("ticks")) {
    plan.ticks = whole_of<Tick>(body, "ticks", 1, UINT32_MAX);
  }
  if (body.has("settings")) {
    for (const std::string& key : body["settings"].keys()) {
      plan.setup.settings.push_back({key, as_typed_text(body["settings"][key])});
    }
  }
  return plan;
}

ExpectedUser expected_user(const JsonValue& entry) {
  ExpectedUser expected;
  User& user = expected.user;
  if (!entry.is_object()) {
    read_user_id(user, entry);
    return expected;
  }
  check_keys(entry, {"user", "name", "team", "loadout"});
  read_user_id(user, entry["user"]);
  read_member(entry, "team", [&](const JsonValue& team) { read_team(user, team); });
  read_member(entry, "loadout", [&](const JsonValue& loadout) { read_loadout(user, loadout); });
  read_member(entry, "name", [&](const JsonValue& name) {
    expected.name = name.text();
    if (const std::string problem = name_problem(expected.name); !problem.empty()) {
      reject(problem);
    }
  });
  return expected;
}

std::vector<ExpectedUser> requested_roster(const JsonValue& users, const HostConfig& config) {
  if (users.items().size() > max_seats) {
    reject("the roster is larger than any match, which has at most " + std::to_string(max_seats) +
           " seats");
  }
  std::vector<ExpectedUser> roster;
  std::set<std::string> ids;
  for (const JsonValue& entry : users.items()) {
    const std::string_view id = roster.emplace_back(expected_user(entry)).user.id.view();
    if (!ids.emplace(id).second) {
      reject(in_quotes(id) + " is in the roster twice");
    }
  }
  if (!roster.empty() && config.secret.empty()) {
    reject("users are known by their tokens, so a roster needs a server with --secret-file");
  }
  return roster;
}

Booking requested_booking(const JsonValue& body, const HostConfig& config) {
  constexpr double longest_wait = 3600;
  Booking booking;
  read_member(body, "metadata", [&](const JsonValue& metadata) {
    for (const std::string& key : metadata.keys()) {
      if (!metadata[key].is_text()) {
        reject(in_quotes(key) + " must be text");
      }
      add_metadata(booking.metadata, key, metadata[key].text());
    }
  });
  read_member(body, "users",
              [&](const JsonValue& users) { booking.roster = requested_roster(users, config); });
  read_member(body, "wait", [&](const JsonValue& wait) {
    if (wait.number() < 0 || wait.number() > longest_wait) {
      reject("it must be from 0 to 3,600 seconds");
    }
    if (wait.number() != 0 && booking.roster.empty()) {
      reject("there are no 'users' to wait for");
    }
    booking.wait =
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(wait.number()));
  });
  return booking;
}

/// The same text for the same content, however a backend's maps were ordered.
std::string in_key_order(const JsonValue& json) {
  std::string text;
  if (json.is_object()) {
    std::vector<std::string> keys = json.keys();
    std::ranges::sort(keys);
    JsonWriter writer(text);
    writer.begin_object();
    for (const std::string& key : keys) {
      writer.key(key).raw(in_key_order(json[key]));
    }
    writer.end_object();
  } else if (json.is_array()) {
    JsonWriter writer(text);
    writer.begin_array();
    for (const JsonValue& item : json.items()) {
      writer.raw(in_key_order(item));
    }
    writer.end_array();
  } else {
    text = json.dump();
  }
  return text;
}

std::string short_digest(std::string_view kind, std::string_view text) {
  return to_hex(keyed_hash(kind, text).substr(0, 16));
}

}  // namespace

MatchRequest MatchRequest::read(const std::string& body, const std::string& idempotency_key,
                                const hosting::Context& context) {
  const JsonValue json = parse_body(body, {"name", "game", "seed", "settings", "bots", "ticks",
                                           "engine_rules", "metadata", "users", "wait"});
  MatchRequest request{json.has("name") ? json["name"].text() : "", requested_plan(json, context)};
  Booking& booking = request.plan.booking = requested_booking(json, context.config);
  const std::string content = short_digest("body", in_key_order(json));
  if (!idempotency_key.empty()) {
    booking.request = {short_digest("key", idempotency_key), content};
  } else if (!request.name.empty() && (json.has("metadata") || json.has("users"))) {
    // A bare name is free again once its match has ended, as in the first release.
    booking.request = {content, content};
  }
  return request;
}

}  // namespace reprise
