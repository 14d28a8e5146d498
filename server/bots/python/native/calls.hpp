#pragma once

// What the functions of api.hpp share.

#include <string>

#include "json/json_value.hpp"
#include "json/json_writer.hpp"
#include "training/spaces.hpp"

namespace reprise::python {

/// Those of this library.
const std::vector<Game>& games();
/// Rejects an unknown name, and gives the nearest.
const Training& training_for(const JsonValue& options);

std::vector<std::string> texts_in(const JsonValue& array);
training::SpaceOptions space_options_from(const JsonValue& options);
std::string describe(const training::Spaces& spaces);

/// Keeps text for the caller. Null if it is empty.
const char* answer_with(std::string text);
/// For the exception that is being handled.
const char* answer_with_error();

/// Runs `work`, which gives an answer or an empty string, and lets no exception out.
template <class Work>
const char* answering(Work work) noexcept {
  try {
    return answer_with(work());
  } catch (...) {
    return answer_with_error();
  }
}

}  // namespace reprise::python
