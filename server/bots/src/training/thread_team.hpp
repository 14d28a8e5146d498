#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace reprise::training {

/// Threads that do one short job together, again and again.
class ThreadTeam {
 public:
  /// The caller's thread is one of them. A forked process may use its copy, but not destroy it.
  explicit ThreadTeam(std::size_t size);
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;
  ~ThreadTeam();

  /// Calls `work`, which must not throw, once with each number below `count`, and waits.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& work);

 private:
  /// Each thread starts on its own, which its cache still holds, and then helps with the others.
  struct alignas(128) Share {
    std::atomic<std::size_t> next = 0;
    std::size_t end = 0;
  };

  void serve(std::size_t member);
  void take_part(std::size_t member);
  bool has_threads() const;

  std::vector<Share> shares_;
  const std::function<void(std::size_t)>* work_ = nullptr;
  std::atomic<std::uint32_t> round_ = 0;
  std::atomic<std::uint32_t> busy_ = 0;
  int process_;
  std::vector<std::thread> threads_;
};

}  // namespace reprise::training
