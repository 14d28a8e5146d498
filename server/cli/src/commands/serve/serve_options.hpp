#pragma once

#include "commands/serve/config_file.hpp"
#include "hosting/config.hpp"
#include "options/match_options.hpp"

namespace reprise::cli {

/// What `serve` was told, by its flags and by its configuration file.
class ServeOptions {
 public:
  void declare(Command& command);
  /// Reads the secret and the levels. Throws InputError.
  ServerConfig config(const Program& program) const;

  bool json = false;
  bool in_process = false;
  bool check_invariants = false;

 private:
  void declare_config_file(Command& command);
  void declare_access(Command& command);
  void declare_backend(Command& command);
  void read_secrets(ServerConfig& config) const;
  void declare_step_mode(Command& command);
  void check_file_entries(const Program& program) const;

  ServerConfig config_;
  MatchOptions match_;
  std::optional<std::string> secret_file_;
  std::optional<std::string> key_file_;
  std::string record_;
  std::optional<double> deadline_;
  bool no_create_ = false;
  std::vector<ConfigEntry> file_entries_;
  // Flags replace these two lists, where they add to the others.
  std::vector<std::string> file_levels_;
  std::vector<std::string> file_start_;
};

}  // namespace reprise::cli
