#include "access/connection_counts.hpp"

#include "access/ip_address.hpp"

namespace reprise {

ConnectionCounts::Ticket::Ticket(ConnectionCounts& counts, const std::string& address)
    : counts_(counts), subscriber_(subscriber_of(address)) {
  const std::scoped_lock lock(counts_.mutex_);
  from_address_ = ++counts_.by_subscriber_[subscriber_];
  in_all_ = ++counts_.total_;
}

ConnectionCounts::Ticket::~Ticket() {
  const std::scoped_lock lock(counts_.mutex_);
  --counts_.total_;
  if (--counts_.by_subscriber_[subscriber_] == 0) {
    counts_.by_subscriber_.erase(subscriber_);
  }
}

std::size_t ConnectionCounts::total() const {
  const std::scoped_lock lock(mutex_);
  return total_;
}

}  // namespace reprise
