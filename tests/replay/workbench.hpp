#pragma once

#include <filesystem>

#include "recordings.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace reprise::test {

/// A folder in which builds of the purse game, and `reprise` itself, are run as processes.
class Workbench : public TempFolder {
 public:
  Outcome purse(const std::string& variant, Arguments arguments) const {
    arguments.insert(arguments.begin(), PURSE_BINARY);
    return run_program({std::move(arguments), {"PURSE_VARIANT=" + variant}, path()});
  }
  Outcome traps(Arguments arguments) const {
    arguments.insert(arguments.begin(), TRAPS_BINARY);
    return run_program({std::move(arguments), {}, path()});
  }
  Outcome reprise(Arguments arguments) const { return run_reprise(std::move(arguments), path()); }

  /// The path of a program that is that build, whoever starts it.
  std::string build_of(const std::string& variant) const {
    const std::string program =
        write(variant + ".sh", "#!/bin/sh\nPURSE_VARIANT=" + shell_quoted(variant) + " exec " +
                                   shell_quoted(PURSE_BINARY) + " \"$@\"\n");
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
    return program;
  }

  std::string save(std::string_view name, const Bytes& replay) const {
    return write(name, text_of(replay));
  }
  std::string read(std::string_view name) const { return contents_of(*this / name); }
};

/// The entry of a batch's JSON for the file with this path.
inline JsonValue entry_for(const JsonValue& report, std::string_view path) {
  for (const JsonValue& file : report["files"].items()) {
    if (file["path"].text() == path) {
      return file;
    }
  }
  throw std::runtime_error("no entry for " + std::string(path) + " in " + report.dump());
}

}  // namespace reprise::test
