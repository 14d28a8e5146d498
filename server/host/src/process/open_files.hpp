#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <climits>
#include <filesystem>
#include <optional>

namespace reprise {

/// A thousand connections need more descriptors than a shell allows by default.
inline void allow_many_open_files() {
  if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &limit);
  }
}

inline int max_open_files() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int>(std::min<rlim_t>(limit.rlim_cur, INT_MAX));
}

/// None where the system does not say.
inline std::optional<int> count_open_files() {
  std::error_code error;
  const std::filesystem::directory_iterator descriptors("/proc/self/fd", error);
  return error ? std::nullopt : std::optional(static_cast<int>(std::distance(descriptors, {})));
}

}  // namespace reprise
