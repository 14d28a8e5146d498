#pragma once

// What `--against` asks of another build of this program.

#include "io/source.hpp"
#include "reprise/input/record.hpp"

namespace reprise::cli {

/// Rejects a file that is no such build.
void check_other_build(const std::string& binary);

/// Has it end a copy of the replay on `tick`, which makes that tick a keyframe. Throws IoError.
Source cut_by_other_build(const std::string& binary, const std::string& path, Tick tick,
                          bool traced);

}  // namespace reprise::cli
