#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace reprise {

/// Counts delays in buckets 1% apart, so that its size does not grow with the length of a run.
class DelayHistogram {
 public:
  void add(std::chrono::microseconds delay);

  std::uint64_t samples() const { return samples_; }
  /// In milliseconds, the delay that this share of the samples did not exceed. 0 with no samples.
  double percentile(double share) const;

 private:
  std::vector<std::uint64_t> buckets_;
  std::uint64_t samples_ = 0;
};

}  // namespace reprise
