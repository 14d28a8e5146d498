#pragma once

#include <string>
#include <vector>

#include "file/reader.hpp"

namespace reprise {

/// The last few script lines up to and with `tick`.
std::vector<std::string> inputs_before(const Source& source, Tick tick);

}  // namespace reprise
