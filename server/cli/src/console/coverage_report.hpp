#pragma once

// What was compared and at which ticks, for people and as JSON.

#include "checks/coverage.hpp"
#include "json/json_writer.hpp"

namespace reprise::cli {

/// How a report speaks of the state that only one side has.
struct SideWords {
  std::string_view missing = "gone from this build";
  std::string_view added = "not recorded";
};

/// A sentence for each thing that was not compared. None if all was, on every tick.
std::vector<std::string> not_compared(const Coverage& coverage, const SideWords& sides = {});

/// Tells whoever reads a rerun's output, on standard error, what of the recording it is not held
/// to.
void warn_if_partly_compared(const std::string& path, const std::vector<std::string>& missing);

/// The member "compared", into an open object.
void write_coverage(JsonWriter& json, const Coverage& coverage);

}  // namespace reprise::cli
