#pragma once

#include <string>

#include "reprise/state/table.hpp"

namespace reprise::detail {

std::string spell_command(const RowType& type, const void* command);

/// A typed command as text, which is the form in which it travels and is recorded.
template <Named Command>
std::string spell_command(const Command& command) {
  return spell_command(row_type<Command>, &command);
}

}  // namespace reprise::detail
