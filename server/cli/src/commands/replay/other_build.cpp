#include "commands/replay/other_build.hpp"

#include <filesystem>

#include "io/files.hpp"
#include "process/child_process.hpp"
#include "reprise/error.hpp"
#include "reprise/io_error.hpp"

namespace reprise::cli {

Source cut_by_other_build(const std::string& binary, const std::string& path, Tick tick,
                          bool traced) {
  constexpr double other_build_seconds = 3600;
  const ScratchFolder folder;
  const std::string cut = folder.path("cut.rpl");
  std::vector<std::string> arguments{binary,
                                     "fork",
                                     std::filesystem::absolute(path),
                                     "--tick",
                                     std::to_string(tick),
                                     "--ticks",
                                     std::to_string(tick + 1),
                                     "--out",
                                     cut};
  if (traced) {
    arguments.emplace_back("--trace");
  }
  const ProcessResult result =
      run_process({.arguments = arguments}, seconds_from_now(other_build_seconds));
  if (result.exit_code != 0) {
    throw IoError(result.exit_code ? result.errors.substr(0, result.errors.find('\n'))
                                   : "it did not finish");
  }
  return Source::file(cut);
}

void check_other_build(const std::string& binary) {
  constexpr double seconds_to_start = 60;
  try {
    const ProcessResult help =
        run_process({.arguments = {binary, "fork", "--help"}}, seconds_from_now(seconds_to_start));
    if (help.exit_code != 0 || help.output.find("--tick") == std::string::npos) {
      reject("--against needs another build of this program, and " + quoted_path(binary) +
             " has no `fork` command");
    }
  } catch (const IoError& error) {
    reject(std::string("--against: ") + error.what());
  }
}

}  // namespace reprise::cli
