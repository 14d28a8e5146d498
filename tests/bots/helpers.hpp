#pragma once

#include <string>

#include "support/catch.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {

/// Runs the program in auction/.
Outcome run_auction(Arguments arguments);
ProcessOptions auction_with(Arguments arguments);

Arguments operator+(Arguments first, const Arguments& more);

/// The line of a result for this seat.
JsonValue standing_at(const JsonValue& result, int seat);
/// The report on a replay that must verify.
JsonValue verified(const std::string& replay);
/// As a script.
std::string inputs_of(const std::string& replay);
std::size_t occurrences(std::string_view text, std::string_view part);

/// An `exec` brain in the shell. `answer` runs for each observation, with `$n` counting from 1.
/// What it reads is copied to the file `transcript`, if one is named.
std::string shell_brain(const std::string& answer, const std::string& transcript = {});
/// Answers twice, and then runs this command. Its standard error holds "last words".
std::string brain_that(const std::string& misdeed);
/// A shell command that prints an answer with these events, such as `"down KeyW"`.
std::string answering(const std::string& events = {});
/// The example bot.
std::string python_brain();

}  // namespace reprise::test
