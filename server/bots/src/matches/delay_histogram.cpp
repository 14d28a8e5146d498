#include "matches/delay_histogram.hpp"

#include <algorithm>
#include <cmath>

namespace reprise {
namespace {

constexpr double bucket_growth = 1.01;

}  // namespace

void DelayHistogram::add(std::chrono::microseconds delay) {
  const double microseconds = std::max(static_cast<double>(delay.count()), 1.0);
  const auto bucket =
      static_cast<std::size_t>(std::lround(std::log(microseconds) / std::log(bucket_growth)));
  buckets_.resize(std::max(buckets_.size(), bucket + 1));
  ++buckets_[bucket];
  ++samples_;
}

double DelayHistogram::percentile(double share) const {
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (seen > 0 && static_cast<double>(seen) >= share * static_cast<double>(samples_)) {
      return std::pow(bucket_growth, static_cast<double>(bucket)) / 1000;
    }
  }
  return 0;
}

}  // namespace reprise
