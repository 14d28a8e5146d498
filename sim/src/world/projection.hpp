#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "state/conversion.hpp"

namespace reprise {

class Simulation;

/// Sees this build's state through the description that a replay recorded: the same tables and
/// fields, found by name or former name, in the recorded order and of the recorded kinds.
class Projection {
 public:
  using Hashes = std::array<std::uint64_t, 2>;

  /// One recorded table, and where this build keeps it.
  struct Table {
    static constexpr std::uint32_t nowhere = UINT32_MAX;

    std::optional<std::size_t> source;
    bool hashed = true;
    bool identical = false;
    bool gone = false;  ///< nothing is known of it, not even its keys
    /// For each byte of a recorded row, where its leaf starts in this build's. Empty if identical.
    std::vector<std::uint32_t> origins;
  };

  Projection(const Description& recorded, const Simulation& simulation);

  /// Whether there is nothing to project, so that the replay's keyframes are this build's too.
  bool identical() const { return identical_; }
  std::span<const Table> tables() const { return tables_; }

  // These two give "Table" or "Table.field".
  /// What was recorded, and this build lacks or holds as something else. It reads as zeros.
  const std::vector<std::string>& missing() const { return missing_; }
  /// Numbers that this build holds as another kind. A value may not fit the recorded one.
  const std::vector<std::string>& retyped() const { return retyped_; }

  /// Has these bytes of a table's recorded rows never count as a value that does not fit.
  void disregard(std::size_t table, const std::vector<bool>& bytes);

  /// Valid until the next call. None if a value does not fit.
  std::optional<TableView> view(std::size_t table, const Simulation& simulation);
  /// If a value does not fit, they are those of no state.
  Hashes hashes(std::size_t table, const Simulation& simulation);
  std::uint64_t hash(const Simulation& simulation);
  /// Tables that are not hashed come back empty unless their layout is unchanged.
  /// Fails if a value does not fit.
  StateImage image(const Simulation& simulation);

 private:
  struct Copy {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t size = 0;
  };
  struct Recipe {
    std::size_t source_size = 0;
    std::size_t size = 0;
    std::vector<Copy> copies;
    std::vector<Conversion> conversions;
  };

  void match_table(const TableDescription& recorded, const TableDescription* twin,
                   const Description& current);
  void match_fields(const Field& recorded, const Field& current);

  ClassNames class_names_;
  std::vector<Table> tables_;
  std::vector<Recipe> recipes_;  ///< beside `tables_`
  std::vector<std::string> missing_;
  std::vector<std::string> retyped_;
  bool identical_ = false;
  std::vector<std::byte> scratch_;
};

/// The hashed tables and fields that only the first has, as "Table" or "Table.field".
std::vector<std::string> state_only_in(const Description& first, const Description& second);

}  // namespace reprise
