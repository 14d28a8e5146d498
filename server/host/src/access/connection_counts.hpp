#pragma once

#include <map>
#include <mutex>
#include <string>

namespace reprise {

/// How many connections there are, in all and from each address. Any thread may use it.
class ConnectionCounts {
 public:
  /// One connection's share of the counts, given back when this goes.
  class Ticket {
   public:
    Ticket(ConnectionCounts& counts, const std::string& address);
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket();

    /// The counts as they were just after this one was added.
    std::size_t in_all() const { return in_all_; }
    std::size_t from_address() const { return from_address_; }

   private:
    ConnectionCounts& counts_;
    std::string subscriber_;
    std::size_t in_all_ = 0;
    std::size_t from_address_ = 0;
  };

  std::size_t total() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::size_t> by_subscriber_;
  std::size_t total_ = 0;
};

}  // namespace reprise
