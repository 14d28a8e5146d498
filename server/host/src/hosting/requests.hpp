#pragma once

#include <deque>
#include <map>

#include "hosting/booking.hpp"

namespace reprise::hosting {

/// A request whose match has ended.
struct ServedRequest {
  RequestMark mark;
  std::string match;
  std::string id;
  std::int64_t ended = 0;  ///< in seconds since 1970

  std::string as_json() const;
  /// Throws InputError.
  static ServedRequest from_json(std::string_view text);
};

/// Remembers them for a while, so that a late repeat makes no second match.
class ServedRequests {
 public:
  static constexpr std::size_t most = 100'000;

  explicit ServedRequests(std::chrono::milliseconds kept_for)
      : seconds_(std::chrono::ceil<std::chrono::seconds>(kept_for).count()) {}

  /// Oldest first. One with no key is passed over.
  void add(ServedRequest request);
  /// Null if there is none.
  const ServedRequest* find(const std::string& key, std::int64_t unix_time) const;

 private:
  std::int64_t seconds_;
  std::map<std::string, ServedRequest> by_key_;
  std::deque<std::pair<std::int64_t, std::string>> by_age_;
};

}  // namespace reprise::hosting
