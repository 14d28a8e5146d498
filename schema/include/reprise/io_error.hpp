#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

namespace reprise {

/// The network, the disk or another process failed.
struct IoError : std::runtime_error {
  using std::runtime_error::runtime_error;

  /// "`action`: the system's words for `error_number`", as in "cannot open 'a.rpl': ...".
  IoError(const std::string& action, int error_number)
      : std::runtime_error(action + ": " + std::generic_category().message(error_number)) {}
};

}  // namespace reprise
