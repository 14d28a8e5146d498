#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "codec/bytes.hpp"

namespace reprise {

/// What a supervised process is given by those that died before it.
struct Inheritance {
  struct Death {
    std::string how;  ///< such as "crashed: Aborted"
    Bytes activity;   ///< the description of the work that is to blame; empty if none is
  };

  bool has(const std::string& key) const { return remembered.contains(key); }
  const std::string& value(const std::string& key) const { return remembered.at(key); }
  /// The rest of each key that starts so, in order.
  std::vector<std::string> keys_after(const std::string& prefix) const {
    std::vector<std::string> found;
    for (auto at = remembered.lower_bound(prefix);
         at != remembered.end() && at->first.starts_with(prefix); ++at) {
      found.push_back(at->first.substr(prefix.size()));
    }
    return found;
  }

  std::map<std::string, std::string> remembered;
  std::optional<Death> death;  ///< none for the first process
};

}  // namespace reprise
