#pragma once

#include <string>
#include <vector>

#include "reprise/state/description.hpp"

namespace reprise {

/// What `--ignore` leaves out of one description's state. A name that it lacks does nothing.
class IgnoredFields {
 public:
  IgnoredFields(const Description& description, const std::vector<std::string>& typed);

  /// Those that it has, in its own spelling.
  const std::vector<std::string>& names() const { return names_; }
  /// Whether the component was named alone, so that who has it is no matter either.
  bool all_of(std::size_t table) const { return tables_[table].whole; }
  /// By its place in the table's packed row.
  bool has_byte(std::size_t table, std::size_t offset) const {
    return offset < tables_[table].bytes.size() && tables_[table].bytes[offset];
  }

 private:
  struct Table {
    bool whole = false;
    std::vector<bool> bytes;
  };

  std::vector<std::string> names_;
  std::vector<Table> tables_;
};

/// The names that mean something to either description.
std::vector<std::string> ignored_in_either(const Description& first, const Description& second,
                                           const std::vector<std::string>& typed);

}  // namespace reprise
