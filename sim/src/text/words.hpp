#pragma once

// Matching the words that people type.

#include <span>
#include <string>
#include <string_view>

#include "reprise/error.hpp"

namespace reprise {

/// "unknown KIND 'word'; did you mean 'nearest'?"
std::string unknown_word(std::string_view kind, std::string_view word,
                         std::span<const std::string_view> valid);

/// Compares ASCII letters without regard to case.
bool same_word(std::string_view a, std::string_view b);

}  // namespace reprise
