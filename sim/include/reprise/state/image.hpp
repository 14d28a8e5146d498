#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reprise/state/description.hpp"

namespace reprise {

/// One table's keys and packed rows, in the order in which the rows were added.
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

namespace detail {

/// A `TableImage` that lies elsewhere.
struct TableView {
  std::span<const std::uint32_t> keys;
  std::span<const std::byte> rows;
};

}  // namespace detail
}  // namespace reprise
