#pragma once

#include "commands/replay/batch.hpp"

namespace reprise::cli {

/// A JUnit XML document with a test case for each file. A divergence or a crash is a failure, and
/// a file that could not be checked is an error.
std::string junit_report(const std::vector<FileReport>& reports);

}  // namespace reprise::cli
