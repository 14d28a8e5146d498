#pragma once

#include <sys/resource.h>

namespace reprise {

/// A thousand connections need more descriptors than a shell allows by default.
inline void allow_many_open_files() {
  if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &limit);
  }
}

}  // namespace reprise
