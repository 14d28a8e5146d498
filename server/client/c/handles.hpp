#pragma once

#include <memory>

#include "calls.hpp"
#include "live_client.hpp"

namespace reprise::c_api {

/// A handle is a serial number and never an address, so a stale one cannot reach freed memory.
reprise_client* add_handle(std::shared_ptr<Source> source);
/// These two refuse a handle that is not open.
std::shared_ptr<Source> find_handle(reprise_client* handle);
std::shared_ptr<Source> remove_handle(reprise_client* handle);

/// Runs `work` on what a handle stands for, which must be a `Wanted`.
template <class Wanted, class Work>
reprise_code with_handle(reprise_client* handle, reprise_code rejection, Work work) noexcept {
  return guarded(rejection, [&] {
    const std::shared_ptr<Source> source = find_handle(handle);
    auto* wanted = dynamic_cast<Wanted*>(source.get());
    if (wanted == nullptr) {
      refuse(REPRISE_ERROR_HANDLE, "the handle is of another kind");
    }
    return work(*wanted);
  });
}

/// For what the caller sends: if the core rejects it, the caller is at fault.
template <class Work>
reprise_code sending(reprise_client* handle, Work work) noexcept {
  return with_handle<LiveClient>(handle, REPRISE_ERROR_ARGUMENT, work);
}

/// For what the server sent: if the core rejects it, the server is.
template <class Wanted = Source, class Work>
reprise_code reading(reprise_client* handle, Work work) noexcept {
  return with_handle<Wanted>(handle, REPRISE_ERROR_PROTOCOL, work);
}

}  // namespace reprise::c_api
