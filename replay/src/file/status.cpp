#include "file/status.hpp"

#include <array>

namespace reprise {

std::string_view name_of(ReplayStatus status) {
  constexpr std::array<std::string_view, 6> names{"ok",         "diverged", "crashed",
                                                  "incomplete", "damaged",  "incompatible"};
  return names.at(static_cast<std::size_t>(status));
}

int exit_code_of(ReplayStatus status) {
  if (status == ReplayStatus::ok) {
    return 0;
  }
  return status == ReplayStatus::diverged || status == ReplayStatus::crashed ? 1 : 3;
}

}  // namespace reprise
