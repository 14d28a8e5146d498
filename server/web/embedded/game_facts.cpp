#include "embedded/game_facts.hpp"

#include <map>

#include "http/http_server.hpp"
#include "io/quantities.hpp"
#include "json/json_writer.hpp"
#include "playback/games.hpp"
#include "reprise/game.hpp"

namespace reprise {
namespace {

constexpr std::uintmax_t max_model_bytes = std::uintmax_t{64} << 20U;

/// What kind of control a form has for it.
std::string_view control_for(const Field& field) {
  switch (field.kind) {
    case Kind::boolean:
      return "flag";
    case Kind::entity:
      return "entity";
    case Kind::name:
    case Kind::text:
      return "text";
    case Kind::record:
      return "record";
    case Kind::vector:
      return "vector";
    case Kind::array:
    case Kind::list:
      return "list";
    case Kind::optional:
      return "optional";
    default:
      return field.enumerators.empty() ? "number" : "choice";
  }
}

void write_form(JsonWriter& json, const Field& field) {
  json.begin_object().field("name", field.name).field("control", control_for(field));
  json.field("count", field.count).key("choices").begin_array();
  for (const Enumerator& choice : field.enumerators) {
    json.value(choice.name);
  }
  json.end_array().key("children").begin_array();
  for (const Field& child : field.children) {
    write_form(json, child);
  }
  json.end_array().end_object();
}

std::map<std::string_view, std::string_view> models_of(const Game& game) {
  std::map<std::string_view, std::string_view> models;
  for (const auto& [type, path] : detail::Registry::of(game).models) {
    models[type] = path;
  }
  return models;
}

HttpResponse facts_of(const Game& game) {
  HttpResponse response;
  JsonWriter json(response.body);
  json.begin_object().field("teams", game.team_of != nullptr).key("models").begin_array();
  for (const auto& [type, path] : models_of(game)) {
    json.value(type);
  }
  json.end_array().key("cosmetic").begin_array();
  for (const detail::EventEntry& event : detail::Registry::of(game).events) {
    if (event.droppable) {
      json.value(event.type->name);
    }
  }
  json.end_array().key("commands").begin_array();
  for (const detail::CommandEntry& command : detail::Registry::of(game).commands) {
    write_form(json, command.type->describe());
  }
  json.end_array().end_object();
  return response;
}

/// Only a path that the game itself gave is opened, and a page is told no more than its last part.
HttpResponse model_of(const Game& game, const std::string& type) {
  const auto models = models_of(game);
  const auto found = models.find(type);
  if (found == models.end()) {
    return HttpResponse::error(404, "the game has no model for " + in_quotes(type));
  }
  const std::filesystem::path path(found->second);
  const std::string name = in_quotes(path.filename().string());
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) {
    return HttpResponse::error(404, "the server cannot read " + name + ": " + error.message());
  }
  if (size > max_model_bytes) {
    return HttpResponse::error(
        500, name + " is larger than the limit of " + with_commas(max_model_bytes) + " bytes");
  }
  return {.content_type = "application/octet-stream", .file = path};
}

}  // namespace

void serve_game_facts(HttpServer& http, std::span<const Game> games) {
  http.route("GET", "/game", [games](HttpRequest request) {
    const Game* game = find_game(games, request.query["name"]);
    HttpResponse response = game == nullptr ? HttpResponse::error(404, "there is no such game")
                            : request.query.contains("model")
                                ? model_of(*game, request.query["model"])
                                : facts_of(*game);
    response.headers = {{"Cache-Control", "no-cache"}};
    return response;
  });
}

}  // namespace reprise
