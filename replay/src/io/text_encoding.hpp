#pragma once

#include <string>

namespace reprise {

/// A text file's bytes without a byte-order mark, converted if the mark says UTF-16.
std::string as_utf8(std::string bytes);

}  // namespace reprise
