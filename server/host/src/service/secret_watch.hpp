#pragma once

#include "hosting/host.hpp"

namespace reprise {

/// Gives a host its secrets again when their files change.
class SecretWatch {
 public:
  SecretWatch(const ServerConfig& config, hosting::Host& host) : config_(config), host_(host) {}

  void look();

 private:
  const ServerConfig& config_;
  hosting::Host& host_;
  std::string last_problem_;
};

}  // namespace reprise
