#pragma once

// What a verdict says, for people and as JSON.

#include "checks/verify.hpp"

namespace reprise::cli {

/// A table of the first few fields, with these headings over the two values.
std::string fields_table(const StateDifference& difference, std::string_view expected,
                         std::string_view actual, std::string_view indent);

/// One line, such as "winner Ada, now Bob; Ada 20, now 18".
std::string result_change(const MatchResult& before, const MatchResult& after);

/// Indented lines on the input, the fields and the result. Empty if there is nothing to add.
std::string explain(const Verdict& verdict);

/// What a file's entry in `verify --json` has after its status, into an open object.
void write_verdict(JsonWriter& json, const Verdict& verdict);

/// "Transform.position.x", to group failures by.
std::string field_name(const FieldDifference& field);

}  // namespace reprise::cli
