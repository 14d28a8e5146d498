#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "state/packed_rows.hpp"

namespace reprise {

struct TableLayout {
  std::vector<Leaf> leaves;
  std::size_t row_size = 0;
  /// The leaves that some client is sent, by index. Empty for a table that stays on the server.
  std::vector<std::uint32_t> sent;
  /// A row's worth of bytes, all ones in the leaves that this audience is sent.
  std::vector<std::byte> everyone_mask;
  std::vector<std::byte> owner_mask;
  bool has_public = false;
  bool has_private = false;
};

/// A description, worked out once into what replication asks of it.
class StateLayout {
 public:
  explicit StateLayout(Description described);
  /// Leaves point into the description.
  StateLayout(const StateLayout&) = delete;
  StateLayout& operator=(const StateLayout&) = delete;

  std::optional<std::size_t> index_of(std::string_view table) const;

  const Description description;
  std::vector<TableLayout> tables;
  std::vector<std::size_t> replicated;  ///< the tables that some client is sent, by index
  std::vector<TableLayout> events;
  bool sends_events = false;
};

/// Where `key` stands among rising keys.
std::optional<std::size_t> find_key(std::span<const std::uint32_t> keys, std::uint32_t key);

}  // namespace reprise
