#pragma once

#include <exception>
#include <optional>
#include <string>

namespace reprise {

/// The message of the exception that is being handled, whatever game code chose to throw.
inline std::string current_error() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception of an unknown type";
  }
}

/// Runs game code, and gives the message of anything that it throws.
template <class Play>
std::optional<std::string> error_from(Play play) {
  try {
    play();
    return std::nullopt;
  } catch (...) {
    return current_error();
  }
}

}  // namespace reprise
