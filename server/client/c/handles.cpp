#include "handles.hpp"

#include <map>
#include <mutex>

#include "platform.hpp"

namespace reprise::c_api {
namespace {

struct Handles {
  HandlesLock lock;
  std::uintptr_t last = 0;
  std::map<reprise_client*, std::shared_ptr<Source>> open;

  auto find(reprise_client* handle) {
    const auto found = open.find(handle);
    if (found == open.end()) {
      refuse(REPRISE_ERROR_HANDLE,
             handle == nullptr ? "the client is null" : "the client was closed, or never opened");
    }
    return found;
  }
};

/// Never destroyed, since a finaliser may close a client while the process ends.
Handles& handles() {
  static auto* const all = new Handles;
  return *all;
}

}  // namespace

reprise_client* add_handle(std::shared_ptr<Source> source) {
  const std::lock_guard held(handles().lock);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): nothing reads through it
  auto* handle = reinterpret_cast<reprise_client*>(++handles().last);
  handles().open.emplace(handle, std::move(source));
  return handle;
}

std::shared_ptr<Source> find_handle(reprise_client* handle) {
  const std::lock_guard held(handles().lock);
  return handles().find(handle)->second;
}

std::shared_ptr<Source> remove_handle(reprise_client* handle) {
  const std::lock_guard held(handles().lock);
  return std::move(handles().open.extract(handles().find(handle)).mapped());
}

}  // namespace reprise::c_api
