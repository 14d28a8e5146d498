#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "state/packed_rows.hpp"

namespace reprise {

class Simulation;

/// Sees this build's state through the description that a replay recorded: the same tables and
/// fields, found by name or former name, in the recorded order.
class Projection {
 public:
  Projection(const Description& recorded, const Description& current);

  /// Recorded tables and fields that this build lacks or holds as another kind, as
  /// "Table" or "Table.field". `hash` and `image` need this to be empty.
  const std::vector<std::string>& missing() const { return missing_; }

  std::uint64_t hash(const Simulation& simulation);
  /// Tables that are not hashed come back empty unless their layout is unchanged.
  StateImage image(const Simulation& simulation);

 private:
  struct Copy {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t size = 0;
  };
  struct Table {
    std::optional<std::size_t> source;
    bool hashed = true;
    bool identical = false;
    std::size_t source_size = 0;
    std::size_t size = 0;
    std::vector<Copy> copies;
  };

  Table match_table(const TableDescription& recorded, const TableDescription* twin,
                    const Description& current);
  std::span<const std::byte> rows(const Table& table, TableView source);

  std::vector<Table> tables_;
  std::vector<std::string> missing_;
  bool identical_ = false;
  std::vector<std::byte> scratch_;
};

}  // namespace reprise
