#pragma once

#include <span>

namespace reprise {

class Game;
class HttpServer;

/// Routes what the page needs to know of a game and no client is sent: the form of its commands,
/// whether it has teams, which events are cosmetic, and its models. The games must outlive the
/// server.
void serve_game_facts(HttpServer& http, std::span<const Game> games);

}  // namespace reprise
