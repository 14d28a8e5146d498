#pragma once

#include <string>
#include <vector>

#include "json/state_json.hpp"
#include "state/conversion.hpp"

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
  /// Each that differs anywhere, once, as `--ignore` takes it: "Health.points", or "Health".
  std::vector<std::string> names{};
};

/// What a comparison should see past.
struct KnownChanges {
  std::vector<std::string> ignored;
  std::vector<detail::Renaming> renamed_classes;
};

/// Compares the hashed tables and fields that two descriptions share, by name and by meaning.
class StateComparer {
 public:
  /// The descriptions must outlive it.
  StateComparer(const Description& expected, const Description& actual,
                const KnownChanges& changes = {});

  /// Differences come by scope, entities first, then by key, table and field. At most 50 are
  /// listed.
  StateDifference compare(const StateView& expected, const StateView& actual) const;

 private:
  struct Part {
    Leaf expected;
    Leaf actual;
    std::optional<Conversion> conversion;  ///< none if the bytes, or else the texts, compare
  };
  struct Table {
    std::size_t expected = 0;
    std::size_t actual = 0;
    bool same_bytes = false;  ///< equal bytes mean equal values
    std::vector<Part> parts{};
  };
  class TableComparison;

  std::vector<Table> tables_;
};

inline StateDifference compare_states(const StateView& expected, const StateView& actual,
                                      const KnownChanges& changes = {}) {
  return StateComparer(*expected.description, *actual.description, changes)
      .compare(expected, actual);
}

/// `[{"entity", "owner", "component", "field", "expected", "actual"}]`. "entity" is null for state
/// that belongs to none.
void write_fields(JsonWriter& json, const std::vector<FieldDifference>& fields);

}  // namespace reprise
