#pragma once

// A typed command as text: `Move units=[4,5] to=[1.5,0,2]`. docs/messages.md has the grammar.
// It names its fields, so a recording outlives changes to the struct, and needs no code to read.

#include <span>
#include <string>
#include <string_view>

#include "reprise/math/fixed.hpp"
#include "state/packed_rows.hpp"

namespace reprise {

/// It fits in one message from a client.
inline constexpr std::size_t max_typed_command_bytes = 15'000;
/// So that game code can multiply two of a command's numbers.
inline constexpr Fixed largest_command_number = 1'000'000;

// These four reject text that the description does not allow, and name what is wrong with it.

/// Which of `Description::commands` the text names.
std::size_t command_type(const Description& description, std::string_view text);
/// Writes the fields that the text gives over a packed row of its type.
void read_command(const Description& description, std::string_view text, std::byte* packed);
/// The same command in the one spelling that is recorded.
std::string checked_command(const Description& description, std::string_view text);
/// The same, without the fields that the description lacks.
std::string pruned_command(const Description& description, std::string_view text);

/// A name or a text as a command holds it, in quotes only if it needs them.
std::string spell_command_word(std::string_view text);

}  // namespace reprise
