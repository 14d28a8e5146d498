#pragma once

// Whether the code that a client links is the code that its server runs.

#include <span>

#include "reprise/game.hpp"
#include "wire/messages.hpp"

namespace reprise {

/// The one of `games` that the server plays. Rejects if there is none, or if its rules, settings or
/// bindings are not the server's.
const Game& matching_game(std::span<const Game* const> games, const wire::Welcome& welcome);
/// Rejects unless the two are equal, and names what differs first.
void require_same_state(const Description& own, const Description& servers);

}  // namespace reprise
