#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace reprise {

class Game;
class HttpServer;

struct PageFile {
  std::string_view name;
  std::string_view content;
};

/// What the build embedded from server/web.
std::span<const PageFile> page_files();
/// A core with a game's own code in it, which `reprise_add_wasm_client` sets before `main`.
extern std::string_view own_page_core;
/// False in a build with REPRISE_WEB off, whose page only says so.
bool has_page();

/// What the page opens on.
enum class PageMode : std::uint8_t { lobby, replay, folder };

/// Routes "/" and the files that it loads. The games must outlive the server.
void serve_page(HttpServer& http, PageMode mode, std::span<const Game> games);

}  // namespace reprise
