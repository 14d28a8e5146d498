#include "service/admin_api.hpp"

#include <algorithm>

#include "hosting/host.hpp"
#include "http/http_server.hpp"
#include "io/quantities.hpp"
#include "json/user_json.hpp"
#include "service/match_request.hpp"
#include "service/replay_folder.hpp"
#include "service/request_body.hpp"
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

/// Users and metadata are for the operator, and not for all who may join.
void write_booking(JsonWriter& json, const Booking& booking) {
  write_metadata(json, booking.metadata);
  json.key("users").begin_array();
  for (const ExpectedUser& expected : booking.roster) {
    json.value(expected.user.id.view());
  }
  json.end_array();
}

void write_listing(JsonWriter& json, const Listing& listing, const std::string& server_key,
                   bool for_admin) {
  const hosting::MatchLabel& label = listing.label;
  const Listing::Attendance attendance = listing.attendance();
  json.begin_object().field("name", label.name).field("id", label.id).field("game", label.game);
  json.field("ticks", listing.tick.load()).field("tick_rate", label.tick_rate);
  json.field("paused", listing.paused.load()).field("step", label.step.enabled);
  json.field("waiting", listing.waiting.load()).field("server_key", server_key);
  json.field("by_name_only", label.by_name_only);
  json.field("seats", label.seat_count).field("free_seats", attendance.free_seats);
  json.field("spectators", attendance.spectators).key("players").begin_array();
  for (const Listing::Player& player : attendance.players) {
    json.begin_object().field("seat", player.seat).field("name", player.name);
    if (for_admin) {
      json.field("user", player.user.empty() ? std::nullopt : std::optional(player.user));
    }
    json.field("connected", player.connected).end_object();
  }
  json.end_array();
  if (for_admin) {
    write_booking(json, label.booking);
  }
  json.end_object();
}

/// What `kick` is asked to do.
struct Kick {
  explicit Kick(const JsonValue& body) {
    if (body.has("seat") == body.has("user")) {
      reject("give either 'seat' or 'user'");
    }
    if (body.has("seat")) {
      seat = whole_of<SeatId>(body, "seat", 0, max_seats - 1);
    }
    read_member(body, "user", [this](const JsonValue& id) {
      User named;
      read_user_id(named, id);
      user = named.id.view();
    });
    read_member(body, "ban", [this](const JsonValue& truth) { bans = truth.boolean(); });
    reason += body.has("reason") ? ": " + printable(body["reason"].text(), 200) : "";
  }

  void operator()(hosting::Match& match) const {
    const std::optional<SeatId> taken = seat ? seat : match.seat_of(user);
    if (bans) {
      const std::string banned = seat ? match.user_in(*seat) : user;
      if (banned.empty()) {
        throw ApiError(409, "seat " + std::to_string(*seat) + " has no user to ban");
      }
      if (!match.ban(banned)) {
        throw ApiError(409, "the match is at its limit of " + counted(Listing::max_bans, "ban"));
      }
    }
    if (!(taken && match.kick(*taken, reason)) && !bans) {
      throw ApiError(404, seat ? "nobody is in seat " + std::to_string(*seat)
                               : "the user " + in_quotes(user) + " has no seat");
    }
  }

  std::optional<SeatId> seat;
  std::string user;
  bool bans = false;
  std::string reason = "kicked by the operator";
};

class AdminApi {
 public:
  AdminApi(hosting::Host& host, const hosting::ReplayFolder* folder, std::string server_key)
      : host_(host),
        config_(host.context().config),
        folder_(folder),
        server_key_(std::move(server_key)) {}

  void list_matches(const HttpRequest& request, const HttpReply& reply) {
    const std::string only = match_shown_to(request);
    const bool for_admin = is_admin(request);
    HttpResponse response;
    JsonWriter json(response.body);
    json.begin_object().field("game", game_of(config_.plan, host_.context().games).name);
    json.field("draining", host_.draining()).field("players_create", config_.create_on_join);
    json.key("matches").begin_array();
    for (const auto& listing : host_.listings()) {
      if (only.empty() || listing->label.name == only) {
        write_listing(json, *listing, server_key_, for_admin);
      }
    }
    json.end_array().end_object();
    reply(std::move(response));
  }

  void create_match(const HttpRequest& request, const HttpReply& reply) {
    require_admin(request);
    const auto asked = MatchRequest::read(request.body, request.idempotency_key, host_.context());
    try {
      const std::optional<hosting::ServedRequest> earlier = host_.create(
          asked.name, asked.plan,
          [reply, key = server_key_](hosting::Match* match) {
            if (match != nullptr) {
              answer_with(*match, 201, key, reply);
            }
          },
          [reply](const std::string& why, bool is_input_error) {
            reply(HttpResponse::error(is_input_error ? 400 : 500, why));
          });
      if (earlier) {
        answer_repeat(*earlier, reply);
      }
    } catch (const hosting::Refusal& refusal) {
      using enum wire::Farewell;
      const int status = refusal.code == bad_name ? 409 : refusal.code == bad_message ? 422 : 503;
      throw ApiError(status, refusal.what());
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
      order(name, reply, Kick(parse_body(request.body, {"seat", "user", "ban", "reason"})));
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
        std::error_code removed;
        const std::uintmax_t bytes = std::filesystem::file_size(folder().path(id), removed);
        if (!removed) {
          json.begin_object().field("id", id).field("bytes", bytes).end_object();
        }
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
      return host_.context().keyring.check(request.bearer, host_.context().environment.unix_time());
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

  bool is_admin(const HttpRequest& request) const {
    try {
      require_admin(request);
      return true;
    } catch (const ApiError&) {
      return false;
    }
  }

  void answer_repeat(const hosting::ServedRequest& earlier, const HttpReply& reply) {
    host_.visit(earlier.id, [earlier, reply, key = server_key_](hosting::Match* match) {
      if (match != nullptr) {
        answer_with(*match, 200, key, reply);
        return;
      }
      HttpResponse response;
      JsonWriter json(response.body);
      json.begin_object().field("name", earlier.match).field("id", earlier.id);
      json.field("ended", true).end_object();
      reply(std::move(response));
    });
  }

  static void end_match(hosting::Match& match) {
    match.end(wire::Farewell::match_over, "the operator ended the match");
  }

  /// Carries it out on the match's thread, and answers with the match as it then is.
  void order(const std::string& name, const HttpReply& reply, const Order& work) {
    host_.visit(name, [name, reply, work, key = server_key_](hosting::Match* match) {
      try {
        if (match == nullptr) {
          throw ApiError(404, "there is no match " + in_quotes(name));
        }
        work(*match);
        answer_with(*match, 200, key, reply);
      } catch (const ApiError& error) {
        reply(HttpResponse::error(error.status, error.what()));
      }
    });
  }

  /// What the answer tells of is on disk first, so that it outlives a crash.
  static void answer_with(hosting::Match& match, int status, const std::string& server_key,
                          const HttpReply& reply) {
    HttpResponse response{.status = status};
    JsonWriter json(response.body);
    write_listing(json, match.listing(), server_key, true);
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
  std::string server_key_;
};

}  // namespace

void serve_admin_api(HttpServer& http, hosting::Host& host, const hosting::ReplayFolder* folder,
                     const std::string& server_key) {
  const auto api = std::make_shared<AdminApi>(host, folder, server_key);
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
