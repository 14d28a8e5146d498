#include "training/thread_team.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <system_error>

namespace reprise::training {
namespace {

/// Waking a sleeper takes as long as a small batch's step, so it looks for a moment first.
void await_change(const std::atomic<std::uint32_t>& value, std::uint32_t old) {
  const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (value == old && std::chrono::steady_clock::now() < until) {
    std::this_thread::yield();
  }
  value.wait(old);
}

}  // namespace

ThreadTeam::ThreadTeam(std::size_t size) : shares_(size), process_(::getpid()) {
  try {
    while (threads_.size() + 1 < size) {
      threads_.emplace_back(&ThreadTeam::serve, this, threads_.size() + 1);
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer give the same results
  }
}

ThreadTeam::~ThreadTeam() {
  work_ = nullptr;
  ++round_;
  round_.notify_all();
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

// A forked process has the objects, but none of the threads.
bool ThreadTeam::has_threads() const { return !threads_.empty() && ::getpid() == process_; }

void ThreadTeam::for_each(std::size_t count, const std::function<void(std::size_t)>& work) {
  for (std::size_t member = 0; member < shares_.size(); ++member) {
    shares_[member].next = count * member / shares_.size();
    shares_[member].end = count * (member + 1) / shares_.size();
  }
  work_ = &work;
  busy_ = has_threads() ? static_cast<std::uint32_t>(threads_.size()) : 0;
  ++round_;
  round_.notify_all();
  take_part(0);
  for (std::uint32_t busy = busy_; busy != 0; busy = busy_) {
    await_change(busy_, busy);
  }
}

void ThreadTeam::serve(std::size_t member) {
  for (std::uint32_t round = 0;; ++round) {
    await_change(round_, round);
    if (work_ == nullptr) {
      return;
    }
    take_part(member);
    --busy_;
    busy_.notify_one();
  }
}

void ThreadTeam::take_part(std::size_t member) {
  constexpr std::size_t stride = 4;
  for (std::size_t turn = 0; turn < shares_.size(); ++turn) {
    Share& share = shares_[(member + turn) % shares_.size()];
    for (std::size_t first = share.next.fetch_add(stride); first < share.end;
         first = share.next.fetch_add(stride)) {
      for (std::size_t index = first; index < std::min(first + stride, share.end); ++index) {
        (*work_)(index);
      }
    }
  }
}

}  // namespace reprise::training
