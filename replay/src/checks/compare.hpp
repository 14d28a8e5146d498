#pragma once

#include <string>
#include <vector>

#include "json/state_json.hpp"

namespace reprise {

/// One leaf that two states disagree on.
struct FieldDifference {
  /// What `field` holds when a row is in one state only, or at another place in its table.
  static constexpr std::string_view presence = "(present)";
  static constexpr std::string_view order = "(row)";

  Scope scope = Scope::entity;
  std::uint32_t key = 0;
  std::string owner;  ///< for people: "entity 12 (Soldier of Ada)", "seat 3", "the match"
  std::string component;
  std::string field;     ///< a leaf's path
  std::string expected;  ///< as JSON
  std::string actual;    ///< as JSON
};

struct StateDifference {
  std::vector<FieldDifference> fields;  ///< the first few
  std::uint64_t total = 0;
};

/// Compares the hashed tables and fields that both states have, by name. Differences come by
/// scope, entities first, then by key, table and field. At most `limit` are listed.
StateDifference compare_states(const StateView& expected, const StateView& actual,
                               std::size_t limit = 50);

/// `[{"entity", "owner", "component", "field", "expected", "actual"}]`. "entity" is null for state
/// that belongs to none.
void write_fields(JsonWriter& json, const std::vector<FieldDifference>& fields);

}  // namespace reprise
