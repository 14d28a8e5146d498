#include "service/admin_api.hpp"

#include <algorithm>

#include "access/tokens.hpp"
#include "game/lookup.hpp"
#include "hosting/host.hpp"
#include "http/http_server.hpp"
#include "json/json_value.hpp"
#include "json/json_writer.hpp"
#include "service/replay_folder.hpp"
#include "text/utf8.hpp"
#include "text/words.hpp"

namespace reprise {
namespace {

using hosting::Listing;

constexpr std::string_view match_prefix = "/api/matches/";
constexpr std::string_view replay_prefix = "/api/replays/";

/// Thrown to answer with another status than 400.
struct ApiError : std::runtime_error {
  ApiError(int code, const std::string& why) : std::runtime_error(why), status(code) {}

  int status;
};

/// The request's JSON object, which may be absent, and may have no other keys than these.
JsonValue body_of(const HttpRequest& request, const std::vector<std::string_view>& keys) {
  JsonValue body = JsonValue::parse(request.body.empty() ? "{}" : request.body);
  for (const std::string& key : body.keys()) {
    if (std::ranges::find(keys, key) == keys.end()) {
      reject(unknown_word("key", key, keys));
    }
  }
  return body;
}

template <class Whole>
Whole whole_of(const JsonValue& body, std::string_view key, std::int64_t least, std::int64_t most) {
  const std::int64_t value = body[key].integer();
  if (value < least || value > most) {
    reject(in_quotes(key) + " must be from " + std::to_string(least) + " to " +
           std::to_string(most));
  }
  return static_cast<Whole>(value);
}

void write_listing(JsonWriter& json, const Listing& listing) {
  const hosting::MatchLabel& label = listing.label;
  const Listing::Attendance attendance = listing.attendance();
  json.begin_object().field("name", label.name).field("id", label.id).field("game", label.game);
  json.field("ticks", listing.tick.load()).field("tick_rate", label.tick_rate);
  json.field("paused", listing.paused.load()).field("step", label.step.enabled);
  json.field("seats", label.seat_count).field("free_seats", attendance.free_seats);
  json.field("spectators", attendance.spectators).key("players").begin_array();
  for (const Listing::Player& player : attendance.players) {
    json.begin_object().field("seat", player.seat).field("name", player.name);
    json.field("connected", player.connected).end_object();
  }
  json.end_array().end_object();
}

class AdminApi {
 public:
  AdminApi(hosting::Host& host, const hosting::ReplayFolder* folder)
      : host_(host), config_(host.context().config), folder_(folder) {}

  void list_matches(const HttpRequest& request, const HttpReply& reply) {
    const std::string only = match_shown_to(request);
    HttpResponse response;
    JsonWriter json(response.body);
    json.begin_object().field("game", game_of(config_.plan, host_.context().games).name);
    json.field("draining", host_.draining()).key("matches").begin_array();
    for (const auto& listing : host_.listings()) {
      if (only.empty() || listing->label.name == only) {
        write_listing(json, *listing);
      }
    }
    json.end_array().end_object();
    reply(std::move(response));
  }

  void create_match(const HttpRequest& request, const HttpReply& reply) {
    require_admin(request);
    const JsonValue body =
        body_of(request, {"name", "game", "seed", "settings", "bots", "ticks", "engine_rules"});
    try {
      host_.create(
          body.has("name") ? body["name"].text() : "", plan_of(body),
          [reply](hosting::Match* match) {
            if (match != nullptr) {
              answer_with(*match, 201, reply);
            }
          },
          [reply](const std::string& why, bool is_input_error) {
            reply(HttpResponse::error(is_input_error ? 400 : 500, why));
          });
    } catch (const hosting::Refusal& refusal) {
      throw ApiError(refusal.code == wire::Farewell::bad_name ? 409 : 503, refusal.what());
    }
  }

  void show_match(const HttpRequest& request, const HttpReply& reply) {
    require_admin(request);
    order(request.path.substr(match_prefix.size()), reply, [](hosting::Match&) {});
  }

  /// A name may hold slashes, so the verb is whatever follows the last.
  void control_match(const HttpRequest& request, const HttpReply& reply) {
    require_admin(request);
    const std::string rest = request.path.substr(match_prefix.size());
    const std::string name = rest.substr(0, rest.rfind('/'));
    const std::string verb = rest.substr(rest.rfind('/') + 1);
    if (verb == "pause" || verb == "resume") {
      order(name, reply, [verb](hosting::Match& match) { match.set_paused(verb == "pause"); });
    } else if (verb == "end") {
      order(name, reply, end_match);
    } else if (verb == "kick") {
      order(name, reply, kick_order(body_of(request, {"seat", "reason"})));
    } else {
      const std::vector<std::string_view> verbs{"pause", "resume", "end", "kick"};
      throw ApiError(404, unknown_word("action", verb, verbs));
    }
  }

  void drain(const HttpRequest& request, const HttpReply& reply) {
    require_admin(request);
    reply({.body = R"({"draining":true})"});
    host_.drain();
  }

  void suspend(const HttpRequest& request, const HttpReply& reply) {
    require_admin(request);
    if (folder_ == nullptr) {
      throw ApiError(409, "without --record no match could be resumed");
    }
    reply({.body = R"({"suspending":true})"});
    host_.suspend();
  }

  void list_replays(const HttpRequest& request, const HttpReply& reply) {
    constexpr std::size_t page_size = 1000;
    require_admin(request);
    const auto after = request.query.find("after");
    HttpResponse response;
    JsonWriter json(response.body);
    json.begin_object().key("replays").begin_array();
    std::size_t count = 0;
    for (const std::string& id : folder().ids()) {
      const bool wanted = after == request.query.end() || id > after->second;
      if (wanted && !folder().is_being_written(id) && ++count <= page_size) {
        json.begin_object().field("id", id);
        json.field("bytes", std::filesystem::file_size(folder().path(id))).end_object();
      }
    }
    json.end_array().field("more", count > page_size).end_object();
    reply(std::move(response));
  }

  void fetch_replay(const HttpRequest& request, const HttpReply& reply) {
    require_admin(request);
    const std::string id = request.path.substr(replay_prefix.size());
    // Only a name that the folder itself gave becomes a path.
    if (!std::ranges::binary_search(folder().ids(), id)) {
      throw ApiError(404, "there is no replay " + in_quotes(id));
    }
    if (folder().is_being_written(id)) {
      throw ApiError(409, "that match is still being recorded");
    }
    reply({.content_type = "application/octet-stream", .file = folder().path(id)});
  }

 private:
  using Order = std::function<void(hosting::Match&)>;

  Claims claims_of(const HttpRequest& request) const {
    try {
      return check_token(config_.secret, request.bearer, host_.context().environment.unix_time());
    } catch (const InputError& error) {
      throw ApiError(401, error.what());
    }
  }

  void require_admin(const HttpRequest& request) const {
    if (config_.secret.empty() && !request.local) {
      throw ApiError(403, "without --secret-file, the admin API answers only this machine");
    }
    if (!config_.secret.empty() && !claims_of(request).admin) {
      throw ApiError(403, "this needs an admin token");
    }
  }

  /// Whoever may join a match may see it listed. Empty for all.
  std::string match_shown_to(const HttpRequest& request) const {
    if (config_.secret.empty() || config_.open) {
      return {};
    }
    const Claims claims = claims_of(request);
    return claims.admin ? "" : claims.match;
  }

  MatchPlan plan_of(const JsonValue& body) const {
    const std::span<const Game> games = host_.context().games;
    MatchPlan plan = config_.plan;
    if (body.has("game")) {
      // The server's settings and levels mean nothing to another game.
      const MatchPlan other{.game = body["game"].text()};
      plan = &game_of(other, games) == &game_of(plan, games) ? plan : other;
      plan.setup.engine_rules = config_.plan.setup.engine_rules;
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
        const JsonValue value = body["settings"][key];
        plan.setup.settings.push_back({key, setting_text(value)});
      }
    }
    return plan;
  }

  static std::string setting_text(const JsonValue& value) {
    std::string text = value.is_text() ? value.text() : value.dump();
    if (!value.is_text() && text.find('E') != std::string::npos) {
      text.clear();  // Boost.JSON writes 0.5 as 5E-1.
      JsonWriter(text).value(value.number());
    }
    return text;
  }

  static void end_match(hosting::Match& match) {
    match.end(wire::Farewell::match_over, "the operator ended the match");
  }

  static Order kick_order(const JsonValue& body) {
    const auto seat = whole_of<SeatId>(body, "seat", 0, max_seats - 1);
    const std::string reason =
        body.has("reason") ? ": " + printable(body["reason"].text(), 200) : "";
    return [seat, reason](hosting::Match& match) {
      if (!match.kick(seat, "kicked by the operator" + reason)) {
        throw ApiError(404, "nobody is in seat " + std::to_string(seat));
      }
    };
  }

  /// Carries it out on the match's thread, and answers with the match as it then is.
  void order(const std::string& name, const HttpReply& reply, const Order& work) {
    host_.visit(name, [name, reply, work](hosting::Match* match) {
      try {
        if (match == nullptr) {
          throw ApiError(404, "there is no match " + in_quotes(name));
        }
        work(*match);
        answer_with(*match, 200, reply);
      } catch (const ApiError& error) {
        reply(HttpResponse::error(error.status, error.what()));
      }
    });
  }

  /// What the answer tells of is on disk first, so that it outlives a crash.
  static void answer_with(hosting::Match& match, int status, const HttpReply& reply) {
    HttpResponse response{.status = status};
    JsonWriter json(response.body);
    write_listing(json, match.listing());
    match.when_written([reply, answer = std::move(response)] { reply(answer); });
  }

  const hosting::ReplayFolder& folder() const {
    if (folder_ == nullptr) {
      throw ApiError(404, "this server does not record; start it with --record");
    }
    return *folder_;
  }

  hosting::Host& host_;
  const HostConfig& config_;
  const hosting::ReplayFolder* folder_;
};

}  // namespace

void serve_admin_api(HttpServer& http, hosting::Host& host, const hosting::ReplayFolder* folder) {
  const auto api = std::make_shared<AdminApi>(host, folder);
  const auto route = [&](std::string method, std::string path, auto handler) {
    http.route_later(std::move(method), std::move(path),
                     [api, handler](const HttpRequest& request, const HttpReply& reply) {
                       try {
                         (*api.*handler)(request, reply);
                       } catch (const ApiError& error) {
                         HttpResponse response = HttpResponse::error(error.status, error.what());
                         if (error.status == 401) {
                           response.headers = {{"WWW-Authenticate", "Bearer"}};
                         }
                         reply(std::move(response));
                       }
                     });
  };
  route("GET", "/api/matches", &AdminApi::list_matches);
  route("POST", "/api/matches", &AdminApi::create_match);
  route("GET", "/api/matches/*", &AdminApi::show_match);
  route("POST", "/api/matches/*", &AdminApi::control_match);
  route("POST", "/api/drain", &AdminApi::drain);
  route("POST", "/api/suspend", &AdminApi::suspend);
  route("GET", "/api/replays", &AdminApi::list_replays);
  route("GET", "/api/replays/*", &AdminApi::fetch_replay);
}

}  // namespace reprise
