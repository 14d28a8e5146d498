#pragma once

#include "script/script.hpp"
#include "script/script_verbs.hpp"
#include "text/line_words.hpp"

namespace reprise {

/// Reads what follows an event's verb. Throws InputError.
InputEvent read_event(InputEvent::Verb verb, LineWords& words, const Bindings& bindings);

/// Rejects anything more on a line whose entry is whole.
void expect_line_end(LineWords& words);

/// Where `word` is among `verbs`, in any letter case.
std::optional<std::size_t> find_verb(std::string_view word,
                                     std::span<const std::string_view> verbs);

}  // namespace reprise
