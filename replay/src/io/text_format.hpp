#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "reprise/error.hpp"

namespace reprise {

/// Judges the `format` that a script or a level declares. An unknown word in either is taken for a
/// typing error, so this is how a file says that it needs a newer build.
inline void check_text_format(std::optional<std::uint64_t> declared, std::uint64_t newest) {
  if (!declared || *declared == 0) {
    reject("`format` takes a whole number, such as 1");
  }
  if (*declared > newest) {
    reject("it is in format " + std::to_string(*declared) + ", and this build reads up to " +
           std::to_string(newest) + "; use a newer build");
  }
}

}  // namespace reprise
