#pragma once

#include <string_view>
#include <vector>

namespace reprise::detail {

struct Renaming {
  std::string_view name;
  std::string_view former_name;
};

/// Reads the list of a REPRISE_RENAMED.
std::vector<Renaming> renamings_in(std::string_view renames);

}  // namespace reprise::detail
