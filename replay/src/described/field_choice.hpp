#pragma once

#include "state/packed_rows.hpp"

namespace reprise {

/// A component or a part of one, as people name it: "Health", or "Transform.position.x".
struct FieldChoice {
  /// Rejects a name that the description lacks, and gives the nearest. It must outlive this.
  FieldChoice(const Description& description, std::string_view typed);

  std::string name;  ///< in the description's own spelling
  std::size_t table = 0;
  const Field* field = nullptr;
  std::size_t offset = 0;   ///< in the table's packed row
  std::vector<Leaf> parts;  ///< with the component in front of each path
};

}  // namespace reprise
