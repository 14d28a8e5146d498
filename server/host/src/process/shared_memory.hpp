#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <span>

#include "reprise/io_error.hpp"

namespace reprise {

/// Zeroed objects that a process shares with those that it forks. None is ever constructed, so
/// that pages which nobody uses cost nothing.
template <class T>
class SharedArray : public std::span<T> {
 public:
  explicit SharedArray(std::size_t count) : std::span<T>(map(count), count) {}
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
  ~SharedArray() { ::munmap(this->data(), this->size_bytes()); }

 private:
  static T* map(std::size_t count) {
    void* memory = ::mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
      throw IoError("cannot share memory with a worker", errno);
    }
    return static_cast<T*>(memory);
  }
};

}  // namespace reprise
