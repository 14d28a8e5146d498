#include "embedded/page.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "embedded/game_facts.hpp"
#include "http/http_server.hpp"
#include "reprise/game.hpp"

namespace reprise {
namespace {

std::string content_type_of(std::string_view name) {
  if (name.ends_with(".js")) {
    return "text/javascript; charset=utf-8";
  }
  if (name.ends_with(".css")) {
    return "text/css; charset=utf-8";
  }
  if (name.ends_with(".wasm")) {
    return "application/wasm";
  }
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

void serve_text(HttpServer& http, std::string path, const std::string& type,
                std::string_view text) {
  http.route("GET", std::move(path), [type, text](const HttpRequest& /*request*/) {
    return HttpResponse{
        .content_type = type,
        .body = std::string(text),
        // The browser then loads nothing from elsewhere, and runs no script but ours.
        .headers = {{"Content-Security-Policy",
                     "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; "
                     "connect-src 'self' blob: data:; img-src 'self' blob: data:; "
                     "frame-ancestors 'self'"},
                    {"Cache-Control", "no-cache"}}};
  });
}

}  // namespace

constinit std::string_view own_page_core;

bool has_page() {
  return std::ranges::any_of(page_files(),
                             [](const PageFile& file) { return file.name.ends_with(".js"); });
}

void serve_page(HttpServer& http, PageMode mode, std::span<const Game> games) {
  for (const PageFile& file : page_files()) {
    const std::string path = file.name.ends_with(".html") ? "/" : "/" + std::string(file.name);
    const bool is_replaced = file.name.ends_with(".wasm") && !own_page_core.empty();
    serve_text(http, path, content_type_of(file.name), is_replaced ? own_page_core : file.content);
  }
  constexpr std::array modes{"lobby", "replay", "folder"};
  serve_text(http, "/mode", "text/plain", modes.at(static_cast<std::size_t>(mode)));
  serve_game_facts(http, games);
}

}  // namespace reprise
