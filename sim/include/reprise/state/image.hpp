#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reprise/state/description.hpp"

namespace reprise {

/// One table's keys and packed rows, in the order in which the rows were added.
struct TableView {
  std::span<const std::uint32_t> keys;
  std::span<const std::byte> rows;
};

struct TableImage {
  std::vector<std::uint32_t> keys;
  std::vector<std::byte> rows;

  friend bool operator==(const TableImage&, const TableImage&) = default;
};

/// The whole state in its portable form, one image for each described table: a keyframe.
struct StateImage {
  std::vector<TableImage> tables;

  friend bool operator==(const StateImage&, const StateImage&) = default;
};

/// The state hash: XXH3-64 over, for each hashed table in described order, the XXH3-64 of its keys
/// and then the XXH3-64 of its packed rows, all little-endian.
std::uint64_t hash_of(const Description& description, const StateImage& image);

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

  Table match_table(const TableDescription& recorded, const Description& current);
  std::span<const std::byte> rows(const Table& table, TableView source);

  std::vector<Table> tables_;
  std::vector<std::string> missing_;
  bool identical_ = false;
  std::vector<std::byte> scratch_;
};

}  // namespace reprise
