#pragma once

// What the commands that run brains have in common.

#include <span>

#include "brains/bot.hpp"

namespace reprise {
class JsonWriter;
}

namespace reprise::cli {

class Command;

/// Declares --deadline and --show-stderr, and lists the built-in brains in the help.
void declare_brain_options(Command& command, BotOptions& options);
/// For the commands that run the match themselves.
void declare_decide_every(Command& command, BotOptions& options);

/// On standard error. `where` goes in front, as in "game 3: ".
void show_forfeit(const Forfeit& forfeit, const std::string& where = {});
/// The members "name", "seat", "tick", "reason" and "stderr", into an open object.
void write_forfeit_members(JsonWriter& json, const Forfeit& forfeit);
/// An array of objects with those members.
void write_forfeits(JsonWriter& json, std::span<const Forfeit> forfeits);

}  // namespace reprise::cli
