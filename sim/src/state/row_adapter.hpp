#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "reprise/state/description.hpp"

namespace reprise {

/// Copies the fields that a server's component shares with a client's of the same or a former name,
/// so that a client outlives the server's adding or renaming a field, or widening a text or a list.
class RowAdapter {
 public:
  /// Rejects two that hold one field as different kinds, or that have none in common.
  RowAdapter(const Field& sent, const Field& own);

  /// Writes over a packed row of the client's type. What does not fit is cut short.
  void copy(const std::byte* sent, std::byte* own) const;

 private:
  struct Part {
    Kind kind = Kind::boolean;  ///< `list` for a list's size
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;  ///< of the client's text or list
  };

  std::vector<Part> parts_;
};

}  // namespace reprise
